"""Run a function on a stream in worker processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import Any, TypeVar

from spacy.tokens.underscore import Underscore

from ..errors import AlignError

T = TypeVar("T")
R = TypeVar("R")

_function: Callable[[Any], Any]


def _start(function: Callable[[Any], Any], extensions: Any) -> None:
    global _function
    _function = function
    gc.freeze()  # a collection would copy every page that a forked worker shares with its parent
    Underscore.load_state(extensions)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    # One thread each: the workers already fill the cores.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _end_with_parent(first_parent: int) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    while not wait([parent.sentinel], timeout=0.2) and os.getppid() == first_parent:
        pass
    os._exit(1)


def _work(item: Any) -> Any:
    return _function(item)


def workers_for(count: int) -> int:
    """-1 stands for every core."""
    return count if count > 0 else os.cpu_count() or 1


def in_processes(function: Callable[[T], R], items: Iterable[T], count: int) -> Iterator[R]:
    """Like `map`. The function goes to each worker once, and two items a worker are under way."""
    if count == 1:
        yield from map(function, items)
        return
    count = workers_for(count)
    pool = ProcessPoolExecutor(
        count, initializer=_start, initargs=(function, Underscore.get_state())
    )
    waiting: deque[Future[R]] = deque()
    stream = iter(items)
    try:
        while True:
            try:
                item = next(stream)
            except StopIteration:
                break
            except Exception:  # the items before a bad one still get their results
                yield from (future.result() for future in waiting)
                raise
            waiting.append(pool.submit(_work, item))
            if len(waiting) >= 2 * count:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise AlignError(
            "A worker process died. If memory ran out, use fewer processes. A script that starts "
            'processes on Windows or macOS needs `if __name__ == "__main__":` around its work.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
