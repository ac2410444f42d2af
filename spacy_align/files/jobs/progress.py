"""What a job has done, for the user to see."""

import sys
from collections.abc import Sequence

from tqdm import tqdm

from ...errors import AlignError, counted, printable, tell


class Reporter:
    """Counts pairs on the progress bar, and stops at a bad row or reports it."""

    def __init__(self, skip: bool, done: int = 0, quiet: bool = False) -> None:
        self.skip, self.skipped = skip, 0
        self.bar = tqdm(unit=" pairs", initial=done, disable=quiet or None, leave=False, delay=0.5)

    def __call__(self, pairs: int, problems: Sequence[str] = ()) -> None:
        if problems and not self.skip:
            raise AlignError(f"{problems[0]} To go on past bad rows, use --on-error skip.")
        for problem in problems:
            self.bar.write(f"Skipped {printable(problem)}", sys.stderr)
        self.skipped += len(problems)
        self.bar.update(pairs)

    def __enter__(self) -> "Reporter":
        return self

    def __exit__(self, *error: object) -> None:
        self.bar.close()
        if self.skipped:
            tell(f"Skipped {counted(self.skipped, 'bad row')}.")
