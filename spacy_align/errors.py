"""The package's own error, and users' text made safe for a message."""

import importlib
import re
import reprlib
from typing import Any


class AlignError(ValueError):
    """Bad input or a bad setting. The message names the place, the cause and the fix."""


class NotText(AlignError, TypeError):
    """A side of a pair is of a type that holds no text."""


_repr = reprlib.Repr()
_repr.maxstring = 64


def quote(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    return _repr.repr(value)


# Control characters, line separators, and the marks that reorder text
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, as in a Python string."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def require(module: str, extra: str) -> Any:
    """Import a library that only an extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AlignError(
            f"This needs the package `{module.partition('.')[0]}` ({error}). Run: "
            f"pip install 'spacy-align[{extra}]'"
        ) from None
