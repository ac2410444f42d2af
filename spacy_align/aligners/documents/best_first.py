"""Link sentences one to one, best first, and then add the pieces of splits and merges.

The thresholds were set on documents built from training pairs: `benchmarks/documents.py --dev`.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np

from ...text.shared_runs import equal_runs, links_in
from ..cells import Link
from .passages import PairingWeights, by_words
from .segments import Segments
from .shortlist import candidates

_MATCH = 0.3  # the share of two sentences' weight that must have a match in the other
_IN_ORDER = 0.1  # counts for a pair whose neighbours before, or after, are linked
_PIECE = 0.13  # the share of a further sentence that must match what its partner has left over
_FAR_PIECE = 0.35  # the same, where it is not next to the rest
_CROSSING = 0.7  # the weight that must match across two linked pairs for them to become one
_FAR_CROSSING = 1.5  # the same, where they are not neighbours, as after a missed sentence break
_LEAST_FAR = 1.4  # the weight that any far piece must match
_MOST_WORDS = 240  # a side, in one group
_LOOSE = 0.5  # the mean share of linked sentences, below which one text retells the other
_MOSTLY = 0.75  # unless this share of the sentences has found a partner as it is
_PASSAGE = 12  # sentences of a retelling that are paired together, or up to four times as many
_NEXT = 4  # sentences; two anchors that are closer on both sides are in order, and allow a cut
_LOPSIDED = 6  # times as many sentences on one side, beyond which the order says nothing


def match_segments(source: Segments, target: Segments, weights: PairingWeights) -> list[list[Link]]:
    """Link the segments of two texts, in groups. No segment is in two groups."""
    matcher, texts = _Matcher(source, target), (source, target)
    pairs = candidates(source, target)
    matcher.link_equals()
    matcher.link_one_to_one(pairs)
    shares, one_to_one = list(map(matcher.share, matcher.links)), sorted(matcher.links)
    for _ in range(3):  # a piece that is added brings its own neighbours within reach
        matcher.add_pieces(pairs)
    if shares and np.mean(shares) < _LOOSE and len(shares) < _MOSTLY * max(map(len, texts)):
        links, matcher = matcher.links, _Matcher(source, target)
        for link in filter(matcher.fits, _retold(texts, links, one_to_one, weights)):
            matcher.add(link)
    return sorted({id(group): sorted(group) for group in matcher.groups[0].values()}.values())


def _retold(
    texts: Sequence[Segments], links: set[Link], anchors: Sequence[Link], weights: PairingWeights
) -> Iterator[Link]:
    """Pair the sentences of a retelling passage by passage.

    A free retelling shares few words, so there the order has to say more.
    """
    (source, target), (n, m) = texts, map(len, texts)
    cuts = [(0, 0)]
    for (s, t), (after, following) in pairwise(anchors):
        is_in_order = 0 < following - t < _NEXT and after - s < _NEXT
        if is_in_order and min(s - cuts[-1][0], t - cuts[-1][1], n - s, m - t) >= _PASSAGE:
            cuts.append((s + 1, t + 1))
    rest = set(links)
    for (a, c), (b, d) in pairwise([*cuts, (n, m)]):
        fewer, more = sorted((b - a, d - c))
        if fewer > 1 and more <= min(_LOPSIDED * fewer, 4 * _PASSAGE):
            rows, columns = range(a, b), range(c, d)
            rest.difference_update(product(rows, columns))
            paired = by_words(source, target, rows, columns).pairs(weights)
            yield from ((a + s, c + t) for s, t in paired)
    yield from sorted(rest)


class _Matcher:
    def __init__(self, source: Segments, target: Segments) -> None:
        self.texts = source, target
        self.links: set[Link] = set()
        self.groups: tuple[dict[int, list[Link]], ...] = {}, {}  # of each side's linked segments
        self.left_over = [np.ones(len(text.weights)) for text in self.texts]  # of each word
        self.share = cache(self._share)

    def _exists(self, link: Link) -> bool:
        return all(0 <= segment < len(text) for segment, text in zip(link, self.texts, strict=True))

    def _matched(self, link: Link) -> list[np.ndarray]:
        """How much of each word of the two segments matches what the other has left over."""
        source, target = self.texts
        lesser = np.minimum(self._left(0, link[0])[:, None], self._left(1, link[1]))
        matches = source.matches(link[0], target, link[1]) * lesser
        # A word is used once, however often the other side says it.
        rows, columns = matches.sum(axis=1, keepdims=True), matches.sum(axis=0, keepdims=True)
        best = matches.max(axis=1), matches.max(axis=0)
        in_source = 2 * (matches * best[1] / np.maximum(columns, 1e-9)).sum(axis=1)
        in_target = 2 * (matches * best[0][:, None] / np.maximum(rows, 1e-9)).sum(axis=0)
        return [np.minimum(best[0], in_source), np.minimum(best[1], in_target)]

    def _left(self, side: int, segment: int) -> np.ndarray:
        return self.left_over[side][self.texts[side].words(segment)]

    def _weight(self, link: Link, amounts: Iterable[np.ndarray]) -> float:
        """Weigh some amount of each word of the two segments, and return the lesser total."""
        sides = zip(amounts, self.texts, link, strict=True)
        return min(float(amount @ text.weights[text.words(i)]) for amount, text, i in sides)

    def _share(self, link: Link) -> float:
        totals = self.texts[0].totals[link[0]] + self.texts[1].totals[link[1]]
        return 2 * self._weight(link, self._matched(link)) / totals

    def add(self, link: Link) -> None:
        for side, matched in enumerate(self._matched(link)):
            self._left(side, link[side])[:] -= matched
        self.links.add(link)
        group = self._group_with(link)
        for member in group:
            self.groups[0][member[0]] = self.groups[1][member[1]] = group

    def _group_with(self, link: Link) -> list[Link]:
        return sorted({link, *self.groups[0].get(link[0], ()), *self.groups[1].get(link[1], ())})

    def _is_free(self, link: Link) -> bool:
        is_taken = link[0] in self.groups[0] or link[1] in self.groups[1]
        return self._exists(link) and not is_taken

    def link_equals(self) -> None:
        """Link equal segments in order, which alone tells apart the lines of a repetitive text."""
        for run in equal_runs(*(text.keys() for text in self.texts)):
            links = links_in([run])
            if len(links) > 1:
                for link in links:
                    self.share(link)
                    self.add(link)

    def link_one_to_one(self, pairs: set[Link]) -> None:
        n, m = map(len, self.texts)
        ends = {(-1, -1), (n, m)}

        def entry(link: Link) -> tuple[float, float, Link]:
            s, t = link
            neighbours = sum(n in self.links or n in ends for n in ((s - 1, t - 1), (s + 1, t + 1)))
            return -round(self.share(link) + _IN_ORDER * neighbours, 6), abs(s / n - t / m), link

        heap = sorted(map(entry, pairs | {(n - 1, m - 1)}))
        while heap and -heap[0][0] >= _MATCH:
            s, t = link = heapq.heappop(heap)[2]
            if self._is_free(link):
                self.add(link)
                steps = [(1, 1), (1, 2), (2, 1), (2, 2)]
                for near in ((s + i * way, t + j * way) for i, j in steps for way in (-1, 1)):
                    if self._is_free(near):
                        heapq.heappush(heap, entry(near))

    def add_pieces(self, pairs: set[Link]) -> None:
        steps = (-1, 0), (1, 0), (0, -1), (0, 1)
        near = {(s + i, t + j) for s, t in self.links for i, j in steps}
        margins = {
            link: self._margin(link, link in near)
            for link in (near | pairs) - self.links
            if self._exists(link) and not self._is_free(link)
        }
        for link in sorted(margins, key=lambda link: (-margins[link], link)):
            if margins[link] > 0 and self._margin(link, link in near) > 0 and self.fits(link):
                self.add(link)

    def _margin(self, link: Link, is_near: bool) -> float:
        """Return by how much the matching weight passes what a link needs."""
        free = [self.texts[n].totals[link[n]] for n in (0, 1) if link[n] not in self.groups[n]]
        needed = _CROSSING if is_near else _FAR_CROSSING
        if free:
            piece = _PIECE * free[0] if is_near else max(_FAR_PIECE * free[0], _LEAST_FAR)
            needed = min(piece, 2 * needed)
        most = self._weight(link, map(self._left, (0, 1), link))
        return self._weight(link, self._matched(link)) - needed if most > needed else -1.0

    def fits(self, link: Link) -> bool:
        sides = zip(self.texts, zip(*self._group_with(link), strict=True), strict=True)
        ranges = (map(text.ranges.__getitem__, set(members)) for text, members in sides)
        return all(sum(end - start for start, end in side) <= _MOST_WORDS for side in ranges)
