"""The public names. Importing them registers the factory, the scorer and the extensions."""

import spacy_align_plugin

from .meaning.claims.claim import Claim, Claims
from .meaning.judge.judged_pair import Difference
from .meaning.revisions.edits import Edit, apply_edits
from .pipeline.aligning import align, align_pairs, pair
from .pipeline.component import MonolingualAligner
from .pipeline.correcting import set_links
from .pipeline.extensions import set_extensions
from .pipeline.results.alignment import Alignment
from .pipeline.results.explanation import Explanation
from .tools.diff.comparison import Comparison, compare
from .tools.evaluate import scorer
from .tools.support.sources import Sources
from .tools.support.supporting import support
from .views import render

set_extensions()
