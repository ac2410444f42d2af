"""Takes a file of texts with labelled spans, and gives `Item`s and a `Format` that writes them.

Read `item.py` first.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ....errors import AlignError, quote
from ....files.pairs.docbin import docs_to_bytes, is_docbin, read_docs
from ....text.lines import BAD_BYTES, has_bad_bytes, read_exact_lines
from .conll import Conll
from .item import Format, Item
from .json_files import Container, Json, is_json, read_values
from .spans import CharacterSpans, from_tuple, span_lists
from .squad import Squad
from .tags import TokenTags

_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "SENT_START")


class Docs:
    """Writes a DocBin."""

    name = "docbin"

    def write(self, items: Sequence[Item]) -> bytes:
        return docs_to_bytes(item.doc for item in items)


FORMATS: dict[str, Any] = {
    kind.name: kind for kind in (Docs, Conll, TokenTags, CharacterSpans, Squad)
}


class Annotated(NamedTuple):
    """A labelled file as it was read."""

    items: list[Item]
    format: Format  # writes other items like these
    container: Container = Container()


def read_annotated(
    path: Path, nlp: Language, labels: Sequence[str] = (), encoding: str | None = None
) -> Annotated:
    """Read a file of any of the formats. `labels` name the tags that are numbers."""
    if is_docbin(path):
        return Annotated([_item_of(*placed) for placed in read_docs(path, nlp.vocab)], Docs())
    lines = list(read_exact_lines(path, encoding))
    for number in (number for number, line in enumerate(lines, 1) if has_bad_bytes(line)):
        raise AlignError(f"{path}, line {number}: {BAD_BYTES}")
    if not any(map(str.strip, lines)):
        raise AlignError(f"{path}: is empty. Check that it is the right file.")
    if not is_json(path, lines):
        return Annotated(*Conll.read(path, lines, nlp))
    values, container = read_values(path, lines)
    rows = [(place, from_tuple(value)) for place, value in values]
    return Annotated(*_read_rows(path, rows, nlp, labels), container)


def _item_of(place: str, doc: Doc) -> Item:
    bound = [name.lower() for name in _TOKEN_ANNOTATIONS if doc[1:] and doc.has_annotation(name)]
    is_partly_labelled = len({token.ent_iob == 0 for token in doc}) > 1
    if doc.user_data:
        bound.append("user_data")
    return Item(place, doc, bound=bound, is_partly_labelled=is_partly_labelled)


def _read_rows(
    path: Path, rows: Sequence[Json], nlp: Language, labels: Sequence[str]
) -> tuple[list[Item], Format]:
    for place, row in rows:
        if not isinstance(row, dict):
            raise AlignError(f"{place}: found {quote(row)}. Write one JSON object for each text.")
    keys = {key for _, row in rows for key in row}
    tokens = [row["tokens"] for _, row in rows if isinstance(row.get("tokens"), list)]
    has_words = any(isinstance(token, str) for listed in tokens for token in listed[:1])
    has_spans = any(span_lists(row) for _, row in rows)
    if "tokens" in keys and keys.intersection(TokenTags.KEYS) and (has_words or "text" not in keys):
        return TokenTags.read(rows, nlp, labels)
    if has_spans or ("text" in keys and keys.intersection(CharacterSpans.KEYS)):
        return CharacterSpans.read(rows, nlp)
    if {"data", "context"} & keys:
        return Squad.read(rows, nlp)
    raise AlignError(
        f"{path}: has the fields {quote(sorted(keys))}, and so no known labels. Expected `tokens` "
        "with `ner_tags`, `text` with `spans`, `label` or `entities`, Label Studio's "
        "JSON, or SQuAD."
    )
