"""Count which different words the training pairs link.

A network must not learn from counts that hold its own training pair's links, or it trusts them too
much. So each pair is described by the counts of the other folds.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..text.english import Lexicon, Words
from ..text.english.link_counts import LinkCounts, phrase_keys
from .cells import SURE
from .protocol import Gold

FOLDS = 10
# What a gold link counts for, by how sure it is
_POSSIBLE, _DENSE = 0.4, 0.7
_LEAST, _LEAST_OF_PHRASE = 0.3, 1.0  # links, for a key to be kept
_MOST = 60_000  # for a count to fit in 16 bits


def folds_of(gold: Sequence[Gold]) -> list[int]:
    """Give each pair a fold. Pairs that share a sentence, in any case, share their fold."""
    from scipy.cluster.hierarchy import DisjointSet

    texts = [(" ".join(pair.source.forms), " ".join(pair.target.forms)) for pair in gold]
    groups: Any = DisjointSet(text for both in texts for text in both)
    for both in texts:
        groups.merge(*both)
    return [zlib.crc32(groups[source].encode()) % FOLDS for source, _ in texts]


def _chances(pair: Gold, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Return the five keys and the link of each two words that are not linked with their like."""
    source, target = (Words([s.forms], [s.lemmas], lexicon.tables)["key"][0] for s in pair[:2])
    links, weights = pair.links, np.zeros((len(source), len(target)), np.float32)
    sure = _DENSE if pair.convention == "dense" else 1
    by_gold = np.where(links.kind == SURE, sure, _POSSIBLE)
    weights[links.source, links.target] = links.prob if pair.is_predicted else by_gold
    is_alike = source[:, None] == target
    is_taken = is_alike & (weights > _POSSIBLE)
    is_open = ~is_taken.any(axis=1)[:, None] & ~is_taken.any(axis=0) | (weights > _LEAST)
    rows, columns = np.nonzero(is_open & ~is_alike)
    phrases = phrase_keys(source[None], target[None], (0, rows), (0, columns))
    return np.vstack([source[rows] + target[columns], phrases]), weights[rows, columns]


def count_links(
    gold: Sequence[Gold], folds: Sequence[int], lexicon: Lexicon, known: LinkCounts
) -> Iterator[LinkCounts]:
    """Yield the counts without each fold in turn, and then all of them. Each holds the `known`."""
    # A lower-cased copy is no further evidence.
    once = {
        (tuple(pair.source.forms), tuple(pair.target.forms), pair.is_predicted): (pair, fold)
        for pair, fold in zip(gold, folds, strict=True)
    }
    by_pair = [_chances(pair, lexicon) for pair, _ in once.values()]
    keys, links = (np.hstack(column) for column in zip(*by_pair, strict=True))
    owners = np.repeat([fold for _, fold in once.values()], [len(cells) for _, cells in by_pair])
    distinct, places = np.unique(np.append(keys, known.keys), return_inverse=True)
    least = np.full(len(distinct), _LEAST)
    least[places[len(links) : keys.size]] = _LEAST_OF_PHRASE
    for left_out in range(FOLDS + 1):
        is_counted = owners != left_out
        amounts = np.hstack([np.tile([links * is_counted, is_counted], len(keys)), known.counts])
        counts = np.array([np.bincount(places, row, len(distinct)) for row in amounts])
        is_kept = counts[0] >= least
        yield LinkCounts(distinct[is_kept], counts[:, is_kept].clip(0, _MOST).astype(np.float16))
