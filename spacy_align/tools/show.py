"""`show`: write results as a page, or as text for the terminal."""

from dataclasses import dataclass

from ..errors import printable
from ..files.jobs.row_aligner import AlignedRow
from ..files.jobs.writers import Writer
from ..views import report, terminal


@dataclass
class ViewWriter(Writer):
    """Shows results to a reader. `format` is html or terminal."""

    view: str = "links"
    title: str = "spacy-align"
    width: int = 80
    colour: bool = False

    def start(self) -> bytes:
        return report.page_start(self.title, self.view).encode() if self.format == "html" else b""

    def end(self) -> bytes:
        return report.page_end().encode() if self.format == "html" else b""

    def _html(self, done: AlignedRow) -> str:
        if done.result is None:
            return report.failed_figure(done.number, done.problem or "")
        ids = (str(value) for key, value in done.row.fields.items() if key.lower() == "id")
        return report.figure(done.result, self.view, number=done.number, name=next(ids, ""))

    def _terminal(self, done: AlignedRow) -> str:
        gap = "\n" + "-" * min(self.width, 40) + "\n" if done.number > 1 else ""
        if done.result is None:
            return gap + printable(f"not aligned: {done.problem}")
        view = terminal.diff_text if self.view == "diff" else terminal.links_text
        return gap + view(done.result, self.width, self.colour)
