"""Work on a stream in batches of bounded size."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

MAX_BATCH_TOKENS = 20_000


def in_batches(items: Iterable[T], size: int, tokens: Callable[[T], float]) -> Iterator[list[T]]:
    """Yield batches of up to `size` items, and of fewer where they are long.

    If the stream fails, the items before the failure are still given out.
    """
    batch: list[T] = []
    total = 0.0
    try:
        for item in items:
            batch.append(item)
            total += tokens(item)
            if len(batch) >= size or total >= MAX_BATCH_TOKENS:
                full, batch, total = batch, [], 0
                yield full
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def in_shares(
    items: Iterable[T], size: int, tokens: Callable[[T], int], workers: int
) -> Iterator[list[T]]:
    """Yield batches in rounds of one a worker, so that they share the stream's end evenly."""
    for part in in_batches(items, size * workers, lambda item: tokens(item) / workers):
        share = -(-len(part) // workers)
        yield from (part[i : i + share] for i in range(0, len(part), share))


@contextmanager
def pause_gc() -> Iterator[None]:
    """Hold the garbage collector back for our own part of the work on one batch.

    A batch makes many lists that end with it. If the collector sees them it takes them for
    long-lived, and then goes through the whole heap again and again.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
