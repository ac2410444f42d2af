"""The package's own error, and users' text made safe for a message."""

import importlib
import os
import re
import reprlib
import sys
import warnings
from functools import cache
from importlib import metadata
from typing import Any


class AlignError(ValueError):
    """Bad input or a bad setting. The message names the place, the cause and the fix."""


class NotText(AlignError, TypeError):
    """A side of a pair is of a type that holds no text."""


_repr = reprlib.Repr()
_repr.maxstring = 64


def quote(value: object) -> str:
    """Write a user's value for a message: short, and with control characters escaped."""
    return _repr.repr(value)


# Control characters, line separators, and the marks that reorder text
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text with its control characters spelt out, as in a Python string."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


# Each library reads its variable as it is imported or started.
_NO_TELEMETRY = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
}


def tell(message: str) -> None:
    """Print a message for the user, apart from the output."""
    print(printable(message), file=sys.stderr)


def unreadable(path: object, error: OSError) -> AlignError:
    """Turn the system's error at reading a file into one that names the place and the fix."""
    return AlignError(f"{path}: cannot be read ({error.strerror}). Check the path.")


def needed_for(extra: str) -> list[str]:
    """Return the requirements of an extra."""
    listed = (line.partition(";") for line in metadata.requires("spacy-align") or ())
    return [name.strip() for name, _, marker in listed if f'"{extra}"' in marker]


def install_command(extra: str) -> str:
    """Return the command that installs an extra.

    It names the libraries, since spacy-align itself is on no package index.
    """
    # Double quotation marks are the only ones that cmd.exe knows too.
    return " ".join(["pip install", *(f'"{name}"' for name in needed_for(extra))])


def require(module: str, extra: str) -> Any:
    """Import a library that an extra installs, with its telemetry off unless the user has it on."""
    for name, value in _NO_TELEMETRY.items():
        os.environ.setdefault(name, value)
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AlignError(
            f"This needs the package `{module.partition('.')[0]}` ({error}). For the extra "
            f"`{extra}`, run: {install_command(extra)}"
        ) from None


@cache
def warn_once(message: str) -> None:
    """Warn, unless this process has given the same warning."""
    warnings.warn(message, stacklevel=4)


def require_english(language: str | None, what: str) -> None:
    """Refuse another language for `what`, which rests on English word lists."""
    if language != "en":
        raise AlignError(
            f"{what} rests on English word lists, and the language here is {language!r}. Use "
            "`revisions` or `diff` to see what changed, and `similarity` to see how much."
        )


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 line" and "1,200 lines"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
