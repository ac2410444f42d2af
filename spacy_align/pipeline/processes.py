"""Run a function on a stream, in a `ProcessPoolExecutor`.

joblib's `Parallel` would send the pipeline along with every batch.
"""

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
_between_items = threading.Lock()  # a worker that ended while it sent a result would hang the pool


def _start(function: Callable[[Any], Any], extensions: Any, stop: Any) -> None:
    from threadpoolctl import threadpool_limits

    global _function
    _function = function
    _between_items.acquire()
    gc.freeze()  # a collection would copy every page that a forked worker shares with its parent
    Underscore.load_state(extensions)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, args=(os.getppid(), stop), daemon=True).start()
    threadpool_limits(1)  # the workers already fill the cores


def _end_with_parent(first_parent: int, stop: Any) -> None:
    """End at once if the parent dies, or sends on `stop`."""
    parent: Any = multiprocessing.parent_process()
    while not wait([parent.sentinel], timeout=0.2) and os.getppid() == first_parent:
        if stop.poll() and _between_items.acquire(blocking=False):
            break
    os._exit(1)


def _work(item: Any) -> Any:
    _between_items.release()
    try:
        return _function(item)
    finally:
        _between_items.acquire()


def workers_for(count: int) -> int:
    """Return the number of workers. -1 stands for every core that this process may use."""
    if count > 0:
        return count
    from joblib import cpu_count

    return cpu_count()


def in_processes(function: Callable[[T], R], items: Iterable[T], count: int) -> Iterator[R]:
    """Map a function over a stream, in order, in `count` processes.

    The function goes to each worker once, and two items for each worker are under way.
    """
    if count == 1:
        yield from map(function, items)
        return
    count, (stop, say_stop) = workers_for(count), multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, None, _start, (function, Underscore.get_state(), stop))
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
                yield waiting[0].result()
                waiting.popleft()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise AlignError(
            "A worker process died. If memory ran out, use fewer processes. A script that starts "
            'processes on Windows or macOS needs `if __name__ == "__main__":` around its work.'
        ) from None
    finally:
        if not all(future.done() for future in waiting):
            say_stop.send(None)
        pool.shutdown(cancel_futures=True)
