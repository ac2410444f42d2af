"""`spacy-align phrases`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..files.pairs.rows import Layout
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


def phrases(
    inputs: Annotated[
        list[Path], Argument(help="A file of pairs, or two files of parallel lines.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .tsv or .csv file. [default: standard output]"),
    ] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer pairs of phrases.")] = 1,
    keep_case: Annotated[
        bool, Option("--keep-case", help="Count phrases as they are written.")
    ] = False,
    tokenized: o.Tokenized = False,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    *,
    settings: "Settings",
    layout: Layout,
) -> None:
    """Count the linked phrases that are not identical, which gives a paraphrase table."""
    from ..files.output import check_output, writing
    from ..files.pairs.inputs import read_rows
    from ..files.result_lines import table_line
    from ..files.suffixes import output_format
    from ..tools.phrases import count_phrases

    check_output(output, [*inputs, *settings.files])
    name = output_format(output, ["tsv", "csv"])
    rows = read_rows(inputs, layout, tokenized)
    counts = count_phrases(rows, settings, keep_case, on_error == o.OnError.skip, n_process or 1)
    with writing(output) as stream:
        stream.write(table_line(["source", "target", "count"], name).encode() + b"\n")
        for pair, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            if count >= min_count:
                stream.write(table_line([*pair, count], name).encode() + b"\n")
