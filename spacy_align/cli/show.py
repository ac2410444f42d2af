"""`spacy-align show`"""

import os
import shutil
import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import AlignError, quote
from ..files.pairs.rows import Layout
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings
    from ..tools.show import ViewWriter


class View(str, Enum):
    links = "links"
    matrix = "matrix"
    diff = "diff"


Page = Annotated[
    Path | None,
    Option("--output", "-o", help="An HTML file to write. [default: show in the terminal]"),
]

_INPUT_ENDINGS = (".txt", ".tsv", ".csv", ".jsonl", ".json", ".gz", ".spacy", ".parquet", ".xlsx")


def show(
    inputs: Annotated[
        list[str], Argument(help="Two sentences, a file of pairs, or two files of parallel lines.")
    ],
    output: Page = None,
    view: Annotated[View, Option(help="The matrix needs -o.")] = View.links,
    tokenized: o.Tokenized = False,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    *,
    settings: "Settings",
    layout: Layout,
) -> None:
    """Look at alignments, in the terminal or as one HTML page."""
    from ..files.jobs.file_job import FileJob
    from ..files.output import check_output

    if view == View.matrix and output is None:
        raise AlignError("The matrix is a picture. Write it to a page with -o matrix.html.")
    if len(inputs) == 2 and not any(map(_is_file_name, inputs)):
        check_output(output, settings.files)
        texts = [text.split() if tokenized else text for text in inputs]
        _show_one(
            texts, "The sentences", settings, _writer(output, view.value, "spacy-align"), output
        )
        return
    if len(inputs) == 1 and not _is_file_name(inputs[0]):
        raise AlignError(
            f"{quote(inputs[0])} is no file. Give a file of pairs, or two sentences, each in"
            " quotation marks."
        )
    paths = list(map(Path, inputs))
    check_output(output, [*paths, *settings.files])
    writer = _writer(output, view.value, " and ".join(path.name for path in paths))
    FileJob(
        paths,
        output,
        settings,
        writer,
        layout,
        tokenized,
        on_error == o.OnError.skip,
        n_process or 1,
    ).run()


def _is_file_name(text: str) -> bool:
    """A mistyped name must not be aligned as a sentence."""
    exists = os.path.exists(text) and not os.path.isdir(text)
    return exists or text == "-" or (" " not in text and text.lower().endswith(_INPUT_ENDINGS))


def _writer(output: Path | None, view: str, title: str) -> "ViewWriter":
    from ..files.suffixes import output_format
    from ..tools.show import ViewWriter
    from ..views.terminal import uses_colour

    if output is not None:
        output_format(output, ["html"])
        return ViewWriter("html", view=view, title=title)
    return ViewWriter(
        "terminal",
        view=view,
        width=shutil.get_terminal_size().columns,
        colour=uses_colour(sys.stdout),
    )


def _show_one(
    texts: list, place: str, settings: "Settings", writer: "ViewWriter", output: Path | None
) -> None:
    from ..files.jobs.row_aligner import RowAligner
    from ..files.output import writing
    from ..files.pairs.rows import Row

    (done,) = RowAligner(settings.load())([(1, Row(place, *texts))])
    if done.problem:
        raise AlignError(done.problem)
    with writing(output) as stream:
        stream.write(writer.start() + writer([done]) + writer.end())
