"""The options that several commands share."""

from enum import Enum
from typing import Annotated

from typer import Option

from ..formats.pairs import Layout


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
