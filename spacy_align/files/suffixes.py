"""What the end of a file's name says of its format."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from ..errors import AlignError

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
JSON_SUFFIXES = (*JSON_LINES_SUFFIXES, ".json")
_COMPRESSIONS = (".gz", ".bz2", ".xz")
# The first suffix of a format is its usual one.
_SUFFIXES = {
    "text": (".txt",),
    "full": (".txt",),
    "json": (".json",),
    "jsonl": (*JSON_SUFFIXES, ".txt"),
    "tsv": (".tsv", ".txt"),
    "csv": (".csv", ".txt"),
    "pharaoh": (".pharaoh", ".txt"),
    "m2": (".m2", ".txt"),
    "conll": (".conll", ".conll2003", ".iob", ".iob2", ".bio", ".biluo", ".ner", ".tsv", ".txt"),
    "html": (".html", ".htm"),
    "cfg": (".cfg", ".ini", ".txt"),
    "docbin": (".spacy", ".docbin"),
    "parquet": (".parquet", ".pq"),
    "docx": (".docx",),
    "model": (".model", ".bin"),
}
_NEVER_COMPRESSED = ("docbin", "parquet", "docx", "model")  # their readers would not open them
_WITHOUT_MEANING = ("", ".out", ".tmp")
_NOT_IN_MIMETYPES = (".xlsx", ".ods", ".odt", ".md", ".yaml", ".yml", ".zst", ".7z", ".pkl")


def compression_of(path: Path) -> str:
    """Return `gz`, `bz2` or `xz`, or nothing for a plain file."""
    return path.suffix.lower()[1:] if path.suffix.lower() in _COMPRESSIONS else ""


def suffix_of(path: Path) -> str:
    """Return the suffix in lower case, without that of a compression."""
    return (path.with_suffix("") if compression_of(path) else path).suffix.lower()


def has_json_suffix(path: Path) -> bool:
    """Tell whether any suffix of a name is JSON's, as in `answers.jsonl.bak`."""
    return any(suffix.lower() in JSON_SUFFIXES for suffix in path.suffixes)


def has_suffix_of(path: Path, format_name: str) -> bool:
    """Tell whether a file's name ends as those of a format that is never compressed."""
    return path.suffix.lower() in _SUFFIXES[format_name]


def names_a_format(suffix: str) -> bool:
    """Tell whether programs take this suffix for a certain format."""
    is_listed = any(suffix in suffixes for suffixes in (*_SUFFIXES.values(), _NOT_IN_MIMETYPES))
    return is_listed or suffix in mimetypes.MimeTypes().types_map[True]


def output_format(path: Path | None, formats: Sequence[str], asked: str | None = None) -> str:
    """Choose among a command's formats by the output's suffix, or refuse the name.

    The first of `formats` is the default. `asked` is the value of `--format`, which may also go
    with a suffix that names no format.
    """
    suffix = suffix_of(path) if path else ""
    fitting = [name for name in formats if suffix in _SUFFIXES[name]]
    fitting.sort(key=lambda name: suffix != _SUFFIXES[name][0])
    if suffix in _WITHOUT_MEANING or suffix[1:].isdecimal():
        fitting = list(formats)
    elif asked and not names_a_format(suffix):
        fitting = [asked]
    if fitting and asked and asked not in fitting:
        raise AlignError(
            f"{path}: the format {asked} is no {suffix}. End the name in {_SUFFIXES[asked][0]}, or "
            "leave --format out."
        )
    if not fitting:
        usual = ", ".join(dict.fromkeys(_SUFFIXES[name][0] for name in formats))
        raise AlignError(f"{path}: this command writes no {suffix}. End the name in {usual}.")
    chosen = asked or fitting[0]
    if path and compression_of(path) and chosen in _NEVER_COMPRESSED:
        raise AlignError(f"{path}: {chosen} is compressed already. Leave {path.suffix} out.")
    return chosen
