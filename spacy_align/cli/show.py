"""`spacy-align show`"""

import os
import shutil
import sys
from pathlib import Path
from typing import Literal

from typer import Argument, Option

from ..errors import AlignError, quote
from . import options as o

View = Literal["links", "matrix", "diff"]


_INPUT_ENDINGS = (".txt", ".tsv", ".csv", ".jsonl", ".json", ".gz", ".spacy", ".parquet", ".xlsx")


def show(
    inputs: list[str] = Argument(
        help="Two sentences, a file of pairs, or two files of parallel lines."
    ),
    output: Path | None = o.output("An HTML file to write. [default: show in the terminal]"),
    view: View = Option("links", help="The matrix needs -o."),
    tokenized: o.Tokenized = False,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    *,
    settings: "o.Settings",
    layout: o.Layout,
) -> None:
    """Look at alignments, in the terminal or as one HTML page."""
    from ..files.jobs.file_job import FileJob
    from ..files.jobs.row_aligner import RowAligner
    from ..files.output import check_output, writing
    from ..files.pairs.rows import Row
    from ..files.suffixes import output_format
    from ..tools.show import ViewWriter
    from ..views.terminal import uses_colour

    if view == "matrix" and output is None:
        raise AlignError("The matrix is a picture. Write it to a page with -o matrix.html.")
    are_files = any(map(_is_file_name, inputs)) or len(inputs) > 2
    if len(inputs) == 1 and not are_files:
        raise AlignError(
            f"{quote(inputs[0])} is no file. Give a file of pairs, or two sentences, each in"
            " quotation marks."
        )
    paths = list(map(Path, inputs)) if are_files else []
    check_output(output, [*paths, *settings.files])
    writer = ViewWriter(output_format(output, ["html"]) if output else "terminal", view=view)
    writer.title = " and ".join(path.name for path in paths) or writer.title
    if output is None:
        writer.width, writer.colour = shutil.get_terminal_size().columns, uses_colour(sys.stdout)
    if paths:
        skip = on_error == "skip"
        FileJob(paths, output, settings, writer, layout, tokenized, skip, n_process or 1).run()
        return
    source, target = (text.split() if tokenized else text for text in inputs)
    (done,) = RowAligner(settings.load())([(1, Row("The sentences", source, target))])
    if done.problem:
        raise AlignError(done.problem)
    with writing(output) as stream:
        stream.write(writer.start() + writer([done]) + writer.end())


def _is_file_name(text: str) -> bool:
    """Tell whether an argument looks like a file's name, which must not be aligned as a text."""
    exists = os.path.exists(text) and not os.path.isdir(text)
    return exists or text == "-" or (" " not in text and text.lower().endswith(_INPUT_ENDINGS))
