"""Bootstrap intervals, and the significance test of the papers."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 1000


def interval(statistic: Callable[..., float], sets: Sequence[np.ndarray]) -> list[float]:
    """Return the 95% percentile interval of `statistic(*sets)`, resampling the rows of each set."""
    from scipy.stats import bootstrap

    def of_rows(*chosen: np.ndarray) -> float:
        return statistic(*(rows[indices] for rows, indices in zip(sets, chosen, strict=True)))

    indices = [np.arange(max(len(rows), 2)) % len(rows) for rows in sets]  # SciPy needs two
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a statistic that is the same in every resample
        resampled = bootstrap(
            indices, of_rows, n_resamples=RESAMPLES, batch=50, method="percentile", rng=0
        )
    return list(map(float, resampled.confidence_interval))


def wilcoxon_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the p of a two-sided signed-rank test, with Pratt's treatment of ties at zero."""
    from scipy.stats import wilcoxon

    differences = (np.asarray(first, float) - second).round(12)
    return float(wilcoxon(differences, zero_method="pratt").pvalue) if differences.any() else 1.0
