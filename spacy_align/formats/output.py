"""Output files that are either complete or not there."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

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
        theirs = os.fstat(sys.stdin.fileno()) if str(other) == "-" else other.stat()
    except (OSError, ValueError):
        return False
    return os.path.samestat(path.stat(), theirs)


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block succeeds; None or `-` is stdout."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise AlignError(
            f"{path}: cannot be written ({error.strerror}). Choose another place."
        ) from None
    finally:
        partial.unlink(missing_ok=True)
