"""The runs of steps that could be one revision, with the features that a network rates them by."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log1p
from typing import Any, NamedTuple

from ...aligners.cells import Cells, Range
from ...learning.feature_network import Features, prefixed
from ...text.english.likeness import Word, likeness
from ...text.sentence import CONTENT, PUNCTUATION
from .annotations import language_of
from .pieces import Piece, joined, size
from .steps import Steps
from .visible_tokens import Units

_MOST_STEPS = 14  # in a revision
_MOST_KEPT = 3  # words in a row within a revision
_MOST_WORDS = 12  # of a step's side that describe it


class StepRun(NamedTuple):
    """Some steps in a row that may be one revision."""

    first: int  # step
    end: int
    features: Features


class StepRuns:
    """Lists the runs of steps that could be one revision."""

    def __init__(self, sides: Sequence[Units], cells: Cells, lone: Sequence[set[int]]) -> None:
        self.sides, self.lone = sides, lone
        source, target = sides
        self.is_english = language_of(source.doc) == "en"
        self._step = lru_cache(4 * _MOST_STEPS)(self._describe)  # each is in many runs
        self.probs: list[dict[Any, dict[Any, float]]] = [defaultdict(dict), defaultdict(dict)]
        for (i, j), prob in zip(cells.places, cells.prob.tolist(), strict=True):
            a, b = source.of_token(i), target.of_token(j)
            self.probs[0][a][b] = self.probs[1][b][a] = prob

    def is_lone(self, step: Piece) -> bool:
        return any(start < end and start in self.lone[n] for n, (start, end) in enumerate(step[:2]))

    def words(self, side: int, span: Range) -> list:
        return self.sides[side].annotations[slice(*span)]

    def __call__(self, steps: Steps) -> Iterator[StepRun]:
        """Yield each run of steps that could be one revision."""
        for first in (i for i, step in enumerate(steps) if not step.same):
            for end in range(first + 1, min(first + _MOST_STEPS, len(steps)) + 1):
                step = steps[end - 1]
                if end > first + 1 and (self.is_lone(step) or self.is_lone(steps[first])):
                    break
                if not step.same:
                    yield StepRun(first, end, self._features(steps, first, end))
                elif not 0 < size(step.source) == size(step.target) <= _MOST_KEPT:
                    break

    def _describe(self, step: Piece | None) -> Features:
        if step is None:
            return {"edge": 1}
        sizes = size(step.source), size(step.target)
        op = "keep" if step.same else "replace" if all(sizes) else "one side"
        features = {op: 1, f"{op} size": log1p(min(max(sizes), _MOST_WORDS))}
        words = self.words(0, step.source)[:_MOST_WORDS] + self.words(1, step.target)[:_MOST_WORDS]
        features[f"{op} marks"] = all(word.kind == PUNCTUATION for word in words)
        features[f"{op} small words"] = all(word.kind != CONTENT for word in words)
        if op == "replace":
            features["case"] = self.sides[0].lower(step.source) == self.sides[1].lower(step.target)
            features["inflection"] = words[0].lemma == words[-1].lemma
            features["same tag"] = words[0].pos == words[-1].pos
            ends = (Word(w.lemma, w.lemma) for w in (words[0], words[-1]))
            features["cosine"] = likeness(*ends).get("cosine", 0) if self.is_english else 0
        return features

    def _features(self, steps: Steps, first: int, end: int) -> Features:
        run_steps, whole = steps[first:end], joined(steps[first:end])
        totals: Counter[str] = Counter()
        for step in run_steps:
            totals.update(self._step(step))
        features = {name: log1p(value) for name, value in totals.items()}
        features |= {f"steps {min(len(run_steps), 5)}": 1, "steps": log1p(len(run_steps))}
        places = {"first": first, "last": end - 1, "before": first - 1, "after": end}
        for name, i in places.items():
            features |= prefixed(name, self._step(steps[i] if 0 <= i < len(steps) else None))
        for name, near, far in (("before", first - 1, first - 2), ("after", end, end + 1)):
            if 0 <= far < len(steps) and steps[near].same:
                features[f"more {name}"] = 1 / max(size(steps[near].source), 1)
        sides = [self.words(side, whole.side(side)) for side in (0, 1)]
        sizes = sorted(map(len, sides))
        features |= {"shorter": log1p(sizes[0]), "longer": log1p(sizes[1]) / 2}
        features |= {"ratio": sizes[0] / sizes[1], "both": sizes[0] > 0, "one": sizes[1] == 1}
        for words in filter(None, sides):
            features |= {f"opens {words[0].pos}": 1, f"closes {words[-1].pos}": 1}
        if all(sides):
            for name, index in (("opens", 0), ("closes", -1)):
                features[f"{name} alike"] = sides[0][index].pos == sides[1][index].pos
                features[f"{name} of a kind"] = sides[0][index].kind == sides[1][index].kind
            says = [any(word.kind == CONTENT for word in words) for words in sides]
            marks = [all(word.kind == PUNCTUATION for word in words) for words in sides]
            features |= self._linking(run_steps, whole)
            features |= {f"sides that say {sum(says)}": 1, f"sides of marks {sum(marks)}": 1}
        return features

    def _linking(self, steps: Steps, whole: Piece) -> Features:
        """How likely the changed words are to have a partner within the run, links or not."""
        best = []
        for side in (0, 1):
            others = range(*whole.side(1 - side))
            changed = (i for s in steps if not s.same for i in range(*s.side(side))[:_MOST_STEPS])
            cells = (self.probs[side].get(i, {}).items() for i in changed)
            within = ([prob for j, prob in of_word if j in others] for of_word in cells)
            best.append([max(probs, default=0) ** 0.5 for probs in within] or [0])
        means = sorted(sum(word_cells) / len(word_cells) for word_cells in best)
        return {
            "best link": max(best[0]),
            "less linked": means[0],
            "more linked": means[1],
            "linked at the start": min(word_cells[0] for word_cells in best),
            "linked at the end": min(word_cells[-1] for word_cells in best),
        }
