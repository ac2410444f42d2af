"""Whether probabilities mean what they say."""

from collections.abc import Sequence, Set

import numpy as np

from spacy_align.aligners.cells import Link
from spacy_align.pipeline.results.alignment import Alignment

_LEAST = 0.05


def reliability(results: Sequence[Alignment], gold: Sequence[Set[Link]]) -> np.ndarray:
    """For each tenth that has cells above 0.05: mean probability, share of sure links, count."""
    cells = [
        (prob, link in sure)
        for result, sure in zip(results, gold, strict=True)
        for stored in [result.cells]
        for prob, link in zip(
            stored.prob.tolist(),
            zip(stored.source.tolist(), stored.target.tolist(), strict=True),
            strict=True,
        )
        if prob > _LEAST
    ]
    probs, linked = np.array(cells, float).reshape(-1, 2).T
    tenths = np.minimum((10 * probs).astype(int), 9)
    return np.array(
        [
            (probs[tenths == t].mean(), linked[tenths == t].mean(), (tenths == t).sum())
            for t in np.unique(tenths)
        ]
    ).reshape(-1, 3)


def calibration_error(bins: np.ndarray) -> float:
    """The gap between probability and share, averaged over cells."""
    return float(abs(bins[:, 0] - bins[:, 1]) @ bins[:, 2] / max(bins[:, 2].sum(), 1))
