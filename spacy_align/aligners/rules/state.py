"""One pair on its way through the stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...text import Sentence
from ...text.english.lexicon import both
from ..cells import Link
from ..features import Grid
from ..features.dependencies import equivalent_arcs

PARAPHRASE = 0.9  # the similarity of a pair in the paraphrase lexicon
WORD_WEIGHT = 0.9  # of similarity in a pair's score; the rest is for evidence


@dataclass
class PairState:
    """Sequences of two hold the source's value, then the target's."""

    sentences: tuple[Sentence, Sentence]
    is_content: Sequence[list[bool]]
    is_stop: Sequence[list[bool]]
    candidates: dict[Link, float] = field(default_factory=dict)  # their similarity
    # For a pair, the candidates that hang on equivalent relations of its two words
    supporters: dict[Link, set[Link]] = field(default_factory=dict)
    links: dict[Link, int] = field(default_factory=dict)  # the stage that made each
    taken: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    stage: int = 0

    def is_free(self, i: int, j: int, side: int = 0) -> bool:
        return i not in self.taken[side] and j not in self.taken[1 - side]

    def free_candidates(self) -> list[Link]:
        return [link for link in self.candidates if self.is_free(*link)]

    def link(self, i: int, j: int, side: int = 0) -> None:
        """Link two words. With `side=1`, `i` is the target's word."""
        if side:
            i, j = j, i
        self.links.setdefault((i, j), self.stage)
        self.taken[0].add(i)
        self.taken[1].add(j)

    def take_best(
        self, evidence: Mapping[Link, float], then: Callable[[Link], None] | None = None
    ) -> None:
        """Link the best free pair again and again. Ties go to the lowest indices."""

        def rank(link: Link) -> tuple[float, Link]:
            score = WORD_WEIGHT * self.candidates[link] + (1 - WORD_WEIGHT) * evidence[link]
            return -round(score, 6), link

        for link in sorted(evidence, key=rank):
            if self.is_free(*link):
                self.link(*link)
                if then is not None:
                    then(link)


def word_similarity(grid: Grid) -> np.ndarray:
    """Return 1 for equal stems, a lower constant for paraphrases, and else 0."""
    words, source, target = grid.words, grid.source, grid.target
    same_script = source.words["has_digit"][:, :, None] == target.words["has_digit"][:, None, :]
    allowed = both(source.is_stop, target.is_stop)
    allowed |= both(source.is_plain_content, target.is_plain_content)
    allowed &= ~(words.different_numbers & same_script)
    return np.where(words.same_stem, 1, PARAPHRASE * (words.listed & allowed))


def pair_states(grid: Grid) -> list[PairState]:
    """Start one state for each pair of a grid."""
    sides = grid.source, grid.target
    states = []
    for pair, sentences in enumerate(grid.pairs):
        content = [side.is_plain_content[pair].tolist() for side in sides]
        states.append(PairState(sentences, content, [s.is_stop[pair].tolist() for s in sides]))
    similarity = word_similarity(grid)
    for pair, i, j in np.argwhere(similarity).tolist():
        states[pair].candidates[i, j] = similarity.item(pair, i, j)
    in_source, in_target = equivalent_arcs(similarity > 0, grid.source.by_word, grid.target.by_word)
    a, b = grid.source.by_word.arcs, grid.target.by_word.arcs
    words = a.pair[in_source], a.word[in_source], b.word[in_target]
    rows = np.stack([*words, a.neighbour[in_source], b.neighbour[in_target]])
    for pair, i, j, k, m in rows.T.tolist():
        states[pair].supporters.setdefault((i, j), set()).add((k, m))
    return states
