"""`spacy-align evaluate`"""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

from typer import Argument, Option

from ..errors import AlignError
from . import options as o


def evaluate(
    gold: Path = Argument(
        help="Gold links, STS, MSRP, a table with labels, arXivEdits, iSTS or QAGS."
    ),
    predictions: Path | None = Option(
        None,
        "--predictions",
        "--links",
        help="Score this file and no model: Pharaoh links, one number a line, or gold links.",
    ),
    against: str | None = Option(None, help="A second model, for the Wilcoxon test."),
    against_predictions: Path | None = Option(None, help="A second file, for the Wilcoxon test."),
    possible: bool = Option(False, "--possible", help="Count possible links on both sides."),
    raw: bool = Option(
        False, "--raw", help="Write the gold's tokens as ordinary text, and let spaCy tokenise."
    ),
    lower: bool = Option(False, "--lower", help="Lower-case the gold's tokens first."),
    worst: int = Option(0, min=0, help="List this many of the worst pairs."),
    json_path: Path | None = Option(
        None, "--json", help="Write the scores to this file; - is standard output."
    ),
    label_column: o.LabelColumn = None,
    same_meaning: o.SameMeaning = False,
    *,
    settings: "o.Settings",
    layout: o.Layout,
) -> None:
    """Score a model, or another aligner's output, against gold."""
    from ..files.answer_files import has_labelled_answers, read_labelled_answers
    from ..files.gold.gold_files import read_gold
    from ..files.gold.marked import has_chunks, has_edits
    from ..files.gold.rated import has_ratings, read_rated
    from ..files.output import check_output, writing
    from ..files.pairs.docbin import is_docbin
    from ..files.suffixes import output_format
    from ..tools.evaluate.support_scores import support_report
    from ..tools.evaluate.systems import System, on_links, on_marks, on_ratings
    from ..tools.evaluate.terminal import as_text

    check_output(json_path, [gold, predictions, against_predictions, *settings.files])
    output_format(json_path, ["json"])
    if (settings.model and predictions) or (against and against_predictions):
        raise AlignError("Each side of the evaluation is a model or a file. Give one of the two.")
    systems = [System(predictions, settings.load)]
    if against or against_predictions:
        shared = {name: settings.config[name] for name in ("ppdb", "lang")}
        other = replace(settings, model=against, config=shared)
        systems.append(System(against_predictions, other.load))
    is_support = has_labelled_answers(gold)
    if is_support or has_chunks(gold) or has_edits(gold):
        if predictions or len(systems) > 1 or possible or raw or lower:
            raise AlignError(
                f"{gold} holds edits, chunks or answers, on which one model is scored. Leave out "
                "--predictions, --against, --possible, --raw and --lower."
            )
        if is_support:
            report = support_report(settings.load(), read_labelled_answers(gold, layout), worst)
        else:
            report = on_marks(settings.load, gold, worst)
    elif label_column or same_meaning or (not is_docbin(gold) and has_ratings(gold, layout)):
        if possible or raw or lower:
            raise AlignError(f"{gold} holds ratings. Leave out --possible, --raw and --lower.")
        sets = read_rated(gold, layout, label_column)
        systems[0] = System(predictions, partial(settings.load_for, gold, sets[0].scored))
        report = on_ratings(systems, sets, worst, same_meaning)
    else:
        pairs = read_gold(gold, layout=layout)
        systems[0] = System(predictions, partial(settings.load_for, gold, pairs))
        report = on_links(systems, pairs, worst, possible, raw, lower)
    if str(json_path) != "-":
        print(as_text(report))
    if json_path is not None:
        with writing(json_path) as stream:
            stream.write(json.dumps(report, indent=2).encode() + b"\n")
