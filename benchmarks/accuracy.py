"""The bundled models on every test set: links, calibration, similarity, paraphrase."""

from setting import UNPARSED, arguments, percent, table  # isort: skip

from collections.abc import Sequence

import numpy as np
from calibration import calibration_error, reliability
from corpora import MSRP_TEST, TEST
from scipy.stats import bootstrap
from speed import simalign

from spacy_align import Alignment, align_pairs
from spacy_align.aligners.link_scores import count_links, different_words, macro
from spacy_align.files.gold_pair import GoldPair
from spacy_align.pipeline.loading import load_pipeline, set_aligner
from spacy_align.tools.evaluate import link_report, rating_report

STYLED = ("lite", "fast", "accurate", "large", "multilingual")
RECORD = 92.4  # on MTRef with possible links: Lan et al. 2021


def f1(results: Sequence[Alignment], gold: Sequence[GoldPair], possible: bool = False) -> str:
    predicted = ({*result.pairs, *(result.possible if possible else ())} for result in results)
    expected = (pair.sure | pair.possible if possible else pair.sure for pair in gold)
    return f"{100 * macro(count_links(predicted, expected)).f1:.2f}"


def different_f1(results: Sequence[Alignment], gold: Sequence[GoldPair]) -> str:
    links = (set(result.pairs) for result in results), (pair.sure for pair in gold)
    return f"{100 * different_words(*links, [(p.source, p.target) for p in gold]).f1:.2f}"


def simalign_f1(gold: Sequence[GoldPair]) -> str:
    _, links, _ = simalign([(pair.source, pair.target) for pair in gold])
    return f"{100 * macro(count_links(links, (pair.sure for pair in gold))).f1:.2f}"


def over_the_record(results: Sequence[Alignment], gold: Sequence[GoldPair]) -> str:
    predicted = ({*result.pairs, *result.possible} for result in results)
    counts = count_links(predicted, (pair.sure | pair.possible for pair in gold))
    resampled = bootstrap(
        [np.arange(len(counts))], lambda rows: 100 * macro(counts[rows]).f1 - RECORD, rng=0
    ).confidence_interval
    margin = 100 * macro(counts).f1 - RECORD
    return (
        f"Over {RECORD}: {margin:+.2f}, 95% interval {resampled.low:+.2f} to {resampled.high:+.2f}"
    )


def main() -> None:
    parser = arguments(__doc__, "rules", "paper", *STYLED)
    parser.add_argument("--only-links", action="store_true", help="stop after the first tables")
    parser.add_argument("--simalign", action="store_true", help="needs `pip install simalign`")
    args = parser.parse_args()
    golds = {name: args.corpora.test(name) for name in TEST}
    parsing = load_pipeline()
    parsed = {name: link_report.parse_gold(parsing, gold) for name, gold in golds.items()}

    def run(model: str, corpus: str, style: str = "balanced") -> list[Alignment]:
        base = load_pipeline(model=model, lang="en") if model in UNPARSED else parsing
        return list(align_pairs(set_aligner(base, model, style=style), parsed[corpus]))

    rows, different = [], []
    for model in args.models:
        results = {corpus: run(model, corpus) for corpus in TEST}
        rows.append([model, *(f1(results[c], golds[c]) for c in TEST), "", "", ""])
        different.append([model, *(different_f1(results[c], golds[c]) for c in TEST)])
        if model in STYLED:
            every = [result for corpus in TEST for result in results[corpus]]
            bins = reliability(every, [pair.sure for corpus in TEST for pair in golds[corpus]])
            rows[-1][-3:] = (
                f1(run(model, "MSR", "sparing"), golds["MSR"]),
                f1(results["MTRef"], golds["MTRef"], possible=True),
                f"{calibration_error(bins):.3f}",
            )
        if model == "large":
            print(over_the_record(results["MTRef"], golds["MTRef"]))
    if args.simalign:
        rows.append(["SimAlign", *map(simalign_f1, golds.values()), "", "", ""])
    more = ["MSR, sparing", "MTRef with possible", "Calibration error"]
    table("F1 of links", ["", *TEST, *more], rows)
    table("F1 of links between different words", ["", *TEST], different)
    if args.only_links:
        return

    def rated(model: str, path: str) -> dict[str, float]:
        sets = args.corpora.rated(path)
        predictions = rating_report.predict(load_pipeline(model=model), sets)
        return rating_report.report(predictions, sets)["scores"]

    rows = []
    for model in args.models:  # no scorer was fitted on 2015
        sts, msrp = rated(model, "sts/2015"), rated(model, MSRP_TEST)
        rows.append([model, *map(percent, (sts["pearson"], msrp["accuracy"], msrp["f1"]))])
    table("Similarity and paraphrase", ["", "STS 2015, Pearson", "MSRP, accuracy", "F1"], rows)


if __name__ == "__main__":
    main()
