"""The lines of a text file, however it was saved. Every reader starts here."""

import io
import re
import sys
import unicodedata
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..errors import AlignError, unreadable

MAX_LINE = 50_000_000  # characters; a minified JSON corpus is one line
_MAX_RATIO = 200  # of unpacked to packed size; text packs to about a third
_UNPACKED_SLACK = 100_000_000  # bytes that any file may unpack to
_ENCODINGS = [
    "utf-8",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
]
_BAD_BYTE = re.compile("[\udc80-\udcff]")
BAD_BYTES = "holds bytes that do not fit the file's encoding. Save it as UTF-8, or give --encoding."


def name_of(path: Path | str) -> str:
    """Name a file for a message."""
    return "standard input" if str(path) == "-" else str(path)


def has_bad_bytes(text: str) -> bool:
    """Tell whether a line holds bytes that did not fit its encoding."""
    return not text.isascii() and _BAD_BYTE.search(text) is not None


def check_unpacked(name: object, packed: int, unpacked: int) -> None:
    """Refuse data that unpacks to far more than text would."""
    if unpacked > _UNPACKED_SLACK + _MAX_RATIO * packed:
        raise AlignError(
            f"{name}: unpacks to over {_MAX_RATIO} times its size, which text does not. If the "
            "file is sound, unpack it or save it as text."
        )


def read_exact_lines(path: Path | str, encoding: str | None = None) -> Iterator[str]:
    """Stream a file's lines with their ends, and with bad bytes escaped. `-` is standard input."""
    from xopen import xopen

    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb") as file:
            packed = _Counted(file)
            unpacked = xopen(io.BufferedReader(packed), "rb", threads=0)
            yield from _decode(io.BufferedReader(_Limited(unpacked, packed, name)), name, encoding)
    except (AlignError, Warning):
        raise
    except Exception as error:  # each kind of compression has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise unreadable(name, error) from None
        raise AlignError(f"{name}: the data is damaged ({error}). Copy the file again.") from None


def read_lines(path: Path | str, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines without their ends, and with accents composed."""
    for number, line in enumerate(read_exact_lines(path, encoding), 1):
        if has_bad_bytes(line):
            raise AlignError(f"{name_of(path)}, line {number}: {BAD_BYTES}")
        yield unicodedata.normalize("NFC", line.rstrip("\r\n").replace("\ufeff", ""))


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """Read a whole file as one text, without blanks at the ends of its lines or at its own end."""
    lines, size = [], 0
    for line in read_lines(path, encoding):
        lines.append(line.rstrip())
        if (size := size + len(line) + 1) > MAX_LINE:
            raise AlignError(f"{name_of(path)}: has over {MAX_LINE:,} characters. Split it.")
    return "\n".join(lines).rstrip()


class _Counted(io.RawIOBase):
    """Counts the bytes taken from a stream, and leaves the stream open."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.count = stream, 0

    def readable(self) -> bool:
        return True

    def take(self, size: int) -> bytes:
        data = self.stream.read1(size)
        self.count += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.take(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Limited(_Counted):
    """Reads ahead while the data packs too well for text, so that a refusal comes at once."""

    def __init__(self, stream: Any, packed: _Counted, name: str) -> None:
        super().__init__(stream)
        self.packed, self.place, self.ahead = packed, name, deque[bytes]()

    def take(self, size: int) -> bytes:
        while not self.ahead or self.count > _MAX_RATIO * self.packed.count:
            if not (data := super().take(size)):
                break
            self.ahead.append(data)
            check_unpacked(self.place, self.packed.count, self.count)
        data = self.ahead.popleft() if self.ahead else b""
        self.ahead.extendleft(filter(None, [data[size:]]))
        return data[:size]


def _detect(sample: bytes, name: str) -> str:
    import chardet

    detected = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    if detected["encoding"] is None:
        raise AlignError(
            f"{name}: this is {detected['mime_type']}, not text. Save it as text, or give "
            "--encoding."
        )
    if detected["encoding"] == "cp1252":
        warnings.warn(
            f"{name}: is not Unicode, and is read as Windows-1252. If it is in another encoding, "
            "name that with --encoding.",
            stacklevel=2,
        )
    return detected["encoding"]


def _decode(stream: "io.BufferedReader[Any]", name: str, encoding: str | None) -> Iterator[str]:
    """Decode a stream's lines.

    Plain ASCII tells no encoding from another, so the first line that is not settles it.
    """
    if encoding is None and b"\0" in (head := stream.peek()):
        encoding = _detect(head, name)
    try:
        text = io.TextIOWrapper(stream, encoding or "ascii", "surrogateescape", newline="")
    except LookupError:
        raise AlignError(f"Unknown encoding {encoding!r}. Try utf-8 or windows-1252.") from None
    detected = None
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 2), ""), 1):
        if len(line) > MAX_LINE and line[MAX_LINE] not in "\r\n":
            raise AlignError(
                f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters. "
                "Split it into lines."
            )
        if "\0" in line:
            raise AlignError(
                f"{name}, line {number}: holds a NUL byte, so this is not a text file. "
                "Save it as UTF-8 text."
            )
        if encoding is None and not line.isascii():
            data = line.encode("ascii", "surrogateescape")
            detected = detected or _detect(re.sub(rb"[\0-\x7f]+", b" ", data), name)
            # A line of UTF-8 in a file that is not stays undecoded, and so counts as bad.
            if detected != "cp1252" or data.decode(errors="ignore").encode() != data:
                line = data.decode(detected, "surrogateescape")
        if line.rstrip("\r\n") != "\x1a":  # the end-of-file mark of DOS programs
            yield line.lstrip("\ufeff")
