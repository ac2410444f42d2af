"""The options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import BadParameter, Option

from ..files.pairs.rows import Layout

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


OnError = Literal["stop", "skip"]


def _check_processes(count: int | None) -> int | None:
    if count is not None and count < 1 and count != -1:
        raise BadParameter("Use 1 or more, or -1 for every core.")
    return count


Style = Literal["balanced", "sparing"]


Processes = Annotated[
    int | None,
    Option(
        "--n-process",
        "-n",
        callback=_check_processes,
        help="Worker processes; -1 is every core. [default: 1, or all with Ray]",
    ),
]
ErrorPolicy = Annotated[
    OnError | None, Option(help="At a bad row. [default: stop, or skip for an output folder]")
]
Tokenized = Annotated[
    bool, Option("--tokenized", "--tokenised", help="The texts are tokens, parted by spaces.")
]

LabelColumn = Annotated[str | None, Option(help="The column of ratings or labels.")]
SameMeaning = Annotated[
    bool, Option("--same-meaning", help="Labels of 0 and 1 are for same_meaning.")
]
Resume = Annotated[bool, Option("--resume", help="Go on where a run with the same output stopped.")]
Encoding = Annotated[str | None, Option(help="For a file that is not Unicode or Windows-1252.")]


error_code = 1  # of the running command


def output(help: str, required: bool = False) -> Any:
    """Declare the option that names what a command writes."""
    return Option(... if required else None, "--output", "-o", help=help)


def format(help: str) -> Any:
    """Declare the option that chooses the output's format."""
    return Option(None, "--format", "-f", help=help)


def errors_exit_with_2(is_gate: bool) -> None:
    """Keep 1 for a gate's own answer, such as "there are changes"."""
    global error_code
    error_code = 2 if is_gate else 1


def layout(
    source_column: str | None = Option(
        None, "--source-column", "--source", help="By name, or by number from 1."
    ),
    target_column: str | None = Option(
        None, "--target-column", "--target", help="By name, or by number from 1."
    ),
    separator: str | None = Option(None, help="Between columns: one character, `tab` or `|||`."),
    quoted: bool | None = Option(
        None,
        "--quoted/--no-quoted",
        help="Whether quotation marks around a cell are CSV syntax.",
        show_default=False,
    ),
    header: bool | None = Option(
        None, "--header/--no-header", help="Whether the table has a header.", show_default=False
    ),
    encoding: Encoding = None,
    sheet: str | None = Option(
        None, help="Of a workbook, by name or by number from 1. [default: the first]"
    ),
) -> Layout:
    """Gather the options that describe a file of pairs."""
    separator = "\t" if separator in ("tab", "\\t") else separator
    return Layout(source_column, target_column, separator, quoted, header, encoding, sheet)


def settings(
    model: str | None = Option(
        None,
        "--model",
        "-m",
        help="A bundled model's name, a model file, or a trained pipeline's folder.",
    ),
    pipeline: str | None = Option(
        None, help="The spaCy pipeline that parses. [default: en_core_web_sm]"
    ),
    lang: str | None = Option(
        None, help="The texts' language, such as de. Any but en takes `multilingual`."
    ),
    threshold: float | None = Option(None, help="The least probability of a sure link."),
    style: Style | None = Option(None, help="How freely to link."),
    similarity: str | None = Option(None, help="The registered scorer behind the similarity."),
    ppdb: str | None = Option(None, help="A PPDB file, to use in place of WordNet's paraphrases."),
    glossary: str | None = Option(
        None,
        metavar="FILE",
        help="A table with one concept on each row, and its terms in the cells.",
    ),
    encoder: str | None = Option(None, help="A folder with the files of the model's encoder."),
    entailment: str | None = Option(
        None, help="For `support`: a folder with the entailment model, or another one."
    ),
    max_tokens: int | None = Option(None, min=1, help="Refuse a longer text. [default: 150000]"),
    strictness: float | None = Option(
        None, min=0, max=1, help="How likely a change must be harmless to be `same`. [default: 0.7]"
    ),
    copy_editing: bool = Option(
        False, "--copy-editing", help="Let a change of grammar be `same` if it seems harmless."
    ),
) -> "Settings":
    """Gather the options that choose a pipeline and its model."""
    from ..files.jobs.row_aligner import Settings
    from ..pipeline.model import BUNDLED

    def absolute(name: str | None) -> str | None:
        """Make a path absolute, since workers may start in another folder."""
        is_path = name and name not in BUNDLED and Path(name).exists()
        return str(Path(name).resolve()) if name and is_path else name

    config: dict[str, Any] = {"lang": lang, "threshold": threshold, "style": style}
    config |= {"max_tokens": max_tokens, "similarity": similarity}
    config |= {"strictness": strictness, "copy_editing": copy_editing or None}
    paths = {"glossary": glossary, "entailment": entailment, "ppdb": ppdb, "encoder": encoder}
    config |= {name: absolute(path) for name, path in paths.items()}
    return Settings(absolute(pipeline), absolute(model), config)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `settings` or `layout` the options of those two functions."""
    declared = dict(signature(command).parameters)
    groups: list[Any] = [g for g in (settings, layout) if declared.pop(g.__name__, None)]
    shared = [parameter for group in groups for parameter in signature(group).parameters.values()]

    def run(**given: Any) -> None:
        for group in groups:
            given[group.__name__] = group(*map(given.pop, signature(group).parameters))
        command(**given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*declared.values(), *shared)]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run
