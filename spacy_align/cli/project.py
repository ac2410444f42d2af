"""`spacy-align project`"""

from pathlib import Path
from typing import Literal

from typer import Argument, Option

from ..errors import AlignError, tell
from . import options as o

Format = Literal["docbin", "conll", "tags", "spans", "squad"]


Scheme = Literal["iob1", "iob2", "biluo", "iobes"]


_UNITS = {"docbin": "Docs", "conll": "sentences", "squad": "contexts"}


def project(
    annotated: Path = Argument(
        help="CoNLL, JSON with tags or character spans, SQuAD, or a DocBin."
    ),
    paraphrases: Path = Argument(
        help="One for each annotated text: lines, a table, JSON, or a DocBin."
    ),
    output: Path = o.output("The labelled paraphrases.", required=True),
    format: Format | None = o.format("[default: by the output's name, else the input's]"),
    scheme: Scheme | None = Option(
        None, help="Of the tags written. [default: the input's, else iob2]"
    ),
    labels: str | None = Option(
        None, help="The names of tags that are numbers, as in O,B-PER,I-PER."
    ),
    report: Path | None = Option(
        None, help="A JSON Lines file for the spans that were lost or reworded."
    ),
    min_confidence: float = Option(
        0.0, min=0, max=1, help="Leave out a span with less confidence."
    ),
    keep_changed_names: bool = Option(
        False, "--keep-changed-names", help="Also label a name that is now another, or none."
    ),
    drop_incomplete: bool | None = Option(
        None,
        "--drop-incomplete/--keep-incomplete",
        help="A text that lost a span. [default: drop it, unless the format can mark the gap]",
        show_default=False,
    ),
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    *,
    settings: "o.Settings",
) -> None:
    """Carry entities, spans and answers onto paraphrases of their texts."""
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format, suffix_of
    from ..tools.project.carrying import Carrier
    from ..tools.project.job import check_losses, project_items, report_row
    from ..tools.project.labelled import read_annotated
    from ..tools.project.labelled.json_files import Container
    from ..tools.project.labelled.paraphrases import read_paraphrases
    from ..tools.project.output_format import as_bytes, choose_format, not_carried

    for path in (output, report):
        check_output(path, [annotated, paraphrases, *settings.files])
    is_list = output_format(report, ["jsonl", "json"]) == "json"
    if report and report.resolve() == output.resolve():
        raise AlignError(f"{output}: is also named as the report. Give each its own file.")
    nlp = settings.load()
    names = [name.strip() for name in labels.split(",")] if labels else []
    given = read_annotated(annotated, nlp, names, encoding)
    written = choose_format(given, output, format, scheme)
    originals = [item.doc.text for item in given.items]
    texts = read_paraphrases(paraphrases, nlp, originals, tokenized, encoding)
    unit = _UNITS.get(given.format.name, "texts")
    if len(texts) != len(originals):
        raise AlignError(
            f"{annotated} has {len(originals):,} {unit}, and {paraphrases} has {len(texts):,} "
            "texts. Give one paraphrase for each, in the same order."
        )
    carrier = Carrier(min_confidence, not keep_changed_names, given.format.name != "docbin")
    projected = list(project_items(nlp, given.items, texts, carrier))
    check_losses(projected, f"{annotated} and {paraphrases}")

    kept = []
    rows: list[dict] = []
    for number, text in enumerate(projected, 1):
        is_kept = drop_incomplete is False or text.is_complete(written.name, bool(drop_incomplete))
        if is_kept:
            kept.append(text)
        reported = text.outcomes if is_kept else text.lost
        rows += filter(None, (report_row(number, outcome) for outcome in reported))
        if report is None:
            for outcome in text.lost:
                now = f" ({outcome.projected.text!r})" if outcome.projected else ""
                what = f"{outcome.span.label_} {outcome.span.text!r} in {outcome.group}"
                tell(f"{text.item.place}: {what} was not carried: {outcome.problem}{now}.")
    is_converted = written.name != given.format.name
    items = [text.item._replace(is_rewritten=True) if is_converted else text.item for text in kept]
    with writing(output) as stream:
        stream.write(as_bytes(items, given, written, output))
        if report is not None:
            with writing(report) as lines:
                lines.write(Container(is_list).write(rows, suffix_of(report)))

    for name, count in not_carried(items, given.format, written).items():
        tell(f"`{name}` of {count:,} {unit} was not carried.")
    if cut := sum(bool(text.lost) and "relations" in text.item.native for text in kept):
        tell(f"In {cut:,} {unit}, any relations of a lost span were not carried.")
    carried = sum(len(text.outcomes) - len(text.lost) for text in kept)
    reworded = sum(row["carried"] for row in rows)
    tell(
        f"Wrote {len(kept):,} {unit} with {carried:,} spans to {output}. "
        f"{len(rows) - reworded:,} were not carried, and {reworded:,} are reworded."
    )
    if dropped := len(projected) - len(kept):
        tell(
            f"Left out {dropped:,} {unit} with a missing label, which a model would learn as no "
            "label. --keep-incomplete keeps them."
        )
