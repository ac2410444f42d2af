"""Rebuild the bundled models in spacy_align/data. Needs the `train` extra.

`fast` also learns from pairs that the bundled `accurate` labels, so that is built first.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from corpora import MSRP_TRAIN, TRAIN, Corpora, write_docbin
from spacy.cli.train import train

from spacy_align import align_pairs
from spacy_align.aligners import Options, Rules
from spacy_align.formats.docbin import docs_to_bytes
from spacy_align.formats.gold_pair import overlap_key
from spacy_align.lexicon.tables import DATA
from spacy_align.models import Model, load_model, model_to_bytes
from spacy_align.models.prediction import Pair
from spacy_align.pipeline.api import read_sentences
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.uses.judge import Judge, is_single

ROOT = Path(__file__).resolve().parent.parent
STS_TRAIN = "sts/2012", "sts/2013", "sts/2014"
CORPORA = {"paper": ["MSR", "Edinburgh++"], "fast": list(TRAIN), "accurate": list(TRAIN)}
DEFAULT_SCORERS = {
    "rules": "AlignedShare",
    "paper": "ProbabilitySum",
    "accurate": "CoverageAndEncoder",
    "fast": "Coverage",
}
SCORERS = ["ProbabilitySum", "HarmonicShare", "AlignedShare", "AlignedShareAndVectors", "Coverage"]


class Rated(NamedTuple):
    pairs: list[Pair]
    ratings: np.ndarray
    sets: np.ndarray  # the number of each pair's file


def trained(config: str, corpus: Path, dev: Path, output: Path, **overrides: Any) -> Model:
    """Run `spacy train`, unless its output is there already."""
    if not (output / "model-last").exists():
        paths = {"paths.train": str(corpus), "paths.dev": str(dev)}
        train(ROOT / "configs" / f"{config}.cfg", output, overrides=paths | overrides)
    return load_model(str(output / "model-last"))


def write_taught(corpora: Corpora, folder: Path) -> None:
    """DocBins of further pairs with the probabilities of `accurate`, in each style."""
    gold = [pair for name in TRAIN if name != "MTRef train" for pair in corpora.train(name)]
    known = {pair.key for pair in gold}
    sets = [one[::3] for one in corpora.rated_train(*STS_TRAIN)] + corpora.rated_train(MSRP_TRAIN)
    unique = {overlap_key(p.source, p.target): (p.source, p.target) for one in sets for p in one}
    texts: list[Any] = [both for key, both in unique.items() if key not in known]
    # The gold of these does not say which links are sure.
    dense = [(pair.source, pair.target) for pair in corpora.train("MTRef train")[::2]]
    for style, pairs in (("balanced", texts[::2] + dense), ("sparing", texts[1::2])):
        results = align_pairs(load_pipeline(model="accurate", style=style), pairs)
        (folder / f"taught-{style}.spacy").write_bytes(docs_to_bytes(r.source for r in results))


def read_ratings(corpora: Corpora) -> tuple[Rated, Rated]:
    """STS 2012 to 2014, and MSRP's training set."""
    nlp = load_pipeline()

    def read(*paths: str) -> Rated:
        sets = corpora.rated_train(*paths)
        pairs = [pair for one in sets for pair in one]
        return Rated(
            read_sentences(nlp, ((pair.source, pair.target) for pair in pairs)),
            np.array([pair.rating for pair in pairs]),
            np.repeat(np.arange(len(sets)), list(map(len, sets))),
        )

    return read(*STS_TRAIN), read(MSRP_TRAIN)


def with_judges(model: Model, default: str, graded: Rated, binary: Rated) -> Model:
    """Every scorer is fitted, so that choosing another in the config needs no refit."""
    judges = [Judge(f"spacy_align.{name}.v1") for name in dict.fromkeys([default, *SCORERS])]
    by_rating, by_label = (model.evidence(judges, one.pairs, Options()) for one in (graded, binary))
    fitted = []
    for judge, rated, labelled in zip(judges, by_rating, by_label, strict=True):
        # A single score stays as its paper defines it.
        if not is_single(rated):
            judge = judge.fit_similarity(rated, graded.ratings, graded.sets)
        fitted.append(judge.fit_paraphrase(labelled, binary.ratings > 0))
    return replace(model, judges=fitted)


def links_of(name: str, corpora: Corpora, work: Path) -> Model:
    corpus = corpora.write_train(CORPORA[name], work / f"{name}-corpus")
    if name == "fast" and not (work / name / "model-last").exists():
        write_taught(corpora, corpus)
    # `spacy train` insists on a dev set. Nothing is chosen by it.
    dev = write_docbin(corpora.train("MSR")[:20], work / "dev.spacy")
    no_judges = {"initialize.components.monolingual_aligner.similarity_from": None}
    return replace(trained(name, corpus, dev, work / name, **no_judges), name=name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("models", nargs="*", default=list(DEFAULT_SCORERS))
    parser.add_argument(
        "--work",
        type=Path,
        default=ROOT / "training",
        help="finished trainings in this folder are reused",
    )
    args = parser.parse_args()

    if unknown := set(args.models) - set(DEFAULT_SCORERS):
        parser.error(f"{', '.join(unknown)} is not among {', '.join(DEFAULT_SCORERS)}")

    corpora = Corpora(args.data)
    ratings = read_ratings(corpora)
    for name in filter(args.models.__contains__, DEFAULT_SCORERS):
        model = Model(name, Rules()) if name == "rules" else links_of(name, corpora, args.work)
        (DATA / f"{name}.model").write_bytes(
            model_to_bytes(with_judges(model, DEFAULT_SCORERS[name], *ratings))
        )
        print(f"Wrote {name}.model")


if __name__ == "__main__":
    main()
