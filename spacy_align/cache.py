"""Caches of bounded size."""

from typing import TypeVar

WORDS_CACHED = 20_000  # in each cache by word; rarer words hardly recur

K = TypeVar("K")
V = TypeVar("V")


class BoundedCache(dict[K, V]):
    """For values that `functools.lru_cache` cannot compute from their keys.

    It empties itself when full. Read it with `get`, since another thread may have emptied it.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit

    def put(self, key: K, value: V) -> V:
        if len(self) >= self.limit:
            self.clear()
        self[key] = value
        return value
