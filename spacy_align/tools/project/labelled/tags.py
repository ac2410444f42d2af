"""JSON Lines with `tokens` and `ner_tags`, as Hugging Face's datasets have them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from spacy.language import Language

from ....errors import AlignError, quote
from . import schemes
from .item import Item, with_confidences
from .json_files import Json
from .offsets import points_into
from .schemes import TAG, words_and_tags


@dataclass
class TokenTags:
    """Reads and writes rows with one tag for each token."""

    scheme: str = "iob2"
    key: str = "ner_tags"
    names: Sequence[str] = ()  # of the tags, if the file has them as numbers
    bare: Sequence[None] = ()  # holds None, the entities' layer, if a tag has no B- or I-
    has_digits: bool = False  # the numbers are written as strings

    name = "tags"
    KEYS = ("ner_tags", "tags", "ner", "labels")

    @classmethod
    def read(
        cls, rows: Sequence[Json], nlp: Language, labels: Sequence[str]
    ) -> tuple[list[Item], "TokenTags"]:
        key = next(key for key in cls.KEYS if any(key in row for _, row in rows))
        for place, row in rows:
            words, tags = row.get("tokens"), row.get(key)
            if not (isinstance(words, list) and isinstance(tags, list) and len(words) == len(tags)):
                raise AlignError(
                    f"{place}: `tokens` is {quote(words)} and `{key}` is {quote(tags)}. Give two "
                    "lists, with one tag for each token."
                )
        given = [tag for _, row in rows for tag in row[key]]
        has_digits = bool(given) and all(isinstance(t, str) and t.isdecimal() for t in given)
        if has_digits:
            rows = [(place, {**row, key: list(map(int, row[key]))}) for place, row in rows]
        is_numbers = has_digits or any(type(tag) is int for tag in given)
        layers = [name for name in rows[0][1] if name != key and _is_layer(rows, name)]
        names = (labels or _usual_names(rows, key)) if is_numbers else ()
        tagged = [[_name(tag, names, place) for tag in row[key]] for place, row in rows]
        used = {*names, *(tag for tags in tagged for tag in tags)}
        is_bare = schemes.are_bare(used)
        items = []
        for (place, row), tags in zip(rows, tagged, strict=True):
            tags = list(map(schemes.with_prefix, tags)) if is_bare else tags
            for tag in (tag for tag in tags if not TAG.fullmatch(tag)):
                raise AlignError(f"{place}: {quote(tag)} is no tag. Use O, B-LABEL or I-LABEL.")
            doc = schemes.tagged_doc(nlp, row["tokens"], tags, place)
            for layer in layers:
                schemes.add_layer(doc, layer, row[layer])
            fields = {name: row[name] for name in row if name not in (key, "tokens", *layers)}
            bound = [
                name
                for name, value in fields.items()
                if name == "text"
                or (isinstance(value, list) and len(value) == len(tags))
                or points_into(name, value, len(doc.text))
            ]
            items.append(Item(place, doc, fields, bound))
        scheme = "iob2" if is_bare else schemes.scheme_of(tagged, names)
        return items, cls(scheme, key, names, [None] if is_bare else [], has_digits)

    def write(self, items: Sequence[Item]) -> list[Any]:
        return list(map(self._row, items))

    def _row(self, item: Item) -> dict[str, Any]:
        words, tags = words_and_tags(item.doc, self.scheme, None, bool(self.bare))
        if missing := self.names and set(tags).difference(self.names):
            raise AlignError(
                f"{item.place}: its paraphrase needs the tag {min(missing)}, which has no number. "
                "Add it to --labels."
            )
        layers = schemes.layers_of(item.doc)
        numbers = list(map(self.names.index, tags)) if self.names else []
        return {
            **item.other_fields,
            **{key: words_and_tags(item.doc, self.scheme, key)[1] for key in layers},
            "tokens": words,
            self.key: list(map(str, numbers)) if self.has_digits else numbers or tags,
            "confidences": [confidence for _, confidence in with_confidences(item.doc, None)],
        }


def _is_layer(rows: Sequence[Json], name: str) -> bool:
    """Tell whether a field is a further column of tags, such as chunks."""
    return name != "tokens" and all(
        isinstance(tags := row.get(name), list)
        and len(tags) == len(row["tokens"])
        and all(isinstance(tag, str) and TAG.fullmatch(tag) for tag in tags)
        for _, row in rows
    )


def _name(tag: Any, names: Sequence[str], place: str) -> str:
    if isinstance(tag, str) and tag and not names:
        return tag
    if type(tag) is not int or not 0 <= tag < len(names):
        raise AlignError(
            f"{place}: the tag {quote(tag)} is not among the file's. Give all tags as strings, or "
            "all as numbers that count the names in --labels from 0."
        )
    return names[tag]


def _usual_names(rows: Sequence[Json], key: str) -> list[str]:
    """Name tags that are numbers.

    As in CoNLL-2003: 0 is O, an odd number starts an entity, and the next goes on with it.
    """
    top = 0
    for place, row in rows:
        for before, tag in pairwise([0, *row[key]]):
            is_number = type(tag) is int and 0 <= tag < 10_000
            if not is_number or (tag and tag % 2 == 0 and before not in (tag - 1, tag)):
                raise AlignError(
                    f"{place}: the tags are numbers, and their meaning is not known. Name them in "
                    "order, as in --labels O,B-PER,I-PER."
                )
            top = max(top, tag)
    warnings.warn(
        "The tags are numbers. They are read as in CoNLL-2003: 0 is outside, 1 starts an entity, 2 "
        "goes on with it, and so on. If that is wrong, name them with --labels.",
        stacklevel=2,
    )
    return ["O", *(f"{start}-{tag}" for tag in range(1, top + 1, 2) for start in "BI")]
