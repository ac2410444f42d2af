"""The edits as a person would mark them.

Moves are taken out first. What stays is a row of steps through both texts: kept, replaced, deleted
and inserted words. A network rates each run of steps as one revision, and the best runs are chosen.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import LCSseq
from spacy.tokens import Doc

from ..aligners.cells import Link, Range
from ..aligners.learners import sigmoid
from ..english.likeness import Word, likeness
from ..meaning.network import Features, Network, fit_network, prefixed
from ..text.sentence import CONTENT, PUNCTUATION
from .edits import Edit, edits_within
from .moves import find_moves
from .pieces import Piece, in_order, joined, one_to_one, size
from .units import Units

_MOST_STEPS = 14  # in a revision
_MOST_KEPT = 3  # words in a row within a revision
_COST = 0.5  # of marking a revision, against its probability of being right
_WIDEST = 500  # words on a side of a gap in which equal words are sought

Steps = list[Piece]  # cover both ranges in order. A piece with an empty side deletes or inserts.


class Run(NamedTuple):
    first: int  # step
    end: int
    features: Features


class Revising:
    def __init__(self, source: Doc, target: Doc, links: Sequence[Link]) -> None:
        self.sides = ours, theirs = Units(source), Units(target)
        self._step = lru_cache(4 * _MOST_STEPS)(self._describe)  # each is in many runs
        found = {(ours.of_token(i), theirs.of_token(j)) for i, j in links}
        linked = sorted((i, j) for i, j in found if i is not None and j is not None)
        pieces = one_to_one(ours.texts, theirs.texts, linked)
        staying = in_order(pieces)
        self.moves = find_moves(self.sides, pieces, staying)
        self.moved = [
            {at for run in self.moves for at in range(*joined(run).side(s))} for s in (0, 1)
        ]
        whole = Piece((0, len(ours)), (0, len(theirs)), False)
        self.steps = self._steps(whole, [p for p in pieces if p in staying], self.moved)

    def _words(self, side: int, span: Range) -> list:
        return self.sides[side].annotations[slice(*span)]

    def _steps(self, whole: Piece, pieces: Sequence[Piece], moved: Sequence[set[int]]) -> Steps:
        steps: Steps = []
        first = Piece((whole.source[0],) * 2, (whole.target[0],) * 2, True)
        last = Piece((whole.source[1],) * 2, (whole.target[1],) * 2, True)
        for before, piece in pairwise([first, *pieces, last]):
            gap = (before.source[1], piece.source[0]), (before.target[1], piece.target[0])
            for step in (*self._gap(*gap, moved), piece):
                if step.same and steps and steps[-1].same:
                    steps[-1] = joined([steps[-1], step], True)
                elif size(step.source) or size(step.target):
                    steps.append(step)
        return self._without_line_breaks(steps)

    def _gap(self, ours: Range, theirs: Range, moved: Sequence[set[int]]) -> Iterator[Piece]:
        """Equal words that the links have missed are kept. So is what moved, on its one side."""
        blocks = []
        if 0 < min(size(ours), size(theirs)) <= max(size(ours), size(theirs)) <= _WIDEST:
            a, b = (
                [(at, n) if at in moved[n] else self.sides[n].texts[at] for at in range(*span)]
                for n, span in enumerate((ours, theirs))
            )
            blocks = [m for m in LCSseq.editops(a, b).as_matching_blocks() if m.size > 1]
        i, j = ours[0], theirs[0]
        matches = [(i + block.a, j + block.b, block.size) for block in blocks]
        for start, first, count in [*matches, (ours[1], theirs[1], 0)]:
            for span, is_moved in _parts((i, start), moved[0]):
                yield Piece(span, (j, j), is_moved)
            for span, is_moved in _parts((j, first), moved[1]):
                yield Piece((start, start), span, is_moved)
            i, j = start + count, first + count
            yield Piece((start, i), (first, j), True)

    def _without_line_breaks(self, steps: Steps) -> Steps:
        """A word that is only broken at the end of a line is kept."""
        found: Steps = []
        for start, end, is_kept in _stretches([step.same for step in steps]):
            whole = joined(steps[start:end], True)
            found += [whole] if is_kept or self._is_layout(whole) else steps[start:end]
        return found

    def _is_layout(self, piece: Piece) -> bool:
        spans = [side.tokens(piece.side(at)) for at, side in enumerate(self.sides)]
        texts = [side.doc[a:b].text for side, (a, b) in zip(self.sides, spans, strict=True)]
        if not any("\n" in text or "\r" in text for text in texts):
            return False
        a, b = (regex.sub(r"(?<=\pL)[-\u00ad]?\s*(?=\pL)|\s+", "", text) for text in texts)
        return a == b

    def runs(self, steps: Steps) -> Iterator[Run]:
        """Each run of steps that could be one revision."""
        for first in (at for at, step in enumerate(steps) if not step.same):
            for end in range(first + 1, min(first + _MOST_STEPS, len(steps)) + 1):
                step = steps[end - 1]
                if not step.same:
                    yield Run(first, end, self._features(steps, first, end))
                elif not 0 < size(step.source) == size(step.target) <= _MOST_KEPT:
                    break

    def _describe(self, step: Piece | None) -> Features:
        if step is None:
            return {"edge": 1}
        sizes = size(step.source), size(step.target)
        op = "keep" if step.same else "replace" if all(sizes) else "one side"
        found = {op: 1, f"{op} size": log1p(min(max(sizes), 12))}
        words = self._words(0, step.source)[:12] + self._words(1, step.target)[:12]
        found[f"{op} marks"] = all(word.kind == PUNCTUATION for word in words)
        found[f"{op} small words"] = all(word.kind != CONTENT for word in words)
        if op == "replace":
            found["case"] = self.sides[0].lower(step.source) == self.sides[1].lower(step.target)
            found["inflection"] = words[0].lemma == words[-1].lemma
            found["same tag"] = words[0].pos == words[-1].pos
            found["cosine"] = likeness(
                *(Word(w.lemma, w.lemma) for w in (words[0], words[-1]))
            ).get("cosine", 0)
        return found

    def _features(self, steps: Steps, first: int, end: int) -> Features:
        own, whole = steps[first:end], joined(steps[first:end])
        found: Counter[str] = Counter()
        for step in own:
            found.update(self._step(step))
        features = {name: log1p(value) for name, value in found.items()}
        features |= {f"steps {min(len(own), 5)}": 1, "steps": log1p(len(own))}
        for name, at in (
            ("first", first),
            ("last", end - 1),
            ("before", first - 1),
            ("after", end),
        ):
            features |= prefixed(name, self._step(steps[at] if 0 <= at < len(steps) else None))
        for name, near, far in (("before", first - 1, first - 2), ("after", end, end + 1)):
            if 0 <= far < len(steps) and steps[near].same:
                features[f"more {name}"] = 1 / max(size(steps[near].source), 1)
        sides = [self._words(at, whole.side(at)) for at in (0, 1)]
        sizes = sorted(map(len, sides))
        features |= {"shorter": log1p(sizes[0]), "longer": log1p(sizes[1]) / 2}
        features |= {"ratio": sizes[0] / sizes[1], "both": sizes[0] > 0, "one": sizes[1] == 1}
        for words in filter(None, sides):
            features |= {f"opens {words[0].pos}": 1, f"closes {words[-1].pos}": 1}
        if all(sides):
            for name, at in (("opens", 0), ("closes", -1)):
                features[f"{name} alike"] = sides[0][at].pos == sides[1][at].pos
                features[f"{name} of a kind"] = sides[0][at].kind == sides[1][at].kind
            says = [any(word.kind == CONTENT for word in words) for words in sides]
            marks = [all(word.kind == PUNCTUATION for word in words) for words in sides]
            features |= {f"sides that say {sum(says)}": 1, f"sides of marks {sum(marks)}": 1}
        return features

    def _grouped(self, steps: Steps, network: Network) -> Iterator[Steps]:
        """The steps of each revision, and each kept step alone."""
        runs = list(self.runs(steps))
        gains = sigmoid(network([run.features for run in runs])[:, 0]) - _COST
        ending: dict[int, list[tuple[int, float]]] = {}
        for run, gain in zip(runs, gains.tolist(), strict=True):
            ending.setdefault(run.end, []).append((run.first, gain))
        best = [(0.0, 0)]
        for end in range(1, len(steps) + 1):
            best.append(max((best[a][0] + gain, a) for a, gain in ending.get(end, [(end - 1, 0)])))
        bounds = [len(steps)]
        while bounds[-1]:
            bounds.append(best[bounds[-1]][1])
        return (steps[a:b] for a, b in pairwise(reversed(bounds)))

    def in_tokens(self, piece: Piece) -> Piece:
        ours, theirs = self.sides
        return Piece(ours.tokens(piece.source), theirs.tokens(piece.target), piece.same)

    def _edit(self, steps: Steps) -> Edit:
        source, target = (side.doc for side in self.sides)
        whole = self.in_tokens(joined(steps, steps[0].same))
        spans = source[slice(*whole.source)], target[slice(*whole.target)]
        if whole.same:
            return Edit("keep", *spans)
        op = "substitute" if all(map(len, spans)) else "delete" if len(spans[0]) else "insert"
        paired = [self.in_tokens(s) for s in steps if size(s.source) and size(s.target)]
        pieces = [p._replace(same=p.same and size(p.source) == size(p.target)) for p in paired]
        return Edit(op, *spans, edits_within(source, target, whole, pieces))

    def move_steps(self, run: Sequence[Piece]) -> Steps:
        return self._steps(joined(run), run, (set(), set()))

    def revisions(self, network: Network) -> list[Edit]:
        found = [self._edit(own) for own in self._grouped(self.steps, network) if not own[0].same]
        for run in self.moves:
            inner = list(map(self._edit, self._grouped(self.move_steps(run), network)))
            whole = self._edit([joined(run, True)])
            is_plain = all(edit.op == "keep" for edit in inner)
            found.append(Edit("move", whole.source, whole.target, () if is_plain else inner))
        return sorted(found, key=lambda edit: (edit.target.start, edit.target.end))


def _stretches(flags: Sequence[bool]) -> Iterator[tuple[int, int, bool]]:
    bounds = [at for at in range(len(flags)) if not at or flags[at] != flags[at - 1]]
    return ((start, end, flags[start]) for start, end in pairwise([*bounds, len(flags)]))


def _parts(span: Range, moved: set[int]) -> Iterator[tuple[Range, bool]]:
    for start, end, is_moved in _stretches([at in moved for at in range(*span)]):
        yield (span[0] + start, span[0] + end), is_moved


def fit_revisions(rows: Sequence[Features], is_right: np.ndarray) -> Network:
    return fit_network(
        [[row] for row in rows],
        lambda outputs, _, chosen: sigmoid(outputs) - is_right[chosen, None],
        width=32,
        epochs=10,
        decay=0.3,
    )
