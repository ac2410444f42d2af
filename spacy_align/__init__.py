"""Monolingual word alignment for spaCy.

Imports only point to the left:

    text <- learning <- aligners <- meaning <- pipeline <- files, views <- tools <- cli

`api.py` has the public names. For the aligner of the 2015 paper, read `aligners/two_stage.py`.
"""

import sys
from typing import TYPE_CHECKING, Any

from .about import __version__
from .errors import AlignError

__all__ = [
    "AlignError",
    "Alignment",
    "Claim",
    "Claims",
    "Comparison",
    "Difference",
    "Edit",
    "Explanation",
    "MonolingualAligner",
    "Sources",
    "__version__",
    "align",
    "align_pairs",
    "apply_edits",
    "compare",
    "pair",
    "render",
    "set_links",
    "support",
]

# Importing spaCy takes a second, which `spacy-align --help` should not wait for.
if TYPE_CHECKING or "spacy" in sys.modules:
    from .api import *


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
