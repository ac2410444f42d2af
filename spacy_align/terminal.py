"""Users' text, made safe to print."""

import re

# Control characters, line separators, and the marks that reorder text
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, as in a Python string."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
