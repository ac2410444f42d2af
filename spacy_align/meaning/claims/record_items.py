"""The named items of records, so that one item's value is no evidence for a claim about another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from .records import Field
from .retrieval import key_and_weight, search_words


def _keys(text: str) -> frozenset[str]:
    return frozenset(key_and_weight(word)[0] for word in search_words(text))


class Items:
    """For each sentence of the sources, its item and that item's list. Whole records are a list."""

    def __init__(self, fields: Sequence[tuple[int, Field | None]]) -> None:
        owners = [
            ((source, field.among) if field.among else "records", field.owner)
            if field
            else ("", "")
            for source, field in fields
        ]
        items = {owner: i for i, owner in enumerate(dict.fromkeys(owners))}
        sizes = Counter(among for among, name in items if name)
        lists = {among: i for i, among in enumerate(sizes) if sizes[among] > 1}
        self._items = np.array([items[owner] for owner in owners], int)
        self._lists = np.array(
            [lists.get(among, -1) if name else -1 for among, name in owners], int
        )
        self._by_key = defaultdict(list)
        for (among, name), item in items.items():
            if among in lists and (keys := _keys(name)):
                self._by_key[max(keys)].append((keys, lists[among], item))

    def has_rivals(self, sentence: int) -> bool:
        return bool(self._lists[sentence] >= 0)

    def open_to(self, claim: str) -> Callable[[np.ndarray], np.ndarray]:
        """Return a filter of sentences. Of a list whose items a claim names, only those pass."""
        words = _keys(claim)
        named = [
            item[1:] for key in words for item in self._by_key.get(key, ()) if item[0] <= words
        ]
        lists, items = np.array(named, int).reshape(-1, 2).T
        return lambda rows: ~np.isin(self._lists[rows], lists) | np.isin(self._items[rows], items)
