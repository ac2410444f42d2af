"""Choose the format of `project`'s output, and name what that format has no room for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...errors import AlignError
from ...files.suffixes import output_format, suffix_of
from .carrying import LAYER
from .labelled import FORMATS, Annotated, Docs
from .labelled.item import Format, Item

# The kind of file that each format is written as, and the format that suits an input in JSON
_FILE_KINDS = {"docbin": "docbin", "conll": "conll"}
_AS_JSON = {"docbin": "spans", "conll": "tags"}


def choose_format(given: Annotated, output: Path, name: str | None, scheme: str | None) -> Format:
    """Return the input's own format, unless `name` or the output's suffix asks for another."""
    own_name = given.format.name
    own_kind = "conll" if suffix_of(output) == ".txt" else _FILE_KINDS.get(own_name, "jsonl")
    kinds = [own_kind, "conll", "jsonl", "json", "docbin"]  # the first is the default
    kind = output_format(output, kinds, name and _FILE_KINDS.get(name, "jsonl"))
    name = name or _FILE_KINDS.get(kind) or _AS_JSON.get(own_name, own_name)
    if name == "docbin" and output.suffix != ".spacy":
        raise AlignError(f"{output}: `spacy train` reads only files that end in .spacy. Name one.")
    if name == "squad" and own_name != "squad":
        raise AlignError("Only a SQuAD file has the questions for the format squad. Use spans.")
    if scheme and name not in ("conll", "tags"):
        raise AlignError("--scheme is for the formats conll and tags. Leave it out.")
    for item in given.items:
        if name in ("conll", "tags") and _has_groups(item.doc):
            raise AlignError(
                f"{item.place}: has span groups or overlapping spans, for which one tag a token "
                "has no room. Write a .spacy file, or use --format spans."
            )
        if name not in (own_name, "tags") and item.fields.get("answer") in ("reject", "ignore"):
            raise AlignError(
                f"{item.place}: was not accepted, and the format {name} cannot say so. Remove such "
                "rows, or write JSON Lines."
            )
    chosen: Any = given.format if name == own_name else FORMATS[name]()
    if name == "conll" and suffix_of(output) == ".tsv":
        chosen = replace(chosen, separator="\t")
    if name in ("conll", "tags"):
        chosen = replace(chosen, scheme=scheme or getattr(given.format, "scheme", "iob2"))
    return replace(chosen, bare=()) if scheme else chosen


def _has_groups(doc: Doc) -> bool:
    return any(group and not group.attrs.get(LAYER) for group in doc.spans.values())


def as_bytes(items: Sequence[Item], given: Annotated, written: Format, output: Path) -> bytes:
    """Write the items, in the container that the input had or the output's name asks for."""
    data = written.write(items)
    if isinstance(data, bytes):
        return data
    is_same_format = written.name == given.format.name
    container = given.container if is_same_format else given.container._replace(wrapper=None)
    return container.write(data, suffix_of(output))


def not_carried(items: Sequence[Item], given: Format, written: Format) -> Counter[str]:
    """Count the texts that have each field or annotation that the output lacks."""
    counts = Counter[str]()
    for item in items:
        names = set(item.bound if item.is_rewritten or isinstance(given, Docs) else ())
        if written.name != given.name:
            names.update(item.native)
            names.update(item.other_fields if written.name in _FILE_KINDS else ())
        if written.name in ("conll", "tags"):
            names.update("kb_id" for span in item.doc.ents if span.kb_id_)
            names.update(["cats"] if item.doc.cats and "cats" not in item.fields else [])
        if written.name == "docbin":
            names.discard("cats")
        counts.update(sorted(names))
    return counts
