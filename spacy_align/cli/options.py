"""The options that several commands share."""

from collections.abc import Callable
from enum import Enum
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import BadParameter, Option

from ..files.pairs.rows import Layout

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


class OnError(str, Enum):
    stop = "stop"
    skip = "skip"


def _check_processes(count: int | None) -> int | None:
    if count is not None and count < 1 and count != -1:
        raise BadParameter("Use 1 or more, or -1 for every core.")
    return count


class Style(str, Enum):
    balanced = "balanced"
    sparing = "sparing"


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
    OnError | None,
    Option("--on-error", help="At a bad row. [default: stop, or skip for an output folder]"),
]
Tokenized = Annotated[
    bool,
    Option("--tokenized", "--tokenised", help="The texts are tokens with spaces between them."),
]

LabelColumn = Annotated[str | None, Option(help="The column of ratings or labels.")]
SameMeaning = Annotated[
    bool,
    Option("--same-meaning", help="Labels of 0 and 1 are for same_meaning, not is_paraphrase."),
]
Resume = Annotated[bool, Option("--resume", help="Go on where a run with the same output stopped.")]
Encoding = Annotated[str | None, Option(help="For a file that is not Unicode or Windows-1252.")]


error_code = 1  # of the running command


def errors_exit_with_2(is_gate: bool) -> None:
    """Keep 1 for a gate's own answer, such as "there are changes"."""
    global error_code
    error_code = 2 if is_gate else 1


def layout(
    source_column: Annotated[
        str | None, Option("--source-column", "--source", help="By name, or by number from 1.")
    ] = None,
    target_column: Annotated[
        str | None, Option("--target-column", "--target", help="By name, or by number from 1.")
    ] = None,
    separator: Annotated[
        str | None, Option(help="Between columns: one character, `tab` or `|||`.")
    ] = None,
    quoted: Annotated[
        bool | None,
        Option(
            "--quoted/--no-quoted",
            help="Whether quotation marks around a cell are CSV syntax.",
            show_default=False,
        ),
    ] = None,
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the table has a header.", show_default=False),
    ] = None,
    encoding: Encoding = None,
    sheet: Annotated[
        str | None, Option(help="Of a workbook, by name or by number from 1. [default: the first]")
    ] = None,
) -> Layout:
    """Gather the options that describe a file of pairs."""
    separator = "\t" if separator in ("tab", "\\t") else separator
    return Layout(source_column, target_column, separator, quoted, header, encoding, sheet)


def settings(
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            help="A bundled model's name, a model file, or a trained pipeline's folder.",
        ),
    ] = None,
    pipeline: Annotated[
        str | None, Option(help="The spaCy pipeline that parses. [default: en_core_web_sm]")
    ] = None,
    lang: Annotated[
        str | None,
        Option("--lang", help="The texts' language, such as de. Any but en takes `multilingual`."),
    ] = None,
    threshold: Annotated[float | None, Option(help="The least probability of a sure link.")] = None,
    style: Annotated[Style | None, Option("--style", help="How freely to link.")] = None,
    similarity: Annotated[
        str | None, Option("--similarity", help="The registered scorer behind the similarity.")
    ] = None,
    ppdb: Annotated[
        str | None, Option(help="A PPDB file, to use in place of WordNet's paraphrases.")
    ] = None,
    glossary: Annotated[
        str | None,
        Option(
            metavar="FILE", help="A table with one concept on each row, and its terms in the cells."
        ),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="A folder with the files of the model's encoder.")
    ] = None,
    entailment: Annotated[
        str | None,
        Option(help="For `support`: a folder with the entailment model, or another one."),
    ] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, help="Refuse a longer text. [default: 150000]")
    ] = None,
    strictness: Annotated[
        float | None,
        Option(
            min=0, max=1, help="How likely a change must be harmless to be `same`. [default: 0.7]"
        ),
    ] = None,
    copy_editing: Annotated[
        bool,
        Option("--copy-editing", help="Let a change of grammar be `same` if it seems harmless."),
    ] = False,
) -> "Settings":
    """Gather the options that choose a pipeline and its model."""
    from ..files.jobs.row_aligner import Settings
    from ..pipeline.model import BUNDLED

    def absolute(name: str | None) -> str | None:
        """Workers may start in another folder."""
        is_path = name and name not in BUNDLED and Path(name).exists()
        return str(Path(name).resolve()) if name and is_path else name

    config: dict[str, Any] = {
        "lang": lang,
        "threshold": threshold,
        "style": style and style.value,
        "max_tokens": max_tokens,
        "strictness": strictness,
        "copy_editing": copy_editing or None,
        "glossary": absolute(glossary),
        "entailment": absolute(entailment),
    }
    config |= {"similarity": similarity, "ppdb": absolute(ppdb), "encoder": absolute(encoder)}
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

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in (*declared.values(), *shared)
    ]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run
