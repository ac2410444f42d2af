"""Link a value through the nearest word that is unique in both texts.

In "Ann has 5 and Ben has 7", the 5 belongs with the value after the other text's "Ann has",
wherever that text has a 5. The links apply this to words, and the verdict to terms.
"""

from collections.abc import Callable, Iterable, Sequence

from .cells import Link

SEPARATORS = frozenset({"and", "or", "but", ",", ";", "."})


def path_to_value(
    forms: Sequence[str],
    value: int,
    reach: int,
    is_anchor: Callable[[int], bool],
    partners: Callable[[int], Iterable[int]],
    may_replace: Callable[[int, int], bool],
) -> list[Link]:
    """Walk both texts in step from an anchor in the value's clause. Return no links if they part.

    `forms` are those of the value's text. The first link is the anchor's, and the last the value's.
    """
    for step in (-1, 1):
        for anchor in range(value + step, value + step * reach, step):
            if not 0 <= anchor < len(forms) or forms[anchor] in SEPARATORS:
                break
            if is_anchor(anchor):
                for partner in partners(anchor):
                    path = [(i, i + partner - anchor) for i in range(anchor, value - step, -step)]
                    if all(may_replace(*link) for link in path[1:]):
                        return path
                break
    return []
