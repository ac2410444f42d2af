"""The package's own error."""

import reprlib


class AlignError(ValueError):
    """Bad input or a bad setting. The message names the place, the cause and the fix."""


_repr = reprlib.Repr()
_repr.maxstring = 64


def quote(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    return _repr.repr(value)
