"""`spacy-align support`"""

import shutil
import sys
from pathlib import Path
from typing import Literal

from typer import Argument, Exit, Option

from ..errors import AlignError, tell
from . import options as o

Format = Literal["text", "json", "html"]


def support(
    answer: Path = Argument(
        help="A file like those of `diff`, or answers with contexts as JSON Lines or CSV."
    ),
    sources: list[Path] | None = Argument(None, help="The files that it should rest on."),
    output: Path | None = o.output("A page (.html), .json, .jsonl or .txt."),
    format: Format | None = o.format("[default: by the output's name, else text]"),
    answer_column: str | None = Option(None, help="The answer's key in JSON Lines."),
    source_column: str | None = Option(None, help="The key of its sources."),
    fail_under: float | None = Option(
        None, min=0, max=1, help="Exit with 1 if an answer scores below this, and 2 at an error."
    ),
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    resume: o.Resume = False,
    encoding: o.Encoding = None,
    *,
    settings: "o.Settings",
) -> None:
    """Check each sentence of an answer against its sources."""
    from ..files.output import check_output
    from ..files.pairs.one_file import is_table
    from ..files.suffixes import has_json_suffix, output_format, suffix_of
    from ..tools.support.job import AnswersJob, ClaimWriter
    from ..views.terminal import uses_colour

    o.errors_exit_with_2(fail_under is not None)
    inputs = [answer, *(sources or ())]
    check_output(output, [*inputs, *settings.files])
    if not (sources or str(answer) == "-" or is_table(answer) or has_json_suffix(answer)):
        raise AlignError(
            f"{answer}: has no sources. Name their files after it, or give a .jsonl or .csv "
            "file of answers with their contexts."
        )
    is_file = output is not None and str(output) != "-"
    asked = "jsonl" if format == "json" else format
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
    layout = o.Layout(source_column, answer_column, encoding=encoding)
    skip = on_error == "skip"
    job = AnswersJob(inputs, output, settings, writer, layout, False, skip, n_process or 1)
    job.run(resume)
    if job.failures:
        tell(f"Answers below {fail_under:g}, or with a wrong citation: {job.failures:,}.")
        raise Exit(1)
