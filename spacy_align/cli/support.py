"""`spacy-align support`"""

import shutil
import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..errors import AlignError
from ..files.pairs.rows import Layout
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


class Format(str, Enum):
    text = "text"
    json = "json"
    html = "html"


def support(
    answer: Annotated[
        Path,
        Argument(
            help="A file like those of `diff`, or answers with contexts as JSON Lines or CSV."
        ),
    ],
    sources: Annotated[
        list[Path] | None, Argument(help="The files that it should rest on.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A page (.html), .json, .jsonl or .txt.")
    ] = None,
    format: Annotated[
        Format | None, Option("--format", "-f", help="[default: by the output's name, else text]")
    ] = None,
    answer_column: Annotated[str | None, Option(help="The answer's key in JSON Lines.")] = None,
    source_column: Annotated[str | None, Option(help="The key of its sources.")] = None,
    fail_under: Annotated[
        float | None,
        Option(min=0, max=1, help="Exit with 1 if an answer scores below this, and 2 at an error."),
    ] = None,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    resume: o.Resume = False,
    encoding: o.Encoding = None,
    *,
    settings: "Settings",
) -> None:
    """Check each sentence of an answer against its sources."""
    from ..files.output import check_output
    from ..files.pairs.one_file import is_table
    from ..files.suffixes import output_format, suffix_of
    from ..tools.support.job import AnswersJob, ClaimWriter
    from ..views.terminal import uses_colour

    o.errors_exit_with_2(fail_under is not None)
    inputs = [answer, *(sources or ())]
    check_output(output, [*inputs, *settings.files])
    if (
        not sources
        and str(answer) != "-"
        and not is_table(answer)
        and not {".json", ".jsonl", ".ndjson"} & {s.lower() for s in answer.suffixes}
    ):
        raise AlignError(
            f"{answer}: has no sources. Name their files after it, or give a .jsonl or .csv "
            "file of answers with their contexts."
        )
    is_file = output is not None and str(output) != "-"
    asked = format and ("jsonl" if format == Format.json else format.value)
    name = output_format(output, ["text", "jsonl", "json", "html"], asked)
    if name in ("json", "jsonl"):  # one answer is one object, and several are a list or lines
        name = "json" if output and suffix_of(output) == ".json" and not sources else "jsonl"
    writer = ClaimWriter(
        "terminal" if name == "text" else name,
        title=answer.name,
        width=100 if is_file else shutil.get_terminal_size().columns,
        colour=not is_file and uses_colour(sys.stdout),
        fail_under=fail_under,
    )
    layout = Layout(source_column, answer_column, encoding=encoding)
    skip = on_error == o.OnError.skip
    job = AnswersJob(inputs, output, settings, writer, layout, False, skip, n_process or 1)
    job.run(resume)
    if job.failures:
        print(
            f"Answers below {fail_under:g}, or with a wrong citation: {job.failures:,}.",
            file=sys.stderr,
        )
        raise Exit(1)
