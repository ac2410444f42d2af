"""Monolingual word alignment for spaCy."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from .about import __version__
from .errors import AlignError

if TYPE_CHECKING:
    from .alignment import Alignment
    from .display import render
    from .pipeline.api import align, align_pairs, pair
    from .pipeline.component import MonolingualAligner
    from .uses.edits import Edit, apply_edits
    from .uses.explanation import Explanation

__all__ = [
    "AlignError",
    "Alignment",
    "Edit",
    "Explanation",
    "MonolingualAligner",
    "__version__",
    "align",
    "align_pairs",
    "apply_edits",
    "pair",
    "render",
]

# Importing spaCy takes a second, which `spacy-align --help` should not wait for.
_HOMES = {
    "Alignment": "alignment",
    "Edit": "uses.edits",
    "apply_edits": "uses.edits",
    "Explanation": "uses.explanation",
    "render": "display",
    "MonolingualAligner": "pipeline.component",
    **dict.fromkeys(["align", "align_pairs", "pair"], "pipeline.api"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    importlib.import_module(".pipeline", __name__)
    return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


if "spacy" in sys.modules:
    importlib.import_module(".pipeline", __name__)  # registers the factory and the extensions
