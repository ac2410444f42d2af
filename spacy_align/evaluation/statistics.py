"""Bootstrap intervals, and the significance test of the papers."""

from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 1000


def interval(statistic: Callable[..., float], sets: Sequence[np.ndarray]) -> list[float]:
    """The 95% percentile interval of `statistic(*sets)`, resampling the rows of each set."""
    random = np.random.default_rng(0)
    values = [
        statistic(*(rows[random.integers(len(rows), size=len(rows))] for rows in sets))
        for _ in range(RESAMPLES)
    ]
    return np.percentile(values, [2.5, 97.5]).tolist()


def wilcoxon_p(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Two-sided signed-rank test on per-pair scores, with Pratt's treatment of ties at zero."""
    from scipy.stats import wilcoxon

    differences = (np.asarray(ours, float) - theirs).round(12)
    return float(wilcoxon(differences, zero_method="pratt").pvalue) if differences.any() else 1.0
