"""What a model says about two texts."""

from collections.abc import Sequence
from typing import NamedTuple

from ..aligners.documents import Range
from ..links import Cells
from ..sentence import Sentence

Pair = tuple[Sentence, Sentence]


class Prediction(NamedTuple):
    """Positions count words."""

    cells: Cells
    similarity: float
    is_paraphrase: bool
    sentences: Sequence[tuple[Range, Range]] | None = None  # None: aligned whole

    def mirrored(self) -> "Prediction":
        sentences = self.sentences and sorted((theirs, ours) for ours, theirs in self.sentences)
        return Prediction(self.cells.mirrored(), self.similarity, self.is_paraphrase, sentences)
