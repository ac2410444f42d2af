"""`spacy-align project`"""

import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import AlignError, printable
from . import options as o

if TYPE_CHECKING:
    from ..jobs.rows import Settings


class Format(str, Enum):
    docbin = "docbin"
    conll = "conll"
    tags = "tags"
    spans = "spans"
    squad = "squad"


class Scheme(str, Enum):
    iob1 = "iob1"
    iob2 = "iob2"
    biluo = "biluo"
    iobes = "iobes"


def project(
    annotated: Annotated[
        Path, Argument(help="CoNLL, JSON Lines with tags or character spans, SQuAD, or a DocBin.")
    ],
    paraphrases: Annotated[
        Path, Argument(help="One for each annotated text: lines, JSON Lines, or a DocBin.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The labelled paraphrases.")],
    format: Annotated[
        Format | None,
        Option("--format", "-f", help="[default: by the output's name, else the input's]"),
    ] = None,
    scheme: Annotated[
        Scheme | None, Option(help="Of the tags written. [default: the input's, else iob2]")
    ] = None,
    labels: Annotated[
        str | None, Option(help="The names of tags that are numbers, as in O,B-PER,I-PER.")
    ] = None,
    report: Annotated[
        Path | None, Option(help="A JSON Lines file for the spans that were lost or reworded.")
    ] = None,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Leave out a span with less confidence.")
    ] = 0.0,
    keep_changed_names: Annotated[
        bool,
        Option("--keep-changed-names", help="Also label a name that is now another, or none."),
    ] = False,
    drop_incomplete: Annotated[
        bool, Option("--drop-incomplete", help="Leave out a text that lost any span.")
    ] = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    *,
    settings: "Settings",
) -> None:
    """Carry entities, spans and answers onto paraphrases of their texts."""
    from ..formats.output import check_output, writing
    from ..projection.carrying import Carrier
    from ..projection.files import read_annotated, read_texts
    from ..projection.files.item import json_lines
    from ..projection.job import left_out, output_format, project_items, report_row

    check_output(output, [annotated, paraphrases])
    check_output(report, [annotated, paraphrases])
    if report and report.resolve() == output.resolve():
        raise AlignError(f"{output}: is also named as the report. Give each its own file.")
    nlp = settings.load()
    names = [name.strip() for name in labels.split(",")] if labels else []
    items, given = read_annotated(annotated, nlp, names, encoding)
    written = output_format(given, items, output, format and format.value, scheme and scheme.value)
    texts = read_texts(paraphrases, nlp, tokenized, encoding)
    while len(texts) > len(items) and not str(texts[-1] or "").strip():
        texts.pop()
    unit = {"docbin": "Docs", "conll": "sentences", "squad": "contexts"}.get(given.name, "texts")
    if len(texts) != len(items):
        raise AlignError(
            f"{annotated} has {len(items):,} {unit}, and {paraphrases} has {len(texts):,} texts. "
            "Give one paraphrase for each, in the same order."
        )
    carrier = Carrier(min_confidence, not keep_changed_names, given.name != "docbin")
    kept, rows, carried = [], [], 0
    for number, (item, outcomes) in enumerate(project_items(nlp, items, texts, carrier), 1):
        reported = [row for outcome in outcomes if (row := report_row(number, outcome))]
        lost = [row for row in reported if not row["carried"]]
        if lost and drop_incomplete:
            reported = lost
        else:
            kept.append(item)
            carried += len(outcomes) - len(lost)
        rows += reported
        for row in lost if report is None else ():
            now = f" ({row['new_text']!r})" if row["new_text"] else ""
            what = f"{row['label']} {row['text']!r} in {row['group']}"
            _say(f"{item.place}: {what} was not carried: {row['reason']}{now}.")
    if written.name != given.name:
        kept = [item._replace(is_rewritten=True) for item in kept]
    data = written.write(kept)
    if (
        output.suffix.lower() == ".json"
        and kept
        and kept[0].place.rpartition(", ")[2][:4] == "item"
    ):
        data = b"[" + b",\n".join(data.splitlines()) + b"]\n"  # one list, as the input was
    with writing(output) as stream:
        stream.write(data)
        if report is not None:
            with writing(report) as lines:
                lines.write(json_lines(rows))
    for name, count in left_out(kept, given, written).items():
        _say(f"`{name}` of {count:,} {unit} was not carried: it describes the old text.")
    reworded = sum(row["carried"] for row in rows)
    _say(
        f"Wrote {len(kept):,} {unit} with {carried:,} spans to {output}. "
        f"{len(rows) - reworded:,} were not carried, and {reworded:,} are reworded."
    )


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
