"""The options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import BadParameter, Option

from ..formats.rows import Layout

if TYPE_CHECKING:
    from ..jobs.rows import Settings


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


Model = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A bundled model's name, a model file, or a trained pipeline's folder.",
    ),
]
Pipeline = Annotated[
    str | None, Option(help="The spaCy pipeline that parses. [default: en_core_web_sm]")
]
Threshold = Annotated[float | None, Option(help="The least probability of a sure link.")]
LinkStyle = Annotated[Style | None, Option("--style", help="How freely to link.")]
Scorer = Annotated[
    str | None, Option("--similarity", help="The registered scorer behind the similarity.")
]
Ppdb = Annotated[str | None, Option(help="A PPDB file, to use in place of WordNet's paraphrases.")]
Encoder = Annotated[str | None, Option(help="A folder with the encoder of `accurate`.")]
MaxTokens = Annotated[int | None, Option(min=1, help="Refuse a longer text. [default: 150000]")]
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

SourceColumn = Annotated[
    str | None, Option("--source-column", "--source", help="By name, or by number from 1.")
]
TargetColumn = Annotated[
    str | None, Option("--target-column", "--target", help="By name, or by number from 1.")
]
LabelColumn = Annotated[str | None, Option(help="The column of ratings or labels.")]
Separator = Annotated[str | None, Option(help="Between columns: one character, `tab` or `|||`.")]
Quoted = Annotated[
    bool | None,
    Option(
        "--quoted/--no-quoted",
        help="Whether quotation marks around a cell are CSV syntax.",
        show_default=False,
    ),
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether the table has a header.", show_default=False),
]
Encoding = Annotated[str | None, Option(help="For a file that is not Unicode or Windows-1252.")]


def layout(
    source: str | None,
    target: str | None,
    separator: str | None,
    quoted: bool | None,
    header: bool | None,
    encoding: str | None,
) -> Layout:
    separator = "\t" if separator in ("tab", "\\t") else separator
    return Layout(source, target, separator, quoted, header, encoding)


def settings(pipeline: str | None, model: str | None, **config: Any) -> "Settings":
    from ..jobs.rows import Settings
    from ..models import BUNDLED

    def absolute(name: Any) -> Any:
        """Workers may start in another folder."""
        return (
            str(Path(name).resolve())
            if name and name not in BUNDLED and Path(name).exists()
            else name
        )

    config = {
        key: value.value if isinstance(value, Enum) else value for key, value in config.items()
    }
    paths = {key: absolute(config.get(key)) for key in ("ppdb", "encoder")}
    return Settings(absolute(pipeline), absolute(model), config | paths)
