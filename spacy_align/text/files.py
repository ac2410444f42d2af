"""The lines of a text file, however it was saved. Every reader starts here."""

import codecs
import gzip
import io
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from ..errors import AlignError

MAX_LINE = 50_000_000  # characters; a minified JSON corpus is one line
MAX_UNPACKED = 200  # times the size of the gzip file; text packs to about a third
_UNPACKED_SLACK = 100_000_000  # characters that any gzip file may unpack to

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"%PDF-": "a PDF",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
}


def name_of(path: Path | str) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_lines(path: Path | str, encoding: str | None = None) -> Iterator[str]:
    """Stream a file's lines without their ends. `-` is standard input.

    Gzip, UTF-8, UTF-16, UTF-32 and Windows-1252 are recognised unless `encoding` is given. Lines
    end at LF, CRLF or CR. Byte-order marks are dropped and accents are composed.
    """
    name = name_of(path)
    try:
        with ExitStack() as stack:
            if str(path) == "-":
                counter = _Counted(sys.stdin.buffer)
            else:
                counter = _Counted(stack.enter_context(open(path, "rb")))
            stream: io.BufferedReader[Any] = io.BufferedReader(counter)
            if stream.peek(2)[:2] == b"\x1f\x8b":
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream))
            unpacked = 0
            for line in _decode(stream, name, encoding):
                unpacked += len(line) + 1
                if unpacked > _UNPACKED_SLACK + MAX_UNPACKED * counter.count:
                    raise AlignError(
                        f"{name}: unpacks to over {MAX_UNPACKED} times its size, which text does "
                        "not. If the file is sound, unpack it first."
                    )
                yield line
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise AlignError(f"{name}: the gzip data is damaged ({error}). Copy it again.") from None
    except OSError as error:
        raise AlignError(f"{name}: cannot be read ({error.strerror}). Check the path.") from None


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """A whole file as one text, without blanks at the ends of lines or around it."""
    lines, size = [], 0
    for line in read_lines(path, encoding):
        lines.append(line.rstrip())
        if (size := size + len(line) + 1) > MAX_LINE:
            raise AlignError(
                f"{name_of(path)}: is longer than the limit of {MAX_LINE:,} characters. Split it."
            )
    return "\n".join(lines).strip()


class _Counted(io.RawIOBase):
    """Counts the bytes taken from a stream, and leaves the stream open."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._read = getattr(stream, "read1", stream.read)
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


def _guess_encoding(head: bytes, name: str) -> str | None:
    """A wide encoding, or None for one of the two that agree on ASCII."""
    for start, kind in _NOT_TEXT.items():
        if head.startswith(start):
            raise AlignError(f"{name}: this is {kind}, not text. Unpack it, or save it as text.")
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode(stream: "io.BufferedReader[Any]", name: str, encoding: str | None) -> Iterator[str]:
    encoding = encoding or _guess_encoding(stream.peek(512)[:512], name)
    try:
        text = io.TextIOWrapper(stream, encoding or "latin-1")
    except LookupError:
        raise AlignError(f"Unknown encoding {encoding!r}. Try utf-8 or windows-1252.") from None
    first_seen: dict[str, int] = {}
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE:
                raise AlignError(
                    f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters. "
                    "Split it into lines."
                )
            if "\0" in line:
                raise AlignError(
                    f"{name}, line {number}: holds a NUL byte, so this is not a text file. "
                    "Save it as UTF-8 text."
                )
            if not line.isascii():
                if encoding is None:
                    line = _decode_narrow(line.encode("latin-1"), name, number, first_seen)
                line = unicodedata.normalize("NFC", line.replace("\ufeff", ""))
            if line != "\x1a":  # the end-of-file mark of DOS programs
                yield line
    except UnicodeError as error:
        raise AlignError(
            f"{name}, after line {number}: not valid {encoding} ({error}). Save it as UTF-8."
        ) from None


def _decode_narrow(raw: bytes, name: str, number: int, first_seen: dict[str, int]) -> str:
    """Decode as UTF-8 or else Windows-1252, and hold the whole file to one of them."""
    for encoding in ("UTF-8", "Windows-1252"):
        try:
            line = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        first_seen.setdefault(encoding, number)
        if len(first_seen) == 1:
            return line
        other, at = next(iter(first_seen.items()))
        raise AlignError(
            f"{name}, line {number}: is {encoding}, but line {at} is {other}. "
            "Save the whole file as UTF-8."
        )
    raise AlignError(
        f"{name}, line {number}: is neither UTF-8 nor Windows-1252. Save the file as UTF-8."
    )
