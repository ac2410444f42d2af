"""`spacy-align diff`"""

import shutil
import sys
from pathlib import Path
from typing import Literal

from typer import Argument, Exit, Option

from ..errors import AlignError, quote
from . import options as o

Format = Literal["text", "full", "json", "html", "docx"]


def diff(
    old: Path = Argument(help="Text, Markdown, LaTeX, .docx or PDF."),
    new: Path = Argument(help="Its other version."),
    output: Path | None = o.output("A page (.html), tracked changes (.docx), .json or .txt."),
    format: Format | None = o.format(
        "`text` is the changes, `full` the whole text. [default: by -o, else text]"
    ),
    context: int = Option(1, "--context", "-U", min=0, help="Lines around a change."),
    only: list[str] | None = Option(
        None, help="`meaning`, which includes the unsure, or kinds such as value,negation."
    ),
    ignore: list[str] | None = Option(
        None, help="A regular expression whose matches are left out. Repeatable."
    ),
    exit_code: bool = Option(
        False, "--exit-code", help="Exit with 1 if there are changes, and 2 at an error."
    ),
    author: str | None = Option(
        None, help="The reviewer's name on a redline's changes and comments."
    ),
    encoding: o.Encoding = None,
    *,
    settings: "o.Settings",
) -> None:
    """Review two versions of a text: what changed, and which changes alter the meaning."""
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format
    from ..tools.diff.comparison import compile_patterns
    from ..tools.diff.job import DiffJob
    from ..views.terminal import uses_colour

    o.errors_exit_with_2(exit_code)
    check_output(output, [old, new, *settings.files])
    kinds = _kinds(only)
    default = "text" if output is None or str(output) == "-" else "html"
    chosen = output_format(output, [default, "text", "html", "json", "docx", "full"], format)
    if kinds is not None and chosen in ("docx", "full"):
        raise AlignError(f"The format {chosen} holds every change. Leave --only out.")
    if chosen == "docx" and output is None:
        raise AlignError("A Word file needs a name. Give -o redline.docx.")
    if author is not None and chosen != "docx":
        raise AlignError("Only a redline has an author. Give -o redline.docx, or leave it out.")
    width, colour = shutil.get_terminal_size().columns, output is None and uses_colour(sys.stdout)
    patterns, paths = compile_patterns(ignore or ()), [old, new]
    job = DiffJob(
        paths, settings, chosen, encoding, kinds, context, width, colour, patterns, author
    )
    data, count = job.run()
    with writing(output) as stream:
        stream.write(data)
    raise Exit(int(exit_code and count > 0))


def _kinds(only: list[str] | None) -> set[str] | None:
    from ..meaning.changes import HARMLESS, KINDS, NOT_COMPARED

    if not only:
        return None
    names = {name.strip() for listed in only for name in listed.split(",")}
    if unknown := names - {"meaning", *KINDS, *HARMLESS, NOT_COMPARED}:
        known = ", ".join((*KINDS, *HARMLESS))
        raise AlignError(f"--only has {quote(min(unknown))}. Use meaning, or some of {known}.")
    return names | set(KINDS) if "meaning" in names else names
