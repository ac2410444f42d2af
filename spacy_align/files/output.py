"""Output files that are either complete or not there."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from ..errors import AlignError
from .suffixes import compression_of


def check_output(path: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that cannot be written or is also an input, before any work is done."""
    if path is None or str(path) == "-":
        return
    if path.is_dir():
        raise AlignError(f"{path}: is a folder. Name a file to write.")
    if not path.resolve().parent.is_dir():
        raise AlignError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    # `os.access` alone lets the superuser write any file.
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise AlignError(f"{path}: is read-only. Make it writable, or choose another name.")
    if path.is_file() and any(_is_same(path, other) for other in filter(None, inputs)):
        raise AlignError(f"{path}: is also an input, and would be overwritten. Name another.")


def _is_same(path: Path, other: Path) -> bool:
    try:
        other_status = os.fstat(sys.stdin.fileno()) if str(other) == "-" else other.stat()
    except (OSError, ValueError):
        return False
    return os.path.samestat(path.stat(), other_status)


def cannot_write(path: object, error: OSError) -> AlignError:
    """Turn an error of the system into one that names the place and the fix."""
    is_full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
    fix = "Make room, or choose another place." if is_full else "Choose another place."
    return AlignError(f"{path}: cannot be written ({error.strerror}). {fix}")


def beside(path: Path, ending: str) -> Path:
    """Name a hidden file that belongs to an output."""
    return path.with_name(f".{path.name[:200]}.{ending}")


@contextmanager
def locked(path: Path, output: Path) -> Iterator[None]:
    """Hold the lock file `path`, so that no other job writes `output` meanwhile."""
    try:
        # The workers of a job that was just killed take a moment to end.
        held = FileLock(path, timeout=0.5).acquire()
    except Timeout:
        raise AlignError(f"{output}: another job is writing it. Wait for it, or stop it.") from None
    except OSError as error:
        raise cannot_write(output, error) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release
                path.unlink()


def is_replaceable(path: Path | None) -> bool:
    """Tell whether an output can be replaced. Standard output, a pipe and a device cannot."""
    return path is not None and str(path) != "-" and (path.is_file() or not path.exists())


def has_stopped_work(output: Path) -> bool:
    """Tell whether a stopped run has left results that `--resume` could go on from."""
    partial = beside(output, "partial")
    return beside(output, "progress").exists() and partial.exists() and partial.stat().st_size > 0


def start_anew(output: Path) -> str:
    """Say how to give up a stopped run's work."""
    return f"To start anew, delete {beside(output, 'partial')}."


def _compressing(stream: BinaryIO, path: Path) -> AbstractContextManager[Any]:
    from xopen import xopen

    if compression := compression_of(path):
        return xopen(stream, "wb", format=compression, threads=0)
    return nullcontext(stream)


@contextmanager
def writing(
    path: Path | None, keep: Callable[[], bool] | None = None, resume: bool = False
) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` once the block succeeds; None or `-` is stdout.

    It is compressed if the name says so. With `keep`, it outlasts a failure if `keep()`, and with
    `resume` it starts as such a run left it.
    """
    check_output(path, [])
    is_stdout = path is None or str(path) == "-"
    try:
        if path is None or is_stdout:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif not is_replaceable(path):
            with path.open("wb") as device, _compressing(device, path) as stream:
                yield stream
        else:
            with locked(beside(path.resolve(), "lock"), path):
                yield from _replacing(path.resolve(), keep, resume)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write("standard output" if is_stdout else path, error) from None


def _replacing(path: Path, keep: Callable[[], bool] | None, resume: bool) -> Iterator[BinaryIO]:
    partial, packed = beside(path, "partial"), beside(path, "packed")
    if has_stopped_work(path) and not resume:
        raise AlignError(
            f"{path}: a run that stopped has left work for it. To go on, repeat that command with "
            f"--resume. {start_anew(path)}"
        )
    try:
        with partial.open("ab" if resume else "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if compression_of(path):  # only now, since compressed data cannot be resumed
            with (
                packed.open("wb") as file,
                _compressing(file, path) as compressed,
                partial.open("rb") as plain,
            ):
                shutil.copyfileobj(plain, compressed)
        whole = packed if compression_of(path) else partial
        if path.exists():
            shutil.copymode(path, whole)
        whole.replace(path)
        partial.unlink(missing_ok=True)
    finally:
        packed.unlink(missing_ok=True)
        if not (keep and keep()):
            partial.unlink(missing_ok=True)
