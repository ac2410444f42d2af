"""`spacy-align evaluate`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from . import options as o


def evaluate(
    gold: Annotated[
        Path,
        Argument(help="Gold links, an STS file or year's folder, MSRP, or a table with labels."),
    ],
    model: o.Model = None,
    predictions: Annotated[
        Path | None,
        Option(
            "--predictions",
            "--links",
            help=(
                "Score this file and no model: Pharaoh links or one number a line, or links in a"
                " gold format."
            ),
        ),
    ] = None,
    against: Annotated[str | None, Option(help="A second model, for the Wilcoxon test.")] = None,
    against_predictions: Annotated[
        Path | None, Option(help="A second file, for the Wilcoxon test.")
    ] = None,
    possible: Annotated[
        bool, Option("--possible", help="Count possible links on both sides.")
    ] = False,
    raw: Annotated[
        bool,
        Option("--raw", help="Write the gold's tokens as ordinary text, and let spaCy tokenise."),
    ] = False,
    lower: Annotated[bool, Option("--lower", help="Lower-case the gold's tokens first.")] = False,
    worst: Annotated[int, Option(min=0, help="List this many of the worst pairs.")] = 0,
    json_path: Annotated[
        Path | None, Option("--json", help="Write the scores to this file; - is standard output.")
    ] = None,
    pipeline: o.Pipeline = None,
    threshold: o.Threshold = None,
    style: o.LinkStyle = None,
    similarity: o.Scorer = None,
    ppdb: o.Ppdb = None,
    label_column: o.LabelColumn = None,
    source_column: o.SourceColumn = None,
    target_column: o.TargetColumn = None,
    separator: o.Separator = None,
    quoted: o.Quoted = None,
    header: o.Header = None,
    encoding: o.Encoding = None,
) -> None:
    """Score a model, or another aligner's output, against gold."""
    from ..about import __version__
    from ..errors import AlignError
    from ..evaluation import links, ratings
    from ..evaluation.text import as_text
    from ..formats.docbin import is_docbin
    from ..formats.gold import read_gold, read_predicted_links
    from ..formats.output import check_output, writing
    from ..formats.rated import has_ratings, read_rated
    from ..pipeline.loading import load_pipeline

    check_output(json_path, [gold, predictions, against_predictions])
    if (model and predictions) or (against and against_predictions):
        raise AlignError(
            "Each side of the evaluation is a model or a file of predictions. Give one of the two."
        )
    layout = o.layout(source_column, target_column, separator, quoted, header, encoding)
    settings: dict[str, Any] = {
        "threshold": threshold,
        "style": style and style.value,
        "similarity": similarity,
        "ppdb": ppdb,
    }
    files = {"ours": predictions, "theirs": against_predictions}
    models = {"ours": (model, settings), "theirs": (against, {"ppdb": ppdb})}
    sides = ["ours", "theirs"] if against or against_predictions else ["ours"]
    found: dict[str, Any] = {}
    if label_column or (not is_docbin(gold) and has_ratings(gold, layout)):
        if possible or raw or lower:
            raise AlignError(
                f"{gold} holds ratings, and --possible, --raw and --lower are for links. Leave them"
                " out."
            )
        sets = read_rated(gold, layout, label_column)
        for side in sides:
            if file := files[side]:
                found[side] = ratings.read_predictions(file, sets)
            else:
                found[side] = ratings.predict(
                    load_pipeline(pipeline, models[side][0], **models[side][1]), sets
                )
        report = ratings.report(found["ours"], sets, worst=worst, against=found.get("theirs"))
    else:
        pairs = read_gold(gold, layout=layout)
        if lower:
            pairs = [
                replace(
                    p, source=list(map(str.lower, p.source)), target=list(map(str.lower, p.target))
                )
                for p in pairs
            ]
        for side in sides:
            if file := files[side]:
                found[side] = links.Predictions(
                    f"spacy-align:{__version__}|file:{file.name}", read_predicted_links(file, pairs)
                )
        docs = {}
        for side in sides:
            nlp = load_pipeline(pipeline, models[side][0], **models[side][1])
            docs[side] = links.parse_gold(nlp, pairs)
            if side not in found:
                found[side] = (
                    links.predict_from_text(nlp, pairs) if raw else links.predict(nlp, docs[side])
                )
        report = links.report(
            found["ours"],
            pairs,
            docs["ours"],
            possible=possible,
            worst=worst,
            against=found.get("theirs"),
        )
        report["signature"] += "|case:lower" * lower
    if str(json_path) != "-":
        print(as_text(report))
    if json_path is not None:
        with writing(json_path) as stream:
            stream.write(json.dumps(report, indent=2).encode() + b"\n")
