"""The cells of a source x target grid that are worth keeping."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

NEITHER, POSSIBLE, SURE = range(3)

# How freely a corpus links: like Edinburgh++, like MSR, or with possible links counted as sure.
CONVENTIONS = ("balanced", "sparing", "dense")
GLOSSARY = "glossary"  # the origin of the links between two wordings of one concept
ACRONYM = "acronym"  # and of those between an acronym and its words

Link = tuple[int, int]
Range = tuple[int, int]  # start and end


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns of equal length."""

    source: np.ndarray
    target: np.ndarray
    prob: np.ndarray
    kind: np.ndarray  # NEITHER, POSSIBLE or SURE
    origin: np.ndarray  # of strings: the stage or rule that decided

    @classmethod
    def certain(cls, sure: Iterable[Link], possible: Iterable[Link], origin: str) -> "Cells":
        """Make cells of given links. A possible link gets probability 0.5."""
        kinds = {**dict.fromkeys(possible, POSSIBLE), **dict.fromkeys(sure, SURE)}
        links = sorted(kinds)
        source, target = np.array(links, np.intp).reshape(-1, 2).T
        kind = np.array([kinds[link] for link in links], np.int8)
        return cls(source, target, kind / SURE, kind, np.full(len(links), origin, object))

    @classmethod
    def join(cls, parts: Sequence["Cells"]) -> "Cells":
        parts = parts or [cls.certain([], [], "")]
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, which: np.ndarray | slice) -> "Cells":
        return Cells(*(column[which] for column in vars(self).values()))

    def at(self, source: np.ndarray, target: np.ndarray) -> "Cells":
        """Return the same cells at other positions."""
        return Cells(source, target, self.prob, self.kind, self.origin)

    def mirrored(self) -> "Cells":
        swapped = self.at(self.target, self.source)
        return swapped[np.lexsort((swapped.target, swapped.source))]

    def merged(self) -> "Cells":
        """Sort the cells, and keep at each position the strongest kind and best probability."""
        key = self.source.astype(np.int64) << 32 | self.target
        if (key[1:] > key[:-1]).all():
            return self
        order = np.lexsort((-self.prob, -self.kind, key))
        firsts = np.flatnonzero(np.diff(key[order], prepend=-1))
        kept = self[order[firsts]]
        prob = np.maximum.reduceat(self.prob[order], firsts)
        return Cells(kept.source, kept.target, prob, kept.kind, kept.origin)

    @property
    def places(self) -> list[Link]:
        return list(zip(self.source.tolist(), self.target.tolist(), strict=True))

    def links(self, kind: int) -> list[Link]:
        is_chosen = self.kind == kind
        return list(
            zip(self.source[is_chosen].tolist(), self.target[is_chosen].tolist(), strict=True)
        )

    def replaced_by(self, new: "Cells") -> "Cells":
        """Add new cells, and drop the other cells of their words."""
        is_replaced = np.isin(self.source, new.source) | np.isin(self.target, new.target)
        return Cells.join([self[~is_replaced], new]).merged()


def links_between(rows: Sequence[int], columns: Sequence[int]) -> Iterable[Link]:
    """Link two runs of tokens one to one if they are equally long, and else each with each."""
    return zip(rows, columns, strict=True) if len(rows) == len(columns) else product(rows, columns)
