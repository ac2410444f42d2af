"""The edits as a person would mark them.

Moves are taken out first. What stays is a row of steps through both texts: kept, replaced, deleted
and inserted words. A network rates each run of steps as one revision, and the best runs are chosen.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from spacy.tokens import Doc

from ...aligners.cells import Cells, Link
from ...learning import sigmoid
from ...learning.feature_network import FeatureNetwork
from ...text.sentence import CONTENT
from ...text.sentence_starts import STOPS
from ...text.shared_runs import Ranges, between, shared_runs
from .edits import Edit, edits_within
from .moves import find_moves
from .pieces import Piece, in_order, joined, one_to_one, size
from .step_runs import StepRuns
from .steps import Steps, find_steps, is_kept
from .unrelated import without_chance
from .visible_tokens import Units

_COST = 0.4  # of marking a revision, against its probability of being right
_SHORT = 5  # words on a side of a substitution out of its place
_REWRITTEN = 40  # words of two revisions, from which a few kept ones between them are chance
_CONTENT_WEIGHT = 3  # of a kept content word there, where others have 1


class Reviser:
    """Finds the revisions between two Docs.

    `stretches` are the characters that may have changed. What lies between them is the same.
    """

    def __init__(
        self,
        source: Doc,
        target: Doc,
        links: Sequence[Link],
        cells: Cells,
        stretches: Sequence[Ranges] | None = None,
    ) -> None:
        self.sides = source_side, target_side = Units(source), Units(target)
        if stretches is None:
            whole = (0, len(source_side.text)), (0, len(target_side.text))
            stretches = between(shared_runs(source_side.text, target_side.text), whole)
        wholes = [Piece(source_side.within(a), target_side.within(b), False) for a, b in stretches]
        self._places = [
            {i: number for number, whole in enumerate(wholes) for i in range(*whole.side(side))}
            for side in (0, 1)
        ]
        in_units = ((source_side.of_token(i), target_side.of_token(j)) for i, j in links)
        old, new = self._places
        linked: Any = sorted({(i, j) for i, j in in_units if i in old and j in new})
        # A sentence can turn out to be lone once its links that are out of order are gone.
        for _ in range(2):
            linked, self.lone = without_chance(self.sides, linked)
            pieces = self._pieces(linked)
            staying = in_order([piece for piece in pieces if len(set(self._place(piece))) == 1])
            self.moves = find_moves(self.sides, pieces, staying, self._place)
            held = {i for p in chain(staying, *self.moves) for i in range(*p.source)}
            linked = [(i, j) for i, j in linked if i in held]
        apart = [dict.fromkeys(lone_units, "lone") for lone_units in self.lone]
        for side, lone_units in enumerate(apart):
            lone_units |= {i: "moved" for run in self.moves for i in range(*joined(run).side(side))}
        within = defaultdict(list)
        for piece in sorted(staying):
            within[self._place(piece)[0]].append(piece)
        self.runs = StepRuns(self.sides, cells, self.lone)
        self.rows = [find_steps(self.sides, w, within[i], apart) for i, w in enumerate(wholes)]

    def _place(self, piece: Piece) -> Link:
        return self._places[0][piece.source[0]], self._places[1][piece.target[0]]

    def _pieces(self, links: Sequence[Link]) -> list[Piece]:
        """Turn links into pieces, within the stretches and outside the lone sentences."""
        places, lone = self._places, self.lone
        texts = [list(side.texts) for side in self.sides]
        for n, side_texts in enumerate(texts):
            for i in set(range(len(side_texts))) - places[n].keys() | lone[n]:
                side_texts[i] = f" {n}"  # which equals nothing on the other side

        def is_whole(piece: Piece) -> bool:
            return all(places[n][a] == places[n][b - 1] for n, (a, b) in enumerate(piece[:2]))

        return list(filter(is_whole, one_to_one(texts[0], texts[1], links)))

    def _grouped(self, steps: Steps, network: FeatureNetwork) -> list[Steps]:
        """Return the steps of each revision, and each kept step alone."""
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
        """Count how many of the last groups a reader takes as one; 0 if the last stands alone.

        The network knows edits within a sentence, and sees no further than a few steps.
        """
        if len(groups) < 2 or groups[-1][0].same:
            return 0
        has_gap = is_kept(groups[-2][0])
        if len(groups) < 2 + has_gap or groups[-2 - has_gap][0].same:
            return 0
        both = groups[-2 - has_gap], groups[-1]
        wholes = list(map(joined, both))
        if any(self.runs.is_lone(step) for group in both for step in (group[0], group[-1])):
            is_one_side = any(not any(size(w.side(side)) for w in wholes) for side in (0, 1))
            return 2 if is_one_side and not has_gap else 0
        source, target = self.sides
        if not has_gap and all(source.lower(w.source) == target.lower(w.target) for w in wholes):
            return 2
        kept = self.runs.words(0, groups[-2][0].source) if has_gap else []
        weight = sum(_CONTENT_WEIGHT if word.kind == CONTENT else 1 for word in kept)
        lengths = [size(whole.source) + size(whole.target) for whole in wholes]
        is_chance = min(lengths) >= 2 * weight + 2 and sum(lengths) >= _REWRITTEN
        has_stop = any(word.lemma in STOPS for word in kept)
        return 2 + has_gap if is_chance and not has_stop else 0

    def _paired(self, groups: Sequence[Steps]) -> list[Steps]:
        """Pair short deletions with insertions.

        A short phrase that is reworded and stands elsewhere is one substitution.
        """
        source, target = self.sides
        remaining, wholes = dict(enumerate(groups)), list(map(joined, groups))
        short = [(i, p) for i, p in enumerate(wholes) if size(p.source) + size(p.target) <= _SHORT]
        inserted = {j: i for i, p in short if not size(p.source) for j in range(*p.target)}
        for index, deleted in ((i, p.source) for i, p in short if not size(p.target)):
            words = (i for i in range(*deleted) if source.annotations[i].kind == CONTENT)
            linked = (j for i in words for j, prob in self.runs.probs[0][i].items() if prob > 0.5)
            for other in (inserted[j] for j in linked if inserted.get(j) in remaining):
                if source.lower(deleted) != target.lower(wholes[other].target):
                    remaining[index] = [Piece(deleted, wholes[other].target, False)]
                    del remaining[other]
                    break
        return list(remaining.values())

    def in_tokens(self, piece: Piece) -> Piece:
        source, target = self.sides
        return Piece(source.tokens(piece.source), target.tokens(piece.target), piece.same)

    def _edit(self, steps: Steps) -> Edit:
        source, target = (side.doc for side in self.sides)
        whole = self.in_tokens(joined(steps, steps[0].same))
        spans = source[slice(*whole.source)], target[slice(*whole.target)]
        if whole.same:
            return Edit("keep", *spans)
        op = "substitute" if all(map(len, spans)) else "delete" if len(spans[0]) else "insert"
        paired = [self.in_tokens(step) for step in steps if size(step.source) and size(step.target)]
        pieces = [p._replace(same=p.same and size(p.source) == size(p.target)) for p in paired]
        return Edit(op, *spans, edits_within(source, target, whole, pieces))

    def move_steps(self, run: Sequence[Piece]) -> Steps:
        """Return the steps within a move."""
        return find_steps(self.sides, joined(run), run)

    def revisions(self, network: FeatureNetwork) -> list[Edit]:
        """Return the revisions, with the text that is kept within the stretches."""
        edits: list[Edit] = []
        for groups in (self._grouped(steps, network) for steps in self.rows):
            edits += (self._edit(group) for group in groups if is_kept(group[0]))
            edits += map(self._edit, self._paired([group for group in groups if not group[0].same]))
        for run in self.moves:
            inner = list(map(self._edit, self._grouped(self.move_steps(run), network)))
            whole = self._edit([joined(run, True)])
            is_plain = all(edit.op == "keep" for edit in inner)
            edits.append(Edit("move", whole.source, whole.target, () if is_plain else inner))
        return sorted(edits, key=lambda edit: (edit.target.start, edit.target.end))
