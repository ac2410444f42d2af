"""Group links into pairs of token ranges."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...aligners.cells import Link, Range

_WIDEST_GAP = 2  # unlinked tokens that a phrase takes in


def components(links: Sequence[Link]) -> Iterable[list[Link]]:
    """Group the links that share an end, directly or through others."""
    parents: dict[int, int] = {}

    def root(token: int) -> int:
        while (parent := parents.setdefault(token, token)) != token:
            parents[token] = parents[parent]
            token = parent
        return token

    for i, j in links:
        parents[root(~j)] = root(i)
    by_root = defaultdict(list)
    for link in links:
        by_root[root(link[0])].append(link)
    return by_root.values()


def _runs(tokens: Iterable[int], linked: set[int]) -> dict[int, Range]:
    """Return the run that each token is in.

    A run ends at a wide gap, and at another phrase's token.
    """
    runs: list[list[int]] = []
    for index in sorted(set(tokens)):
        gap = range(runs[-1][-1] + 1, index) if runs else None
        if gap is None or len(gap) > _WIDEST_GAP or not linked.isdisjoint(gap):
            runs.append([])
        runs[-1].append(index)
    return {i: (run[0], run[-1] + 1) for run in runs for i in run}


def find_phrases(links: Sequence[Link]) -> list[tuple[Range, Range]]:
    """Group links into pairs of ranges.

    Every link lies in one pair. A discontinuous phrase gives a pair for each of its parts.
    """
    sources, targets = {i for i, _ in links}, {j for _, j in links}
    phrases: set[tuple[Range, Range]] = set()
    for members in components(links):
        in_source = _runs((i for i, _ in members), sources)
        in_target = _runs((j for _, j in members), targets)
        phrases.update((in_source[i], in_target[j]) for i, j in members)
    return sorted(phrases)
