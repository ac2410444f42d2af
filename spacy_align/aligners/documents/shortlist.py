"""The few pairs of sentences that are worth comparing, found in time linear in the texts."""

import numpy as np

from .segments import Segments

_PER_SEGMENT = 4
_MOST_HOLDERS = 20  # on one side; a term in more sentences than this points to none of them
_RUN_WEIGHT = 0.05  # is added to a run's, since even common words in a row say something
_PRIME, _WHOLE_PRIME = 1_000_003, 31  # for hashing


def _terms(text: Segments) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hash, a weight and a segment for each run of one, two or four words, and each segment."""
    segments = np.repeat(np.arange(len(text)), [end - start for start, end in text.ranges])
    stems, weights, segments = (a[text.is_word] for a in (text.stems, text.weights, segments))
    hashes = stems.astype(np.uint64)
    terms = [(hashes, weights, segments)]
    for step in (1, 2):
        hashes = hashes[:-step] * np.uint64(_PRIME**step) + hashes[step:]
        weights = np.minimum(weights[:-step], weights[step:]) / 2 + _RUN_WEIGHT
        within = segments[: len(hashes)] == segments[len(segments) - len(hashes) :]
        terms.append((hashes[within], weights[within], segments[: len(hashes)][within]))
    whole = np.add.reduceat(text.stems.astype(np.uint64), [start for start, _ in text.ranges])
    terms.append((whole * np.uint64(_WHOLE_PRIME), text.totals, np.arange(len(text))))
    hashes, weights, segments = map(np.concatenate, zip(*terms, strict=True))
    return hashes, weights, segments


def candidates(source: Segments, target: Segments) -> set[tuple[int, int]]:
    """Each sentence's best partners by shared terms, and the one at the same relative place."""
    from scipy.sparse import csr_array

    terms = _terms(source), _terms(target)
    known, columns = np.unique(np.concatenate([terms[0][0], terms[1][0]]), return_inverse=True)
    matrices = []
    by_text = np.split(columns, [len(terms[0][0])])
    for text, (_, weights, rows), per_text in zip((source, target), terms, by_text, strict=True):
        _, once = np.unique(rows * len(known) + per_text, return_index=True)
        holders = np.bincount(per_text[once], minlength=len(known))[per_text[once]]
        kept, holders = once[holders <= _MOST_HOLDERS], holders[holders <= _MOST_HOLDERS]
        values = np.sqrt(weights[kept] / np.sqrt(text.totals[rows[kept]] * holders))
        matrices.append(csr_array((values, (rows[kept], per_text[kept])), (len(text), len(known))))
    shared = (matrices[0] @ matrices[1].T).tocoo()
    shortlist = {(s, s * len(target) // len(source)) for s in range(len(source))}
    shortlist |= {(t * len(source) // len(target), t) for t in range(len(target))}
    distance = abs(shared.row / len(source) - shared.col / len(target))
    for per_text in (shared.row, shared.col):
        order = np.lexsort((distance, -shared.data, per_text))
        ranks = np.arange(len(order)) - np.searchsorted(per_text[order], per_text[order])
        best = order[ranks < _PER_SEGMENT]
        shortlist.update(zip(shared.row[best].tolist(), shared.col[best].tolist(), strict=True))
    return shortlist
