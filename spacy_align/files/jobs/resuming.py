"""What a job notes on disk, so that `--resume` can go on."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import AlignError, unreadable
from ..output import start_anew, writing
from ..pairs.rows import Layout

FORMAT_VERSION = 1


def identity(inputs: Sequence[Path], signature: str, options: Any, layout: Layout) -> dict:
    """Describe all that must stay the same for a job to go on."""
    digest = hashlib.sha256()
    for path in inputs:
        try:
            with path.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
                digest.update(str(stream.tell()).encode())
        except OSError as error:
            raise unreadable(path, error) from None
    return {
        "version": FORMAT_VERSION,
        "input": digest.hexdigest(),
        "model": signature,
        "options": repr(options) + (layout.sheet or ""),
    }


def save(path: Path, state: Mapping[str, Any]) -> None:
    """Write a job's state, whole or not at all."""
    with writing(path) as stream:
        stream.write(json.dumps(state, indent=1).encode())


def load(path: Path, job: Mapping[str, Any], output: Path) -> dict[str, Any]:
    """Return the saved state, if it is that of the same job."""
    fix = "Name another folder to start anew." if output.is_dir() else start_anew(output)
    try:
        state = json.loads(path.read_bytes())
        changed = [name for name in job if state[name] != job[name]]
    except (OSError, ValueError, KeyError, TypeError):
        raise AlignError(f"{output}: cannot be resumed, as {path.name} is damaged. {fix}") from None
    if changed:
        cause = f"the {' and the '.join(changed)} changed since the first run"
        raise AlignError(f"{output}: cannot be resumed, as {cause}. {fix}")
    return state
