"""`spacy-align diff`"""

import shutil
import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..errors import AlignError, quote
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


class Format(str, Enum):
    text = "text"
    full = "full"
    json = "json"
    html = "html"
    docx = "docx"


def diff(
    old: Annotated[Path, Argument(help="Text, Markdown, LaTeX, .docx or PDF.")],
    new: Annotated[Path, Argument(help="Its other version.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A page (.html), tracked changes (.docx), .json or .txt."),
    ] = None,
    format: Annotated[
        Format | None,
        Option(
            "--format",
            "-f",
            help="`text` is the changes, `full` the whole text. [default: by -o, else text]",
        ),
    ] = None,
    context: Annotated[
        int | None, Option("--context", "-U", min=0, help="Lines around a change. [default: 1]")
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(help="`meaning`, which includes the unsure, or kinds such as value,negation."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        Option(help="A regular expression whose matches are left out. Repeatable."),
    ] = None,
    exit_code: Annotated[
        bool, Option("--exit-code", help="Exit with 1 if there are changes, and 2 at an error.")
    ] = False,
    author: Annotated[
        str | None, Option(help="The reviewer's name on a redline's changes and comments.")
    ] = None,
    encoding: o.Encoding = None,
    *,
    settings: "Settings",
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
    formats = [
        "text" if output is None or str(output) == "-" else "html",
        "text",
        "html",
        "json",
        "docx",
        "full",
    ]
    chosen = Format(output_format(output, formats, format and format.value))
    if kinds is not None and chosen in (Format.docx, Format.full):
        raise AlignError(f"The format {chosen.value} holds every change. Leave --only out.")
    if chosen == Format.docx and output is None:
        raise AlignError("A Word file needs a name. Give -o redline.docx.")
    if author is not None and chosen != Format.docx:
        raise AlignError("Only a redline has an author. Give -o redline.docx, or leave it out.")
    data, count = DiffJob(
        [old, new],
        settings,
        chosen.value,
        encoding,
        kinds,
        1 if context is None else context,
        shutil.get_terminal_size().columns,
        output is None and uses_colour(sys.stdout),
        compile_patterns(ignore or ()),
        author,
    ).run()
    with writing(output) as stream:
        stream.write(data)
    raise Exit(int(exit_code and count > 0))


def _kinds(only: list[str] | None) -> set[str] | None:
    from ..meaning.changes import HARMLESS, KINDS, NOT_COMPARED

    if not only:
        return None
    names = {name.strip() for listed in only for name in listed.split(",")}
    if unknown := names - {"meaning", *KINDS, *HARMLESS, NOT_COMPARED}:
        raise AlignError(
            f"--only has {quote(min(unknown))}. Use meaning, or some of "
            f"{', '.join((*KINDS, *HARMLESS))}."
        )
    return names | set(KINDS) if "meaning" in names else names
