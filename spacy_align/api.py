"""The public names. Importing them registers the factory and the extensions."""

import spacy_align_plugin  # noqa: F401

from .claims.claim import Claim, Claims
from .claims.sources import Sources
from .claims.supporting import support
from .display import render
from .evaluation import scorer  # noqa: F401
from .judge.comparison import Difference
from .pipeline.aligning import align, align_pairs, pair
from .pipeline.component import MonolingualAligner
from .pipeline.correcting import set_links
from .pipeline.extensions import set_extensions
from .results.alignment import Alignment
from .results.explanation import Explanation
from .review.comparison import Comparison, compare
from .revisions.edits import Edit, apply_edits

__all__ = ["Alignment", "Difference", "Edit", "Explanation", "MonolingualAligner"]
__all__ += ["align", "align_pairs", "apply_edits", "pair", "render"]
__all__ += ["Claim", "Claims", "Comparison", "Sources", "compare", "set_links", "support"]

set_extensions()
