"""`spacy-align config`"""

from pathlib import Path
from typing import Literal

from typer import Argument

from . import options as o

CONFIGS = Path(__file__).parent.parent / "configs"


Name = Literal["adapt", "fast", "lite", "accurate", "large", "multilingual", "paper"]


def config(
    name: Name = Argument(help="The model to train anew, or `adapt` to go on from one."),
    output: Path | None = o.output("A .cfg file. [default: standard output]"),
) -> None:
    """Write out a config for `spacy train`."""
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format

    check_output(output, [])
    output_format(output, ["cfg"])
    with writing(output) as stream:
        stream.write((CONFIGS / f"{name}.cfg").read_bytes())
