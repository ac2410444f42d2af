"""Compare two files, and give the outcome in one of `diff`'s formats."""

import gc
import multiprocessing
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...errors import AlignError, require_english
from ...files.documents.any_format import read_document
from ...files.jobs.language_check import check_language
from ...files.jobs.row_aligner import Settings
from ...files.result_lines import json_text
from ...pipeline.processes import in_processes, workers_for
from .comparison import Comparison, compare_documents
from .page import review_page
from .redline import redline
from .summary import visible
from .terminal import full_text, hunks_text
from .tracking import AUTHOR


def distinct_names(paths: Sequence[Path]) -> list[str]:
    """Return as much of each path's end as tells the two apart."""
    longest = max(len(path.parts) for path in paths)
    for size in range(1, longest + 1):
        if len(set(names := ["/".join(path.parts[-size:]) for path in paths])) > 1:
            return names
    return [path.name for path in paths]


@dataclass(frozen=True)
class DiffJob:
    """One run of `diff`. `format` is text, full, json, html or docx."""

    paths: Sequence[Path]
    settings: Settings
    format: str
    encoding: str | None = None
    kinds: Collection[str] | None = None
    context: int = 1
    width: int = 80
    colour: bool = False
    ignore: Sequence[re.Pattern] = ()
    author: str | None = None  # of a redline

    def run(self) -> tuple[bytes, int]:
        """Return the output, and the number of changes in it that a reader could see."""
        comparison = self._compare()
        count = len(visible(comparison._versions.every_change(self.kinds)))
        if self.format == "docx":
            return redline(comparison, self.paths, self.author or AUTHOR), count
        if self.format == "html":
            text = review_page(comparison, self.paths, distinct_names(self.paths), self.kinds)
        elif self.format == "json":
            text = json_text(comparison._to_dict(self.kinds))
        elif self.format == "full":
            text = full_text(comparison, self.width, self.colour)
        else:
            text = hunks_text(comparison, self.kinds, self.context, self.width, self.colour)
        return (text.rstrip("\n") + "\n").encode(), count

    def _compare(self) -> Comparison:
        # PDFium allows no threads, and only a fork starts quickly enough to gain anything.
        can_share = multiprocessing.get_start_method() == "fork" and workers_for(-1) > 1
        count = 2 if can_share and all(path.suffix.lower() == ".pdf" for path in self.paths) else 1
        read = partial(read_document, encoding=self.encoding)
        documents = list(in_processes(read, self.paths, count))
        nlp = self.settings.load()
        gc.freeze()  # all this lasts until the command ends, so no collection need go through it
        if self.kinds is not None:
            require_english(nlp.lang, "--only")
        check_language(nlp, str(self.paths[1]), [document.text for document in documents])
        try:
            return compare_documents(nlp, documents, self.ignore)
        except AlignError as error:
            raise AlignError(f"{self.paths[0]} and {self.paths[1]}: {error}") from None
