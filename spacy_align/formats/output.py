"""Output files that are either complete or not there."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from ..errors import AlignError


def check_output(path: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that cannot be written or is also an input, before any work is done."""
    if path is None or str(path) == "-":
        return
    if path.is_dir():
        raise AlignError(f"{path}: is a folder. Name a file to write.")
    if not path.resolve().parent.is_dir():
        raise AlignError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    for other in inputs:
        if other is not None and path.is_file() and _is_same(path, other):
            raise AlignError(
                f"{path}: is also an input, and would be overwritten. Choose another name."
            )


def _is_same(path: Path, other: Path) -> bool:
    try:
        other_status = os.fstat(sys.stdin.fileno()) if str(other) == "-" else other.stat()
    except (OSError, ValueError):
        return False
    return os.path.samestat(path.stat(), other_status)


def cannot_write(path: object, error: OSError) -> AlignError:
    is_full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
    fix = "Make room, or choose another place." if is_full else "Choose another place."
    return AlignError(f"{path}: cannot be written ({error.strerror}). {fix}")


def beside(path: Path, ending: str) -> Path:
    """A hidden file that belongs to an output."""
    return path.with_name(f".{path.name[:200]}.{ending}")


@contextmanager
def locked(path: Path, output: Path) -> Iterator[None]:
    """Hold the lock file `path`, so that no other job writes `output` meanwhile."""
    try:
        # The workers of a job that was just killed take a moment to end.
        held = FileLock(path, timeout=0.5).acquire()
    except Timeout:
        raise AlignError(
            f"{output}: another job is writing it. Wait for that one, or stop it."
        ) from None
    except OSError as error:
        raise cannot_write(output, error) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release
                path.unlink()


def is_replaceable(path: Path | None) -> bool:
    """Standard output, a pipe and a device are not."""
    return path is not None and str(path) != "-" and (path.is_file() or not path.exists())


@contextmanager
def writing(path: Path | None, keep: Callable[[], bool] | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block succeeds; None or `-` is stdout.

    With `keep`, the file starts as an earlier run left it, and outlasts a failure if `keep()`.
    """
    is_stdout = path is None or str(path) == "-"
    try:
        if path is None or not is_replaceable(path):
            with nullcontext(sys.stdout.buffer) if is_stdout else open(str(path), "wb") as stream:
                yield stream
                stream.flush()
            return
        path = path.resolve()
        partial = beside(path, "partial")
        with locked(beside(path, "lock"), path):
            try:
                with partial.open("ab" if keep else "wb") as stream:
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
                if path.exists():
                    shutil.copymode(path, partial)
                partial.replace(path)
            finally:
                if not (keep and keep()):
                    partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write("standard output" if is_stdout else path, error) from None
