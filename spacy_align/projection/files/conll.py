"""CoNLL: a token and its tag on each line, and an empty line after each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from spacy.language import Language

from ...errors import AlignError, quote
from .item import Item
from .schemes import TAG, scheme_of, tagged_doc, words_and_tags

_DOCUMENT = "-DOCSTART-"


@dataclass
class Conll:
    scheme: str = "iob2"
    separator: str = " "

    name = "conll"

    @classmethod
    def read(cls, path: Path, lines: Sequence[str], nlp: Language) -> tuple[list[Item], "Conll"]:
        """The tag is in the last column that holds tags. The token may follow its number."""
        has_tabs = any("\t" in line.strip() for line in lines if not _is_comment(line))
        separator = "\t" if has_tabs else None
        rows = [
            (number, _cells(line, separator))
            for number, line in enumerate(lines, 1)
            if not _is_comment(line)
        ]
        tokens = [cells for _, cells in rows if cells and cells[0] != _DOCUMENT]
        first = tokens[0] if tokens else []
        tag = max((at for at in range(1, len(first)) if TAG.fullmatch(first[at])), default=-1)
        tag = -1 if tag == len(first) - 1 else tag
        word = int(len(first) > 2 and all(cells[0].isdigit() for cells in tokens))
        items, tags, starts_document = [], set[str](), False
        for is_sentence, group in groupby(
            rows, lambda row: bool(row[1]) and row[1][0] != _DOCUMENT
        ):
            own = list(group)
            if not is_sentence:
                starts_document = any(cells for _, cells in own)
                continue
            for number, cells in own:
                if len(cells) <= max(tag, word + 1) or not TAG.fullmatch(cells[tag]):
                    raise AlignError(
                        f"{path}, line {number}: {quote(' '.join(cells))} is no token with a tag. "
                        "CoNLL has a token and then O, B-LABEL or I-LABEL on each line. The other "
                        "formats are JSON Lines, SQuAD and DocBin."
                    )
            place, columns = f"{path}, line {own[0][0]}", [(c[word], c[tag]) for _, c in own]
            words, own_tags = zip(*columns, strict=True)
            tags.update(own_tags)
            doc = tagged_doc(nlp, words, own_tags, place)
            items.append(Item(place, doc, {_DOCUMENT: True} if starts_document else {}))
        return items, cls(scheme_of(tags), separator or " ")

    def write(self, items: Sequence[Item]) -> bytes:
        lines = []
        for item in items:
            words, tags = words_and_tags(item.doc, self.scheme)
            lines += [f"{_DOCUMENT}{self.separator}O", ""] * (_DOCUMENT in item.fields)
            for word, tag in zip(words, tags, strict=True):
                lines.append(self.separator.join("_".join(cell.split()) for cell in (word, tag)))
            lines += [""] * bool(words)
        return "".join(line + "\n" for line in lines).encode()


def _cells(line: str, separator: str | None) -> list[str]:
    is_plain = "\t" not in line.strip()
    return [cell.strip() for cell in line.strip().split(None if is_plain else separator)]


def _is_comment(line: str) -> bool:
    """`#` can also be a token."""
    return line.startswith("#") and not any(map(TAG.fullmatch, line.split()[1:][-2:]))
