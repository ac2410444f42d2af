"""Find the changes between two masked texts, clause by clause.

The sentences that both share are neither parsed nor aligned.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest

from spacy.language import Language
from spacy.tokens import Span

from ...aligners.cells import Range
from ...meaning.changes import Change, characters
from ...meaning.judge.proofs import MOVED_SENTENCE
from ...meaning.judge.verdicts import CHANGED, SAME, UNSURE, reason_for
from ...pipeline.aligning import align_pairs
from ...text.english.lookup import look_up_word
from ...text.english.tables import load_tables
from ...text.layout import PARAGRAPH, all_sentence_spans
from ...text.shared_runs import (
    Ranges,
    between,
    equal_runs,
    gaps_and_runs,
    links_in,
    parts_at,
    shared_runs,
)
from .clause_pairs import loose_rows, similar_pairs
from .outline import Clause, Outline

_MOVED_WORDS = 6  # at least, in a stretch that is looked for in another clause
_MOVED_COSINE = 0.75
_FIXED = ("cell", "row", "field")  # text in these is only compared with its counterpart's
_WORD = re.compile(r"\S+")


class _Excerpts:
    """Some stretches of a text, end to end and with plain spacing, which parses best."""

    def __init__(self, text: str, stretches: Sequence[Range]) -> None:
        size = 0
        parts: list[str] = []
        self.starts: list[int] = []  # of each word here
        self.origins: list[int] = []  # and in the whole text
        self.stretches: list[Range] = []
        for start, end in stretches:
            first = size
            for number, word in enumerate(_WORD.finditer(text, start, end)):
                if parts:
                    gap = text[self.origins[-1] : word.start()] if number else PARAGRAPH
                    parts.append("\n\n" if PARAGRAPH in gap else " ")
                    size += len(parts[-1])
                self.starts.append(size)
                self.origins.append(word.start())
                parts.append(word[0])
                size += len(word[0])
            self.stretches.append((first, size))
        self.text = "".join(parts)

    def locate(self, span: Span) -> Range:
        start, end = characters(span)
        if not self.starts:
            return 0, 0
        first, last = bisect_right(self.starts, start) - 1, bisect_left(self.starts, end) - 1
        offset = self.origins[first] + start - self.starts[first]
        return offset, self.origins[last] + end - self.starts[last] if end > start else offset


def _is_provision(clause: Clause, words: str) -> bool:
    """Tell a numbered clause, whose place says nothing, from one of several steps."""
    sentences = [words[start:end].lower().split() for start, end in all_sentence_spans(words)]
    tags = [[look_up_word(word, load_tables()).tag for word in tokens] for tokens in sentences]
    is_instruction = any(row[0] in ("VB", "VBP") for row in tags)
    is_instruction |= any("then" in tokens[:1] for tokens in sentences)
    has_title = bool(clause.title) and len(words) > len(clause.title) + 1
    is_set_out = has_title or "." in clause.number or any("MD" in row for row in tags)
    return bool(clause.number) and is_set_out and not is_instruction


@dataclass
class TextChanges:
    """The kept ranges and the changes of some part of two texts."""

    kept: list[Ranges] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


class TextComparer:
    """Finds the changes between two versions' texts.

    `texts` are the masked ones. `pairs` has the new clause of each old one that has one.
    """

    def __init__(
        self,
        nlp: Language,
        texts: Sequence[str],
        outlines: Sequence[Outline],
        pairs: dict[Clause, Clause],
    ) -> None:
        self.nlp, self.texts, self.outlines, self.pairs = nlp, texts, outlines, pairs
        self.paired = set(pairs.values())
        # A table's row that comes, goes or moves is compared whole, in place of its cells.
        self.rows = {
            cell: row
            for outline, rows in zip(outlines, loose_rows(outlines, pairs), strict=True)
            for row in rows
            for cell in outline.cells_in(row)
        }
        self.unlike = self.unparaphrased = 0.0  # characters, for the similarity of the wholes

    def _trimmed(self, side: int, span: Range) -> Range:
        text = self.texts[side][slice(*span)]
        start = span[0] + len(text) - len(text.lstrip())
        return (start, start + len(text.strip())) if text.strip() else (span[0], span[0])

    def _identity(self, side: int, clause: Clause) -> Hashable:
        """Return a key that two clauses share if they are paired."""
        return clause if side else self.pairs.get(clause, clause)

    def _clause(self, side: int, offset: int) -> Clause:
        clause = self.outlines[side].at(offset)
        return self.rows.get(clause, clause)

    def _cell(self, side: int, offset: int) -> Hashable:
        clause = self._clause(side, offset)
        return self._identity(side, clause) if clause.kind in _FIXED else None

    def _pieces(self, side: int, span: Range) -> list[tuple[Clause, Range]]:
        starts = self.outlines[side].starts
        inner = starts[bisect_right(starts, span[0]) : bisect_left(starts, span[1])]
        cuts = [span[0], *(i for i in inner if self._clause(side, i).start == i), span[1]]
        pieces = (self._trimmed(side, piece) for piece in pairwise(cuts))
        return [(self._clause(side, start), (start, end)) for start, end in pieces if start < end]

    def _is_free(self, clause: Clause) -> bool:
        return clause.kind == "text" and clause not in self.pairs and clause not in self.paired

    def _by_clause(self, stretch: Ranges) -> Iterator[tuple[Hashable, Ranges]]:
        """Cut a stretch that differs into parts, each with the pair of clauses that it is in.

        A part with no counterpart here has one empty side. Unpaired neighbours form one part.
        """
        sides = [self._pieces(side, span) for side, span in enumerate(stretch)]
        keys = [[self._identity(side, clause) for clause, _ in sides[side]] for side in (0, 1)]
        ends = [stretch[0][0], stretch[1][0]]
        for gap, run in gaps_and_runs(equal_runs(*keys), *keys):
            lone = parts_at(sides, gap)
            if all(lone) and all(self._is_free(clause) for pieces in lone for clause, _ in pieces):
                old, new = ((pieces[0][1][0], pieces[-1][1][1]) for pieces in lone)
                ends = [old[1], new[1]]
                yield (old, new), (old, new)
                lone = [[], []]
            for side, pieces in enumerate(lone):
                for clause, span in pieces:
                    empty, ends[side] = (ends[1 - side],) * 2, span[1]
                    yield self._identity(side, clause), (empty, span) if side else (span, empty)
            for i, j in links_in([run]):
                ends = [sides[0][i][1][1], sides[1][j][1][1]]
                yield keys[1][j], (sides[0][i][1], sides[1][j][1])

    def _are_equal(self, both: Ranges) -> bool:
        old, new = parts_at(self.texts, both)
        return old.split() == new.split()

    def _one_sided(self, both: Ranges) -> Change:
        is_added = both[0][0] == both[0][1]
        size = len("".join(self.texts[is_added][slice(*both[is_added])].split()))
        self.unlike, self.unparaphrased = self.unlike + size, self.unparaphrased + size
        op, kind = ("insert", "added") if is_added else ("delete", "dropped")
        if self.nlp.lang != "en":
            return Change(op, *both)
        return Change(op, *both).judge(CHANGED, reason_for(CHANGED, kind), kind)

    def _aligned(self, groups: Sequence[Sequence[Ranges]]) -> list[TextChanges]:
        """Align the stretches of each group as one pair of texts."""
        outcomes = [TextChanges() for _ in groups]
        todo = []
        for stretches, result in zip(groups, outcomes, strict=True):
            result.kept += filter(self._are_equal, stretches)
            stretches = [both for both in stretches if not self._are_equal(both)]
            sides = list(zip(*stretches, strict=True))
            if sides and all(any(start < end for start, end in side) for side in sides):
                old, new = map(_Excerpts, self.texts, sides)
                todo.append((result, old, new))
            else:
                result.changes += map(self._one_sided, stretches)
        results = align_pairs(self.nlp, [(old.text, new.text) for _, old, new in todo])
        for (result, old, new), aligned in zip(todo, results, strict=True):
            stretches = list(zip(old.stretches, new.stretches, strict=True))
            kept, changes = aligned._changes(stretches, (old.locate, new.locate))
            result.kept += kept
            result.changes += changes
            size = len("".join((old.text + new.text).split()))
            self.unlike += size * (1 - aligned.similarity)
            self.unparaphrased += size * (not aligned.is_paraphrase)
        return outcomes

    def _shared(self, both: Ranges) -> tuple[list[Ranges], list[Ranges]]:
        """Return the runs of sentences that two ranges share, and what lies between those."""
        (a, b), (c, d) = both
        places = [lambda i: self._cell(0, a + i), lambda j: self._cell(1, c + j)]
        runs = shared_runs(self.texts[0][a:b], self.texts[1][c:d], places)
        shared = [((a + i, a + j), (c + k, c + m)) for (i, j), (k, m) in runs]
        return shared, between(shared, both)

    def _moves(self, changes: list[Change]) -> list[tuple[Change, Change]]:
        """Pair deletions with insertions: those of one pair of clauses, and then similar ones."""
        gone = [c for c in changes if c.op == "delete" and not self._cell(0, c.old[0])]
        come = [c for c in changes if c.op == "insert" and not self._cell(1, c.new[0])]
        keys = {c: self._identity(0, self.outlines[0].at(c.old[0])) for c in gone}
        keys |= {c: self._identity(1, self.outlines[1].at(c.new[0])) for c in come}
        wholes = {keys[change]: change for change in come if self._fills_clause(1, change.new)}
        pairs = {
            change: wholes[keys[change]]
            for change in gone
            if keys[change] in wholes and self._fills_clause(0, change.old)
        }
        texts = {change: self.texts[0][slice(*change.old)] for change in gone}
        texts |= {change: self.texts[1][slice(*change.new)] for change in come}
        taken = {*pairs, *pairs.values()}
        gone, come = (
            [c for c in side if c not in taken and len(texts[c].split()) >= _MOVED_WORDS]
            for side in (gone, come)
        )
        similar = similar_pairs([texts[c] for c in gone], [texts[c] for c in come], _MOVED_COSINE)
        pairs |= {gone[i]: come[j] for i, j in similar if keys[gone[i]] != keys[come[j]]}
        return list(pairs.items())

    def _moved_rows(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
        added = {self._clause(1, c.new[0]): c for c in changes if c.op == "insert"}
        for deleted in (change for change in changes if change.op == "delete"):
            if (row := self._clause(0, deleted.old[0])).kind == "row":
                partners = (self.pairs.get(cell) for cell in self.outlines[0].cells_in(row))
                rows = [self.rows.get(cell) for cell in partners if cell]
                yield from [(deleted, added.pop(row)) for row in rows[:1] if row in added]

    def _within(self, deleted: Change, inserted: Change) -> tuple[list[Ranges], list[list[Ranges]]]:
        """Return what the two ends of a move share, and the groups of stretches to be aligned."""
        rows = self._clause(0, deleted.old[0]), self._clause(1, inserted.new[0])
        if rows[0].kind != "row":
            kept, gaps = self._shared((deleted.old, inserted.new))
            return kept, [[(self._trimmed(0, a), self._trimmed(1, b)) for a, b in gaps]]
        old, new = (
            [self._trimmed(side, (cell.start, cell.end)) for cell in outline.cells_in(rows[side])]
            for side, outline in enumerate(self.outlines)
        )
        ends = (deleted.old[1],) * 2, (inserted.new[1],) * 2
        return [], [[(a or ends[0], b or ends[1])] for a, b in zip_longest(old, new)]

    def _fills_clause(self, side: int, span: Range) -> bool:
        clause = self._clause(side, span[0])
        return self._trimmed(side, (clause.start, clause.end)) == span

    def _judged_move(self, move: Change) -> Change:
        old, new = self.outlines[0].at(move.old[0]), self.outlines[1].at(move.new[0])
        if self.nlp.lang != "en":
            return move
        if old.cell:
            return move.judge(UNSURE, "the row stands in another place", "order")
        if self.pairs.get(old) is not new:
            return move.judge(UNSURE, "it now stands in another clause", "order")
        if self._fills_clause(0, move.old) and _is_provision(old, self.outlines[0].words(old)):
            return move.judge(SAME, "the clause is in another place")
        return move.judge(UNSURE, MOVED_SENTENCE.reason, "order")

    def compare(self) -> TextChanges:
        shared, stretches = self._shared(((0, len(self.texts[0])), (0, len(self.texts[1]))))
        groups = defaultdict(list)
        for stretch in stretches:
            both = self._trimmed(0, stretch[0]), self._trimmed(1, stretch[1])
            are_cells = any(self._cell(side, span[0]) for side, span in enumerate(both))
            if self._are_equal(both) and not are_cells:  # only the layout cuts them otherwise
                if both[0][0] < both[0][1]:
                    shared.append(both)
                continue
            for key, part in self._by_clause(stretch):
                is_moved = not all(parts_at(self.texts, part)) and any(
                    a < b and self._fills_clause(side, (a, b)) for side, (a, b) in enumerate(part)
                )
                groups[part if is_moved else key].append(part)
        by_group = self._aligned(list(groups.values()))
        changes = [change for compared in by_group for change in compared.changes]
        moves = [*self._moves(changes), *self._moved_rows(changes)]
        inner = [self._within(*both) for both in moves]
        aligned = iter(self._aligned([group for _, stretches in inner for group in stretches]))
        for (deleted, inserted), (kept, inner_groups) in zip(moves, inner, strict=True):
            within = list(islice(aligned, len(inner_groups)))
            kept += [both for compared in within for both in compared.kept]
            move = Change("move", deleted.old, inserted.new)
            move.kept = sorted(both for both in kept if both[0][0] < both[0][1])
            move.changes = [change for compared in within for change in compared.changes]
            changes.append(self._judged_move(move))
        gone = {change for both in moves for change in both}
        return TextChanges(
            sorted([*shared, *(both for compared in by_group for both in compared.kept)]),
            [change for change in changes if change not in gone],
        )
