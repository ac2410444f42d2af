"""The report on one system, or on one against a second."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ...about import __version__
from ...errors import AlignError
from ...files.gold.gold_files import read_predicted_links
from ...files.gold.marked import has_chunks, read_chunks, read_edits
from ...files.gold.rated import RatedSet
from ...files.gold_pair import GoldPair
from ...pipeline.aligning import align_pairs
from . import link_report, rating_report
from .meaning_report import chunks_report, edits_report

_FILE = f"spacy-align:{__version__}|file:"  # the signature of a file's predictions


class System(NamedTuple):
    """A file of predictions if there is one, and else the pipeline that is to make them."""

    file: Path | None
    load: Callable[[], Language]


def on_marks(load: Callable[[], Language], path: Path, worst: int) -> dict[str, Any]:
    """Report on a corpus of marked edits or chunks."""
    gold: Any = read_chunks(path) if has_chunks(path) else read_edits(path)
    results = list(align_pairs(load(), ((pair.source, pair.target) for pair in gold)))
    return (chunks_report if has_chunks(path) else edits_report)(results, gold, worst)


def on_ratings(
    systems: Sequence[System], sets: Sequence[RatedSet], worst: int, same_meaning: bool = False
) -> dict[str, Any]:
    """Report on rated pairs."""
    if same_meaning and not sets[0].is_binary:
        raise AlignError(f"{sets[0].name} holds no labels of 0 and 1. Leave --same-meaning out.")
    predicted, *others = (
        rating_report.read_predictions(file, sets)
        if file
        else rating_report.predict(load(), sets, same_meaning)
        for file, load in systems
    )
    report = rating_report.report(predicted, sets, worst, others[0] if others else None)
    return report | {"task": "same_meaning"} if same_meaning else report


def on_links(
    systems: list[System], gold: list[GoldPair], worst: int, possible: bool, raw: bool, lower: bool
) -> dict[str, Any]:
    """Report on gold links."""
    if lower:
        gold = list(map(lower_cased, gold))
    # Files come first, so that a bad one shows before anything is parsed.
    links = {
        i: link_report.Predictions(f"{_FILE}{file.name}", read_predicted_links(file, gold))
        for i, (file, _) in enumerate(systems)
        if file
    }
    nlp = systems[0].load()
    docs = link_report.parse_gold(nlp, gold)  # the report needs these for its word types
    for i in sorted(set(range(len(systems))) - links.keys()):
        nlp = systems[i].load() if i else nlp
        if raw:
            links[i] = link_report.predict_from_text(nlp, gold)
        else:
            links[i] = link_report.predict(nlp, link_report.parse_gold(nlp, gold) if i else docs)
    report = link_report.report(links[0], gold, docs, possible, worst, links.get(1))
    return report | {"signature": report["signature"] + "|case:lower"} if lower else report


def lower_cased(pair: GoldPair) -> GoldPair:
    """Return a gold pair in lower case."""
    source, target = ([word.lower() for word in side] for side in (pair.source, pair.target))
    return replace(pair, source=source, target=target)
