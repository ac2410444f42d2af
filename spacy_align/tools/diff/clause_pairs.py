"""Pair the clauses, table cells and notes of two versions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import LCSseq

from ...text.shared_runs import equal_runs, gaps_and_runs, links_in
from .outline import Clause, Outline

_WORD = re.compile(r"\w+")
_ALIKE = 0.4  # the cosine of two clauses' words from which they are paired
_SAME_TITLE = 0.35  # is added to it
_FIGURE = 0.5  # the weight of a number beside a word's, since figures change and recur by chance
_MOST_HOLDERS = 300  # clauses; a word that more have tells none apart


def similar_pairs(
    old: Sequence[str], new: Sequence[str], least: float, bonus: Any = None
) -> list[tuple[int, int]]:
    """Pair texts one to one by the cosine of their words, with rare words counting most.

    `bonus` may add to the cosine of two indices.
    """
    from scipy.sparse import csr_array

    if not (old and new):
        return []
    numbers: dict[str, int] = {}
    word_lists = (_WORD.findall(text.lower()) for text in (*old, *new))
    bags = [sorted({numbers.setdefault(w, len(numbers)) for w in words}) for words in word_lists]
    words, ends = np.array([n for bag in bags for n in bag], int), np.cumsum([0, *map(len, bags)])
    holders = np.bincount(words)[words]
    weights = np.log(2 + len(bags) / holders) * (holders <= _MOST_HOLDERS)
    weights *= np.array([_FIGURE if word.isdecimal() else 1 for word in numbers])[words]
    table = csr_array((weights, words, ends), (len(bags), len(numbers) or 1))
    table.eliminate_zeros()
    table = csr_array(table / np.sqrt((table * table).sum(axis=1)).clip(1e-9)[:, None])
    cosines = (table[: len(old)] @ table[len(old) :].T).tocoo()
    kept = cosines.data >= least - (_SAME_TITLE if bonus else 0)
    columns = (column[kept].tolist() for column in (cosines.data, cosines.row, cosines.col))
    scored = [
        (-round(cosine + (bonus(i, j) if bonus else 0), 3), abs(i / len(old) - j / len(new)), i, j)
        for cosine, i, j in zip(*columns, strict=True)
    ]
    pairs: dict[int, int] = {}
    taken = set()
    for score, _, i, j in sorted(scored):
        if -score >= least and i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return sorted(pairs.items())


def pair_texts(
    old: Sequence[str], new: Sequence[str], bonus: Any = None, by_place: bool = False
) -> dict[int, int]:
    """Pair equal texts in order, and then similar ones anywhere.

    With `by_place`, texts that are left between the same two pairs are paired too, if as many.
    """
    runs = list(equal_runs(old, new))
    pairs = dict(links_in(runs))
    rows = sorted(set(range(len(old))) - pairs.keys())
    columns = sorted(set(range(len(new))) - {*pairs.values()})
    weigh = bonus and (lambda i, j: bonus(rows[i], columns[j]))
    similar = similar_pairs([old[i] for i in rows], [new[j] for j in columns], _ALIKE, weigh)
    pairs |= {rows[i]: columns[j] for i, j in similar}
    taken = set(pairs.values())
    if by_place:
        for gap, _ in gaps_and_runs(runs, old, new):
            rows = [i for i in range(*gap[0]) if i not in pairs]
            columns = [j for j in range(*gap[1]) if j not in taken]
            if len(rows) == len(columns):
                pairs |= zip(rows, columns, strict=True)
    return pairs


def _pair_cells(outlines: Sequence[Outline]) -> Iterator[tuple[Clause, Clause]]:
    """Pair tables, and then their columns by the header and their rows by the first cell."""
    tables = [list(outline.tables.values()) for outline in outlines]
    words = [
        [{place: outline.words(cell) for place, cell in table.items()} for table in side_tables]
        for outline, side_tables in zip(outlines, tables, strict=True)
    ]
    wholes = ([" ".join(table.values()) for table in side_words] for side_words in words)
    for i, j in pair_texts(next(wholes), next(wholes), by_place=True).items():
        rows, columns = (_pair_lines(words[0][i], words[1][j], axis) for axis in (0, 1))
        for (row, column), cell in tables[0][i].items():
            if other := tables[1][j].get((rows.get(row, -1), columns.get(column, -1))):
                yield cell, other


def _lines(table: dict[tuple[int, int], str], axis: int) -> dict[int, list[str]]:
    """Return the texts of each row (axis 0) or column."""
    lines = defaultdict(list)
    for place, text in table.items():
        lines[place[axis]].append(text)
    return lines


def _by_head(lines: dict[int, list[str]]) -> dict[str, int]:
    """Return the lines whose first cell no other has, by that cell's text."""
    counts = Counter(texts[0] for texts in lines.values())
    return {head: number for number, (head, *_) in lines.items() if head and counts[head] == 1}


def _pair_lines(
    old_table: dict[tuple[int, int], str], new_table: dict[tuple[int, int], str], axis: int
) -> dict[int, int]:
    """Pair rows (axis 0) or columns: by a unique first cell, and else by all their words."""
    old, new = _lines(old_table, axis), _lines(new_table, axis)
    new_heads = _by_head(new)
    pairs = {i: new_heads[head] for head, i in _by_head(old).items() if head in new_heads}
    taken = set(pairs.values())
    old_rest, new_rest = [i for i in old if i not in pairs], [j for j in new if j not in taken]
    joined = [" ".join(old[i]) for i in old_rest], [" ".join(new[j]) for j in new_rest]
    # Two rows that share no words are two rows. Columns, headers and lone cells go by place.
    by_place = axis == 1 or all(len(texts) == 1 for texts in old.values())
    pairs |= {old_rest[i]: new_rest[j] for i, j in pair_texts(*joined, by_place=by_place).items()}
    return pairs | ({0: 0} if 0 not in pairs and 0 not in pairs.values() else {})


def loose_rows(outlines: Sequence[Outline], pairs: dict[Clause, Clause]) -> list[list[Clause]]:
    """Return each version's rows that are dropped, added or moved, each as one clause."""
    partners = {old.cell[:2]: new.cell[:2] for old, new in pairs.items() if old.cell and new.cell}
    old, new = (list(outline.rows) for outline in outlines)
    numbers = {row: number for number, row in enumerate(new)}
    order = [numbers.get(partners.get(row, (-1, -1)), -1) for row in old]
    in_order = LCSseq.editops(order, range(len(new))).as_matching_blocks()
    staying = [
        {row for run in in_order for row in old[run.a : run.a + run.size]},
        {row for run in in_order for row in new[run.b : run.b + run.size]},
    ]
    return [
        [
            Clause(cells[0].start, cells[-1].end, "row", cell=cells[0].cell)
            for row, cells in outline.rows.items()
            if row not in kept
        ]
        for outline, kept in zip(outlines, staying, strict=True)
    ]


def _pair_of_kind(outlines: Sequence[Outline], kind: str) -> dict[Clause, Clause]:
    """Pair the clauses of one kind, such as the notes."""
    old, new = ([c for c in outline.clauses[1:] if c.kind == kind] for outline in outlines)
    old_texts, new_texts = (
        [f"{clause.title if kind == 'field' else ''} {outline.words(clause)}" for clause in clauses]
        for outline, clauses in zip(outlines, (old, new), strict=True)
    )

    def bonus(i: int, j: int) -> float:
        has_same_title = old[i].title.lower() == new[j].title.lower() != ""
        return _SAME_TITLE if has_same_title and kind != "note" else 0

    links = pair_texts(old_texts, new_texts, bonus, by_place=kind != "text")
    return {old[i]: new[j] for i, j in links.items()}


def pair_clauses(outlines: Sequence[Outline]) -> dict[Clause, Clause]:
    """Return the new version's clause for each of the old one's that has one."""
    pairs = {outlines[0].clauses[0]: outlines[1].clauses[0], **dict(_pair_cells(outlines))}
    for kind in {clause.kind for clause in outlines[0].clauses} - {"cell"}:
        pairs |= _pair_of_kind(outlines, kind)
    return pairs
