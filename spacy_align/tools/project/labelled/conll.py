"""CoNLL: a token and its tags on each line, and an empty line after each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from spacy.language import Language

from ....errors import AlignError, quote
from . import schemes
from .item import Item
from .schemes import TAG

_DOCUMENT = "-DOCSTART-"
_ABOVE, _CELLS = "-above", "-cells"  # in an item's fields: the lines before it, and its own
_CHUNKS = {"NP", "VP", "PP"}
_LEAST_OUTSIDE = 0.1  # the share of tokens with the tag O


@dataclass
class Conll:
    """Reads and writes one token on each line, with columns of tags."""

    scheme: str = "iob2"
    separator: str = " "
    columns: Sequence[tuple[int, str | None]] = ()  # of tags, each with its layer; None for `ents`
    bare: Sequence[str | None] = ()  # the layers whose tags have no B- or I-

    name = "conll"

    @classmethod
    def read(cls, path: Path, lines: Sequence[str], nlp: Language) -> tuple[list[Item], "Conll"]:
        """Read every column of tags. The token may follow its number."""
        has_tabs = any("\t" in line.strip() for line in lines if not _is_comment(line))
        separator = "\t" if has_tabs else None
        rows = [(number, _cells(line, separator)) for number, line in enumerate(lines, 1)]
        tokens = [cells for _, cells in rows if cells]
        width = len(tokens[0]) if tokens else 0
        word = int(width > 2 and all(cells[0].isdigit() for cells in tokens))
        bare = [i for i in range(word + 1, width) if _is_bare_column(tokens, i)]
        for cells in tokens:
            for column in (column for column in bare if column < len(cells)):
                cells[column] = schemes.with_prefix(cells[column])
        columns = _tag_columns(tokens, word) or [(max(width - 1, word + 1), None)]
        others = sorted(set(range(word + 1, width)).difference(column for column, _ in columns))
        above: list[str] = []
        items, sentences = [], []
        for is_break, group in groupby(rows, lambda row: not lines[row[0] - 1].strip()):
            block = list(group)
            if is_break:
                if above:
                    above.append("")
                continue
            above += [lines[number - 1].rstrip("\r\n") for number, cells in block if not cells]
            if not (block := [row for row in block if row[1]]):
                continue
            for number, cells in block:
                if not all(_has_tag(cells, column) for column, _ in columns):
                    raise AlignError(
                        f"{path}, line {number}: {quote(' '.join(cells))} is no token with a tag. "
                        "CoNLL has a token and then O, B-LABEL or I-LABEL (or only LABEL) on each "
                        "line. The other formats are JSON, SQuAD and DocBin."
                    )
            place, table = f"{path}, line {block[0][0]}", [cells for _, cells in block]
            tags = {layer: [cells[column] for cells in table] for column, layer in columns}
            sentences.append(tags.pop(None))
            doc = schemes.tagged_doc(nlp, [cells[word] for cells in table], sentences[-1], place)
            for layer, layer_tags in tags.items():
                schemes.add_layer(doc, str(layer), layer_tags)
            bound = [f"column {column + 1}" for column in others]
            if any(map(_is_comment, above)):
                bound.append("comments")
            items.append(Item(place, doc, {_ABOVE: above, _CELLS: table}, bound))
            above = []
        bare_layers = [layer for i, layer in columns if i in bare]
        scheme = "iob2" if None in bare_layers else schemes.scheme_of(sentences)
        return items, cls(scheme, separator or " ", columns, bare_layers)

    def write(self, items: Sequence[Item]) -> bytes:
        lines: list[str] = []
        for item in items:
            layers = [layer for _, layer in self.columns] or [*schemes.layers_of(item.doc), None]
            tagged = [
                schemes.words_and_tags(item.doc, self.scheme, layer, layer in self.bare)
                for layer in layers
            ]
            table = list(map(list, zip(tagged[0][0], *(tags for _, tags in tagged), strict=True)))
            above = item.fields.get(_ABOVE, [])
            if self.columns and not item.is_rewritten:
                for old, new in zip(item.fields[_CELLS], table, strict=True):
                    tags = dict(zip((column for column, _ in self.columns), new[1:], strict=True))
                    new[:] = [tags.get(i, cell) for i, cell in enumerate(old)]
            else:
                start = self.separator.join([_DOCUMENT, *"O" * len(layers)])
                above = [start, ""] if any(line.startswith(_DOCUMENT) for line in above) else []
                table = [["_".join(cell.split()) for cell in cells] for cells in table]
            lines += [*above, *map(self.separator.join, table), *([""] if table else [])]
        return "".join(line + "\n" for line in lines).encode()


def _has_tag(cells: Sequence[str], column: int) -> bool:
    return column < len(cells) and bool(TAG.fullmatch(cells[column]))


def _is_bare_column(tokens: Sequence[Sequence[str]], index: int) -> bool:
    """Tell whether a column has tags without `B-` and `I-`.

    Many tokens are outside any entity, which tells tags from lemmas or parts of speech.
    """
    tags = [cells[index] for cells in tokens if index < len(cells)]
    return tags.count("O") >= _LEAST_OUTSIDE * len(tags) and schemes.are_bare(tags)


def _tag_columns(tokens: Sequence[Sequence[str]], word: int) -> list[tuple[int, str | None]]:
    """Find the columns of tags, and name each but that of the entities.

    The entities are in the last column that has labels other than a chunker's.
    """
    labels = {}
    for index in range(word + 1, len(tokens[0]) if tokens else 0):
        tags = [cells[index] for cells in tokens if _has_tag(cells, index)]
        if 2 * len(tags) >= len(tokens):
            labels[index] = {tag[2:] for tag in tags} - {""}
    ranked = sorted(labels, key=lambda i: (not labels[i] & _CHUNKS, bool(labels[i]), i))
    return [(column, None if column == ranked[-1] else f"column {column + 1}") for column in labels]


def _cells(line: str, separator: str | None) -> list[str]:
    """Cut a line into cells. A line that holds no token has none."""
    if _is_comment(line) or line.startswith(_DOCUMENT):
        return []
    is_plain = "\t" not in line.strip()
    return [cell.strip() for cell in line.strip().split(None if is_plain else separator)]


def _is_comment(line: str) -> bool:
    """Tell whether a line is a comment. `#` can also start a token, which a tag then follows."""
    cells = line.split()
    return line.startswith("#") and ("=" in cells[1:3] or not any(map(TAG.fullmatch, cells[1:])))
