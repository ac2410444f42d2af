"""`spacy-align config`"""

from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CONFIGS = Path(__file__).parent.parent / "configs"


class Name(str, Enum):
    adapt = "adapt"
    fast = "fast"
    lite = "lite"
    accurate = "accurate"
    large = "large"
    multilingual = "multilingual"
    paper = "paper"


def config(
    name: Annotated[Name, Argument(help="The model to train anew, or `adapt` to go on from one.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .cfg file. [default: standard output]")
    ] = None,
) -> None:
    """Write out a config for `spacy train`."""
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format

    check_output(output, [])
    output_format(output, ["cfg"])
    with writing(output) as stream:
        stream.write((CONFIGS / f"{name.value}.cfg").read_bytes())
