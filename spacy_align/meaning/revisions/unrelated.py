"""The sentences that have no counterpart, although chance links a few of their words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from ...aligners.cells import Link
from ...text.layout import all_sentence_spans
from ...text.sentence import CONTENT
from .visible_tokens import Units

_FEWEST = 3  # content words; a shorter sentence is revised like a phrase
_SOME = 0.3  # the share of a sentence's content words that must have a link
_MOST = 0.6  # or the share of another sentence that it must hold
_REWORDED = 0.6  # the weight of a link between different words, which is more often chance
_LEAST_HELD = 1.5  # so that one word alone holds no sentence


def _sentences(side: Units) -> list[int]:
    """Return the number of each unit's sentence."""
    starts = [start for start, _ in all_sentence_spans(side.text)]
    return [bisect_right(starts, offset) for offset in side.offsets]


def without_chance(sides: Sequence[Units], links: list[Link]) -> tuple[list[Link], list[set[int]]]:
    """Return the links between related sentences, and each side's units in the other sentences."""
    numbers = list(map(_sentences, sides))
    kinds = ([word.kind == CONTENT for word in side.annotations] for side in sides)
    sizes = list(map(Counter, map(compress, numbers, kinds)))
    shared: dict[Link, float] = Counter()  # type: ignore[assignment]
    for i, j in dict(links).items():
        a, b = sides[0].annotations[i], sides[1].annotations[j]
        if a.kind == CONTENT:
            shared[numbers[0][i], numbers[1][j]] += 1 if a.lemma == b.lemma else _REWORDED
    linked: list[dict[int, float]] = [Counter(), Counter()]  # type: ignore[list-item]
    for pair, weight in shared.items():
        is_held = weight >= max(_MOST * min(sizes[0][pair[0]], sizes[1][pair[1]]), _LEAST_HELD)
        for side_numbers, size, number in zip(linked, sizes, pair, strict=True):
            side_numbers[number] += size[number] if is_held else weight
    lone = [
        {n for n, size in sizes[side].items() if size >= _FEWEST and held[n] < _SOME * size}
        for side, held in enumerate(linked)
    ]

    def is_sound(i: int, j: int) -> bool:
        s, t = numbers[0][i], numbers[1][j]
        is_small = max(sizes[0][s], sizes[1][t]) < _FEWEST or not (sizes[0][s] and sizes[1][t])
        return s not in lone[0] and t not in lone[1] and (is_small or (s, t) in shared)

    sound = [link for link in links if is_sound(*link)]
    related = [{numbers[side][link[side]] for link in sound} for side in (0, 1)]
    return sound, [
        {i for i, n in enumerate(side_numbers) if n not in held and size[n] >= _FEWEST}
        for side_numbers, held, size in zip(numbers, related, sizes, strict=True)
    ]
