"""Libraries that only an extra installs."""

import importlib
from typing import Any

from .errors import AlignError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AlignError(
            f"This needs the package `{module.partition('.')[0]}` ({error}). Run: "
            f"pip install 'spacy-align[{extra}]'"
        ) from None
