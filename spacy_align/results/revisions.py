"""The edits as a person would mark them.

Moves are taken out first. What stays is a row of steps through both texts: kept, replaced, deleted
and inserted words. A network rates each run of steps as one revision, and the best runs are chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..aligners.cells import Cells, Link, Range
from ..aligners.documents.breaks import STOPS
from ..aligners.learners import sigmoid
from ..english.likeness import Word, likeness
from ..meaning.network import Features, Network, fit_probabilities, prefixed
from ..text.sentence import CONTENT, PUNCTUATION
from ..text.sharing import Ranges, between, shared_runs
from .edits import Edit, edits_within
from .moves import find_moves
from .pieces import Piece, in_order, joined, one_to_one, size
from .steps import Steps, find_steps, is_kept
from .units import Units
from .unrelated import without_chance

_MOST_STEPS = 14  # in a revision
_MOST_KEPT = 3  # words in a row within a revision
_COST = 0.4  # of marking a revision, against its probability of being right
_SHORT = 5  # words on a side of a substitution out of its place
_REWRITTEN = 40  # words of two revisions, from which a few kept ones between them are chance
_CONTENT_WEIGHT = 3  # of a kept content word there, where others have 1


class Run(NamedTuple):
    first: int  # step
    end: int
    features: Features


class Revising:
    """`stretches` are the characters that may have changed. What lies between them is the same."""

    def __init__(
        self,
        source: Doc,
        target: Doc,
        links: Sequence[Link],
        cells: Cells,
        stretches: Sequence[Ranges] | None = None,
    ) -> None:
        self.sides = ours, theirs = Units(source), Units(target)
        self._step = lru_cache(4 * _MOST_STEPS)(self._describe)  # each is in many runs
        self.probs: list[dict[int | None, dict[Any, float]]] = [
            defaultdict(dict),
            defaultdict(dict),
        ]
        for i, j, prob in zip(
            cells.source.tolist(), cells.target.tolist(), cells.prob.tolist(), strict=True
        ):
            a, b = ours.of_token(i), theirs.of_token(j)
            self.probs[0][a][b] = self.probs[1][b][a] = prob
        if stretches is None:
            whole = (0, len(ours.text)), (0, len(theirs.text))
            stretches = between(shared_runs(ours.text, theirs.text), whole)
        wholes = [Piece(ours.within(a), theirs.within(b), False) for a, b in stretches]
        self._places = [
            {at: number for number, whole in enumerate(wholes) for at in range(*whole.side(side))}
            for side in (0, 1)
        ]
        found = ((ours.of_token(i), theirs.of_token(j)) for i, j in links)
        linked: Any = sorted(
            {(i, j) for i, j in found if i in self._places[0] and j in self._places[1]}
        )
        # A sentence can turn out to be lone once its links that are out of order are gone.
        for _ in range(2):
            linked, self.lone = without_chance(self.sides, linked)
            pieces = self._pieces(linked)
            staying = in_order([piece for piece in pieces if len(set(self._place(piece))) == 1])
            self.moves = find_moves(self.sides, pieces, staying, self._place)
            held = {i for p in chain(staying, *self.moves) for i in range(*p.source)}
            linked = [(i, j) for i, j in linked if i in held]
        apart = [dict.fromkeys(own, "lone") for own in self.lone]
        for side, own in enumerate(apart):
            own |= {at: "moved" for run in self.moves for at in range(*joined(run).side(side))}
        within = defaultdict(list)
        for piece in sorted(staying):
            within[self._place(piece)[0]].append(piece)
        self.rows = [find_steps(self.sides, w, within[at], apart) for at, w in enumerate(wholes)]

    def _place(self, piece: Piece) -> Link:
        return self._places[0][piece.source[0]], self._places[1][piece.target[0]]

    def _pieces(self, links: Sequence[Link]) -> list[Piece]:
        """Within the stretches, and outside the lone sentences."""
        places, lone = self._places, self.lone
        texts = [
            [text if at in own and at not in out else f" {n}" for at, text in enumerate(side.texts)]
            for n, (side, own, out) in enumerate(zip(self.sides, places, lone, strict=True))
        ]

        def is_whole(piece: Piece) -> bool:
            spans = zip(places, piece[:2], strict=True)
            return all(own[start] == own[end - 1] for own, (start, end) in spans)

        return list(filter(is_whole, one_to_one(texts[0], texts[1], links)))

    def _is_lone(self, step: Piece) -> bool:
        return any(size(step.side(at)) and step.side(at)[0] in self.lone[at] for at in (0, 1))

    def _words(self, side: int, span: Range) -> list:
        return self.sides[side].annotations[slice(*span)]

    def runs(self, steps: Steps) -> Iterator[Run]:
        """Each run of steps that could be one revision."""
        for first in (at for at, step in enumerate(steps) if not step.same):
            for end in range(first + 1, min(first + _MOST_STEPS, len(steps)) + 1):
                step = steps[end - 1]
                if end > first + 1 and (self._is_lone(step) or self._is_lone(steps[first])):
                    break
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
            features |= self._linking(own, whole)
            features |= {f"sides that say {sum(says)}": 1, f"sides of marks {sum(marks)}": 1}
        return features

    def _linking(self, steps: Steps, whole: Piece) -> Features:
        """How likely the changed words are to have a partner within the run, links or not."""
        best = []
        for side in (0, 1):
            others = range(*whole.side(1 - side))
            changed = (
                at
                for step in steps
                if not step.same
                for at in range(*step.side(side))[:_MOST_STEPS]
            )
            cells = (self.probs[side].get(at, {}).items() for at in changed)
            best.append(
                [max((p for at, p in own if at in others), default=0) ** 0.5 for own in cells]
                or [0]
            )
        means = sorted(sum(own) / len(own) for own in best)
        return {
            "best link": max(best[0]),
            "less linked": means[0],
            "more linked": means[1],
            "linked at the start": min(own[0] for own in best),
            "linked at the end": min(own[-1] for own in best),
        }

    def _grouped(self, steps: Steps, network: Network) -> list[Steps]:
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
        groups: list[Steps] = []
        for a, b in pairwise(reversed(bounds)):
            groups.append(steps[a:b])
            while count := self._one_revision(groups):
                groups[-count:] = [list(chain.from_iterable(groups[-count:]))]
        return groups

    def _one_revision(self, groups: Sequence[Steps]) -> int:
        """How many of the last groups a reader takes as one; 0 if the last stands alone.

        The network knows edits within a sentence, and sees no further than a few steps.
        """
        if len(groups) < 2 or groups[-1][0].same:
            return 0
        has_gap = is_kept(groups[-2][0])
        if len(groups) < 2 + has_gap or groups[-2 - has_gap][0].same:
            return 0
        both = groups[-2 - has_gap], groups[-1]
        wholes = list(map(joined, both))
        if any(self._is_lone(step) for own in both for step in (own[0], own[-1])):
            is_one_side = any(not any(size(w.side(at)) for w in wholes) for at in (0, 1))
            return 2 * (is_one_side and not has_gap)
        ours, theirs = self.sides
        if not has_gap and all(ours.lower(w.source) == theirs.lower(w.target) for w in wholes):
            return 2
        kept = self._words(0, groups[-2][0].source) if has_gap else []
        weight = sum(_CONTENT_WEIGHT if word.kind == CONTENT else 1 for word in kept)
        lengths = [size(whole.source) + size(whole.target) for whole in wholes]
        is_chance = min(lengths) >= 2 * weight + 2 and sum(lengths) >= _REWRITTEN
        return (2 + has_gap) * (is_chance and not any(word.lemma in STOPS for word in kept))

    def _paired(self, groups: Sequence[Steps]) -> list[Steps]:
        """A short phrase that is reworded and stands elsewhere is one substitution."""
        ours, theirs = self.sides
        found, wholes = dict(enumerate(groups)), list(map(joined, groups))
        short = [
            (at, p) for at, p in enumerate(wholes) if size(p.source) + size(p.target) <= _SHORT
        ]
        inserted = {j: at for at, p in short if not size(p.source) for j in range(*p.target)}
        for at, deleted in ((at, p.source) for at, p in short if not size(p.target)):
            words = (i for i in range(*deleted) if ours.annotations[i].kind == CONTENT)
            linked = (j for i in words for j, prob in self.probs[0][i].items() if prob > 0.5)
            for other in (inserted[j] for j in linked if inserted.get(j) in found):
                if ours.lower(deleted) != theirs.lower(wholes[other].target):
                    found[at] = [Piece(deleted, wholes[other].target, False)]
                    del found[other]
                    break
        return list(found.values())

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
        return find_steps(self.sides, joined(run), run)

    def revisions(self, network: Network) -> list[Edit]:
        """With the text that is kept within the stretches."""
        found = []
        for groups in (self._grouped(steps, network) for steps in self.rows):
            found += (self._edit(own) for own in groups if is_kept(own[0]))
            found += map(self._edit, self._paired([own for own in groups if not own[0].same]))
        for run in self.moves:
            inner = list(map(self._edit, self._grouped(self.move_steps(run), network)))
            whole = self._edit([joined(run, True)])
            is_plain = all(edit.op == "keep" for edit in inner)
            found.append(Edit("move", whole.source, whole.target, () if is_plain else inner))
        return sorted(found, key=lambda edit: (edit.target.start, edit.target.end))


def fit_revisions(rows: Sequence[Features], is_right: np.ndarray) -> Network:
    return fit_probabilities(rows, is_right, width=32, epochs=15, decay=0.2)
