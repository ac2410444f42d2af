"""Compare two files, and give the outcome in one of `diff`'s formats."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..display.terminal import piped_text
from ..errors import AlignError, require_english
from ..formats.documents import read_as_word, read_document
from ..formats.results import json_text
from ..jobs.language import check_language
from ..jobs.rows import Settings
from ..results.changes import Versions
from .comparing import compare_versions
from .fields import changes_as_fields
from .page import review_page
from .redline import redline
from .terminal import hunks_text


@dataclass(frozen=True)
class DiffJob:
    """`format` is text, full, json, html or docx."""

    paths: Sequence[Path]
    settings: Settings
    format: str
    encoding: str | None = None
    kinds: Collection[str] | None = None
    context: int = 1
    width: int = 80
    colour: bool = False

    def run(self) -> tuple[bytes, int]:
        """The output, and the number of changes in it."""
        if self.format == "docx":
            files = [read_as_word(path, self.encoding) for path in self.paths]
            versions = self._compare([file.text for file in files])
            return redline(versions, *files), len(versions.every_change(self.kinds))
        documents = [read_document(path, self.encoding) for path in self.paths]
        versions = self._compare([one.text for one in documents])
        if self.format == "html":
            text = review_page(versions, documents, self.kinds)
        elif self.format == "json":
            text = json_text(changes_as_fields(versions, documents, self.kinds))
        elif self.format == "full":
            text = piped_text(versions, self.width, self.colour)
        else:
            text = hunks_text(
                versions, documents, self.kinds, self.context, self.width, self.colour
            )
        return (text.rstrip("\n") + "\n").encode(), len(versions.every_change(self.kinds))

    def _compare(self, texts: Sequence[str]) -> Versions:
        nlp = self.settings.load()
        if self.kinds is not None:
            require_english(nlp.lang, "--only")
        check_language(nlp, str(self.paths[1]), texts)
        try:
            return compare_versions(nlp, *texts)
        except AlignError as error:
            raise AlignError(f"{self.paths[0]} and {self.paths[1]}: {error}") from None
