"""The bundled models on every test set: links, robustness, calibration, similarity, paraphrase."""

from setting import UNPARSED, arguments, as_gold, percent, table  # isort: skip

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from calibration import calibration_error, reliability
from corpora import MSRP_TEST, TEST
from scipy.stats import bootstrap
from spacy.language import Language
from spacy.tokens import Doc

from spacy_align import Alignment, align_pairs
from spacy_align.aligners.features import Grid
from spacy_align.aligners.link_scores import count_links, different_words, macro
from spacy_align.aligners.prediction import longer_first
from spacy_align.files.gold_pair import GoldPair
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline, set_aligner
from spacy_align.tools.evaluate import link_report, rating_report
from spacy_align.tools.evaluate.systems import lower_cased

STYLED = ("lite", "fast", "accurate", "large", "multilingual")
RECORD = 92.4  # on MTRef with possible links: Lan et al. 2021
CASED = ("MSR", "Edinburgh++")


def f1(results: Sequence[Alignment], gold: Sequence[GoldPair], possible: bool = False) -> str:
    predicted = ({*r.pairs, *(r.possible if possible else ())} for r in results)
    expected = (pair.sure | pair.possible if possible else pair.sure for pair in gold)
    return f"{100 * macro(count_links(predicted, expected)).f1:.2f}"


def different_f1(results: Sequence[Alignment], gold: Sequence[GoldPair]) -> str:
    links = (set(result.pairs) for result in results), (pair.sure for pair in gold)
    return f"{100 * different_words(*links, [(p.source, p.target) for p in gold]).f1:.2f}"


def over_the_record(results: Sequence[Alignment], gold: Sequence[GoldPair]) -> str:
    predicted = ({*result.pairs, *result.possible} for result in results)
    counts = count_links(predicted, (pair.sure | pair.possible for pair in gold))
    found = bootstrap(
        [np.arange(len(counts))], lambda at: 100 * macro(counts[at]).f1 - RECORD, rng=0
    ).confidence_interval
    margin = 100 * macro(counts).f1 - RECORD
    return f"Over {RECORD}: {margin:+.2f}, 95% interval {found.low:+.2f} to {found.high:+.2f}"


def pruning(nlp: Language, gold: Sequence[GoldPair], docs: Sequence[tuple[Doc, Doc]]) -> str:
    """The shares of the cells, and of the gold links, that stage 2 of `fast` never sees."""
    model: Any = find_aligner(nlp).predictor
    stage_one = replace(model.aligner, second=()).build(model.weights)
    counts = np.zeros((2, 2))
    for pair, both in zip(gold, docs, strict=True):
        example = as_gold(pair, both)
        example = longer_first(example)
        grid = Grid([example[:2]], model.lexicon)
        skipped = stage_one.probabilities(grid).max(axis=0)[0] < model.aligner.floor
        for row, some in zip(
            counts, (skipped, skipped[example.links.source, example.links.target]), strict=True
        ):
            row += some.sum(), some.size
    return " / ".join(percent(part / whole) for part, whole in counts)


def plot(curves: dict[str, dict[str, np.ndarray]], path: Path) -> None:
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, len(curves), figsize=(4.2 * len(curves), 4), squeeze=False)
    for axes, (model, by_corpus) in zip(panels[0], curves.items(), strict=True):
        axes.plot([0, 1], [0, 1], color="grey", linewidth=0.8)
        for (name, bins), marker in zip(by_corpus.items(), "os^vD", strict=False):
            axes.plot(bins[:, 0], bins[:, 1], marker=marker, markersize=4, label=name)
        axes.set(title=model, xlabel="Predicted probability", ylabel="Share that are sure links")
    panels[0, 0].legend()
    figure.tight_layout()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = arguments(__doc__, "rules", "paper", *STYLED)
    parser.add_argument("--plot", type=Path, help="write the reliability plot here (matplotlib)")
    parser.add_argument("--pipelines", nargs="*", default=["en_core_web_md", "en_core_web_lg"])
    parser.add_argument("--only-links", action="store_true", help="stop after the first tables")
    args = parser.parse_args()
    golds = {name: args.corpora.test(name) for name in TEST}
    pipelines = cache(load_pipeline)

    def aligner(model: str, pipeline: str | None = None, style: str = "balanced") -> Language:
        base = load_pipeline(model=model, lang="en") if model in UNPARSED else pipelines(pipeline)
        return set_aligner(base, model, style=style)

    @cache
    def parsed(corpus: str, pipeline: str | None, lower: bool) -> Any:
        pairs = list(map(lower_cased, golds[corpus])) if lower else golds[corpus]
        return link_report.parse_gold(pipelines(pipeline), pairs)

    def run(
        model: str,
        corpus: str,
        pipeline: str | None = None,
        lower: bool = False,
        style: str = "balanced",
    ) -> list[Alignment]:
        return list(align_pairs(aligner(model, pipeline, style), parsed(corpus, pipeline, lower)))

    rows, different, errors, curves = [], [], [], {}
    for model in args.models:
        found = {corpus: run(model, corpus) for corpus in TEST}
        rows.append([model, *(f1(found[c], golds[c]) for c in TEST), "", ""])
        different.append([model, *(different_f1(found[c], golds[c]) for c in TEST)])
        if model in STYLED:
            sparing = run(model, "MSR", style="sparing")
            rows[-1][-2:] = (
                f1(sparing, golds["MSR"]),
                f1(found["MTRef"], golds["MTRef"], possible=True),
            )
            if model == "large":
                print(over_the_record(found["MTRef"], golds["MTRef"]))
            judged = {c: (found[c], golds[c]) for c in TEST} | {
                "MSR, sparing": (sparing, golds["MSR"])
            }
            curves[model] = {
                name: reliability(results, [p.sure for p in gold])
                for name, (results, gold) in judged.items()
            }
            together = reliability(
                [result for c in TEST for result in found[c]],
                [p.sure for c in TEST for p in golds[c]],
            )
            every = [*curves[model].values(), together]
            errors.append([model, *(f"{calibration_error(bins):.3f}" for bins in every)])
    table("F1 of links", ["", *TEST, "MSR, sparing", "MTRef with possible"], rows)
    table("F1 of links between different words", ["", *TEST], different)
    table("Calibration error", ["", *TEST, "MSR, sparing", "The four together"], errors)
    if "fast" in args.models:
        shares = [pruning(aligner("fast"), golds[c], parsed(c, None, False)) for c in TEST]
        table("Pruned by `fast`, in % of cells / of gold links", list(TEST), [shares])
    if args.plot:
        plot(curves, args.plot)

    if args.only_links:
        return

    def variations(model: str, corpus: str) -> list[str]:
        gold = golds[corpus]
        raw = macro(
            link_report.link_counts(link_report.predict_from_text(aligner(model), gold), gold)
        ).f1
        others = [
            f1(run(model, corpus, pipeline), gold) if model in set(STYLED) - set(UNPARSED) else ""
            for pipeline in args.pipelines
        ]
        return [
            model,
            corpus,
            f"{100 * raw:.2f}",
            f1(run(model, corpus, lower=True), gold),
            *others,
        ]

    table(
        "F1 on other input",
        ["", "", "raw text", "lower case", *args.pipelines],
        (variations(m, c) for m in args.models for c in CASED),
    )

    def rated(model: str, path: str, scorer: str | None = None) -> dict[str, float]:
        sets = args.corpora.rated(path)
        nlp = load_pipeline(model=model, similarity=scorer and f"spacy_align.{scorer}.v1")
        return rating_report.report(rating_report.predict(nlp, sets), sets)["scores"]

    # A year is reported only for a score that was not fitted on it.
    unfitted = [
        ("paper", None, 2013),
        ("rules", "HarmonicShare", 2014),
        ("rules", "AlignedShareAndVectors", 2015),
    ]
    years = [(model, None, 2015) for model in args.models] + [
        row for row in unfitted if row[0] in args.models
    ]
    table(
        "Similarity",
        ["", "Scorer", "STS", "Pearson"],
        (
            [m, s or "default", str(y), percent(rated(m, f"sts/{y}", s)["pearson"])]
            for m, s, y in years
        ),
    )
    scores = ((model, rated(model, MSRP_TEST)) for model in args.models)
    table(
        "Paraphrase, on MSRP",
        ["", "Accuracy", "F1"],
        ([m, percent(s["accuracy"]), percent(s["f1"])] for m, s in scores),
    )


if __name__ == "__main__":
    main()
