"""`spacy-align phrases`"""

from pathlib import Path

from typer import Argument, Option

from . import options as o


def phrases(
    inputs: list[Path] = Argument(help="A file of pairs, or two files of parallel lines."),
    output: Path | None = o.output("A .tsv or .csv file. [default: standard output]"),
    min_count: int = Option(1, min=1, help="Leave out rarer pairs of phrases."),
    keep_case: bool = Option(False, "--keep-case", help="Count phrases as they are written."),
    tokenized: o.Tokenized = False,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    *,
    settings: "o.Settings",
    layout: o.Layout,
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
    counts = count_phrases(rows, settings, keep_case, on_error == "skip", n_process or 1)
    with writing(output) as stream:
        stream.write(table_line(["source", "target", "count"], name).encode() + b"\n")
        for pair, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            if count >= min_count:
                stream.write(table_line([*pair, count], name).encode() + b"\n")
