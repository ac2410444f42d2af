"""Rebuild our rows of the 2015 paper's Tables 1 to 7, and the 2014 aligner's figures, as Markdown.

Every ablation is `spacy train configs/paper.cfg` with one override. All systems use PPDB.
"""

import argparse
import contextlib
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from build_models import ROOT, read_ratings, trained, with_scorers
from corpora import MSRP_TEST, PPDB, Corpora, write_docbin
from reporting import percent, table
from spacy.util import load_config
from workspace import DEFAULT_FOLDER

from spacy_align.aligners import Rules
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import Model, load_model
from spacy_align.registry import describe
from spacy_align.text.english import Lexicon, Paraphrases
from spacy_align.tools.evaluate import link_report, rating_report

CORPORA = ("MSR", "Edinburgh++")
ALIGNER = "components.monolingual_aligner"


def without(groups: str) -> dict[str, Any]:
    model = load_config(ROOT / "configs" / "paper.cfg")["components"]["monolingual_aligner"][
        "model"
    ]
    named = {name.split(".")[1]: name for name in model["first"] + model["second"]}
    return {f"{ALIGNER}.model.without": [named[name] for name in groups.split()]}


# The override, and the published P, R and F1 on each corpus
FULL = {}, "95.4 / 89.0 / 92.1", "92.1 / 85.2 / 88.5"
ABLATIONS = {
    "Table 4: stage 2": {
        "Two stages": FULL,
        "Stage 1 only": (
            {f"{ALIGNER}.model.second": []},
            "92.9 / 85.6 / 89.1",
            "93.0 / 79.0 / 85.4",
        ),
    },
    "Table 5: without stage 1 features": {
        "Lexical": (
            without("WordSimilarity Strings Names"),
            "95.1 / 82.8 / 88.5",
            "90.9 / 84.0 / 87.3",
        ),
        "Resources": ({f"{ALIGNER}.resources": False}, "96.0 / 87.0 / 91.3", "92.2 / 84.3 / 88.1"),
        "Contextual": (
            without("WordDependencies EntityDependencies WordSurface EntitySurface"),
            "89.0 / 79.2 / 83.9",
            "89.9 / 66.3 / 76.3",
        ),
        "Dependency": (
            without("WordDependencies EntityDependencies"),
            "95.3 / 88.2 / 91.6",
            "91.9 / 84.9 / 88.3",
        ),
        "Surface": (
            without("WordSurface EntitySurface"),
            "94.4 / 85.6 / 89.8",
            "90.6 / 76.9 / 83.2",
        ),
        "Word-based": (
            without("WordDependencies WordSurface"),
            "94.6 / 87.7 / 91.0",
            "92.0 / 85.1 / 88.4",
        ),
        "Entity-based": (
            without("EntityDependencies EntitySurface"),
            "95.5 / 89.0 / 92.1",
            "92.1 / 85.1 / 88.5",
        ),
    },
    "Table 6: without stage 2 features": {
        "Probabilities": (without("Competition"), "87.3 / 90.7 / 88.9", "86.4 / 86.9 / 86.7"),
        "Matching": (without("Matching"), "95.3 / 87.9 / 91.5", "92.3 / 84.6 / 88.3"),
        "Word similarity": (
            without("CooperatingSimilarity"),
            "95.5 / 88.4 / 91.8",
            "92.7 / 84.7 / 88.5",
        ),
    },
}
PAIR_TYPES = {
    "nne-c, nne-c": ("95.7 / 84.3 / 89.7", "92.2 / 89.2 / 90.7"),
    "nne-c, nne-f": ("100.0 / 2.7 / 5.3", "61.4 / 7.7 / 13.6"),
    "nne-c, ne-c": ("89.2 / 66.7 / 76.3", "71.9 / 43.4 / 54.1"),
    "nne-f, nne-f": ("90.7 / 86.0 / 88.3", "93.4 / 86.5 / 89.8"),
    "nne-p, nne-p": ("99.4 / 99.2 / 99.3", "93.0 / 91.5 / 92.2"),
    "ne-c, ne-c": ("96.2 / 97.8 / 97.0", "90.9 / 94.2 / 92.6"),
}
HEADER = ["", "MSR", "published", "Edinburgh++", "published"]


class Reproduction:
    def __init__(self, data: Path, work: Path) -> None:
        self.corpora, self.work, self.ppdb = Corpora(data), work, data / PPDB
        self.nlp = load_pipeline()
        self.rules = Model("rules", describe(Rules()), lexicon=Lexicon(Paraphrases.read(self.ppdb)))
        self.tests = {name: self.corpora.test(name) for name in CORPORA}
        self.docs = {
            name: link_report.parse_gold(self.nlp, gold) for name, gold in self.tests.items()
        }
        self.paper = cache(self._paper)

    def _paper(self, corpus: str, row: str = "Two stages") -> Model:
        if (finished := self.work / f"{corpus} {row}" / "model-last").exists():
            return load_model(str(finished))
        overrides = next(rows[row][0] for rows in ABLATIONS.values() if row in rows)
        train = self.corpora.write_train([corpus], self.work / corpus)
        dev = write_docbin(self.corpora.train(corpus)[:20], self.work / "dev.spacy")
        with contextlib.redirect_stdout(sys.stderr):
            return trained(
                "paper",
                train,
                dev,
                finished.parent,
                **{"paths.ppdb": str(self.ppdb)},
                **overrides,
            )

    def _predict(self, model: Model, corpus: str) -> link_report.Predictions:
        find_aligner(self.nlp).predictor = model
        return link_report.predict(self.nlp, self.docs[corpus])

    def links(self, model: Model, corpus: str, against: Model | None = None) -> dict[str, Any]:
        others = against and self._predict(against, corpus)
        return link_report.report(
            self._predict(model, corpus), self.tests[corpus], self.docs[corpus], against=others
        )

    def rated(self, model: Model, path: str, scorer: str | None = None) -> dict[str, float]:
        find_aligner(self.nlp).predictor = (
            model.with_scorer(f"spacy_align.{scorer}.v1") if scorer else model
        )
        sets = self.corpora.rated(path)
        return rating_report.report(rating_report.predict(self.nlp, sets), sets)["scores"]


def spelt(scores: dict[str, float], names: Iterable[str] = ("precision", "recall", "f1")) -> str:
    return " / ".join(percent(scores[name]) for name in names)


def beside(name: str, predicted: Iterable[str], published: Sequence[str]) -> list[str]:
    return [name, *(cell for both in zip(predicted, published, strict=True) for cell in both)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument(
        "--work",
        type=Path,
        default=DEFAULT_FOLDER / "reproduction",
        help="finished trainings in this folder are reused",
    )
    args = parser.parse_args()
    run = Reproduction(args.data, args.work)

    four = ("precision", "recall", "f1", "exact")
    paper = [run.links(run.paper(corpus), corpus, against=run.rules) for corpus in CORPORA]
    rows = [
        beside(
            "2014 rules",
            (spelt(r["against"]["macro"], four) for r in paper),
            ["93.7 / 89.8 / 91.7 / 43.8", "93.5 / 82.5 / 87.6 / 18.3"],
        ),
        beside(
            "2015 two-stage",
            (spelt(r["macro"], four) for r in paper),
            [f"{FULL[1]} / 47.3", f"{FULL[2]} / 18.3"],
        ),
        beside(
            "Wilcoxon p between them",
            (f"{r['against']['wilcoxon_p']:.2g}" for r in paper),
            ["< 0.01"] * 2,
        ),
    ]
    table("Table 1: alignment, as P / R / F1 / exact", HEADER, rows)

    fitting = read_ratings(run.corpora, load_pipeline(model="rules"), DEFAULT_FOLDER)
    two_stage = with_scorers(run.paper("MSR"), "ProbabilitySum", *fitting)
    rules = with_scorers(run.rules, "HarmonicShare", *fitting)
    similarities = [
        ("2015 two-stage", two_stage, None, 2013, "67.8"),
        ("2014 rules, harmonic share", rules, None, 2013, "67.2"),
        ("2014 rules, harmonic share", rules, None, 2014, "73.4"),
        ("2014 rules, aligned share", rules, "AlignedShare", 2015, "79.2"),
        ("2014 rules, S1", rules, "AlignedShareAndVectors", 2015, "80.15"),
    ]
    rows = [
        [name, str(year), percent(run.rated(model, f"sts/{year}", scorer)["pearson"]), published]
        for name, model, scorer, year, published in similarities
    ]
    table("Table 2 and the DLS@CU systems: similarity", ["", "STS", "Pearson", "published"], rows)
    rows = [
        [name, spelt(run.rated(model, MSRP_TEST), ("accuracy", *four[:3])), published]
        for name, model, published in (
            ("2014 rules", rules, "73.4 / 76.6 / 86.4 / 81.2"),
            ("2015 two-stage", two_stage, "73.2 / 75.3 / 88.8 / 81.5"),
        )
    ]
    table("Table 3: paraphrase, as accuracy / P / R / F1", ["", "MSRP", "published"], rows)

    for title, ablations in ABLATIONS.items():
        rows = [
            beside(
                row,
                (spelt(run.links(run.paper(corpus, row), corpus)["macro"]) for corpus in CORPORA),
                published,
            )
            for row, (_, *published) in ablations.items()
        ]
        table(f"{title}, as P / R / F1", HEADER, rows)
    rows = [
        beside(name, (spelt(r["by_pair_type"][name]) for r in paper), published)
        for name, published in PAIR_TYPES.items()
    ]
    table("Table 7: pair types, as P / R / F1", HEADER, rows)


if __name__ == "__main__":
    main()
