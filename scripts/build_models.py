"""Train one bundled model. `build.py` runs this, and it needs the extra `train`.

`large` learns from gold alone, and labels further pairs for the smaller models.
"""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from build_sentences import build_sentences
from corpora import MSRP_TRAIN, STS_TRAIN, TRAIN, Corpora, write_docbin
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc
from teacher import teachers_links
from workspace import Workspace

from spacy_align.aligners import Options, Rules
from spacy_align.aligners.prediction import Pair
from spacy_align.aligners.similarity.calibrating import SimilarityScorer, is_single
from spacy_align.files.gold_pair import GoldPair
from spacy_align.files.pairs.docbin import docs_to_bytes, gold_doc
from spacy_align.pipeline.aligning import read_sentences
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import Model, load_model, model_to_bytes
from spacy_align.registry import describe
from spacy_align.text.english.tables import DATA

ROOT = Path(__file__).resolve().parent.parent
RATING = "large", "multilingual"  # their encoders also learn to rate similarity
# The sets of pairs with the teacher's links that each student reads beside the gold
TAUGHT = dict.fromkeys(["fast", "lite", "accurate"], ("rated", "unlabelled"))
TAUGHT["multilingual"] = ("unlabelled",)
# The corpora of the models that do not read all. An encoder learns little from Wiki for its time.
GOLD = {
    # `paper` has one output, and Edinburgh++ has over twice the links. Copies stay in one fold.
    "paper": ["MSR", "MSR", "MSR", "Edinburgh++"],
    **dict.fromkeys(RATING, tuple(name for name in TRAIN if name != "Wiki train")),
}
HELD_BACK = 4  # every such STS pair is kept from an encoder that learns ratings
DEFAULT_SCORERS = {
    "rules": "AlignedShare",
    "paper": "ProbabilitySum",
    "fast": "Coverage",
    "lite": "Coverage",
    "accurate": "CoverageAndEncoder",
    "large": "CoverageAndEncoder",
    "multilingual": "LinkedShare",
}
SCORERS = ["ProbabilitySum", "HarmonicShare", "AlignedShare", "AlignedShareAndVectors", "Coverage"]


class Rated(NamedTuple):
    pairs: list[Pair]
    ratings: np.ndarray
    sets: np.ndarray  # the number of each pair's file


def trained(config: str, corpus: Path, dev: Path, output: Path, **overrides: Any) -> Model:
    """Run `spacy train` with a bundled config."""
    paths = {"paths.train": str(corpus), "paths.dev": str(dev)}
    train(ROOT / "configs" / f"{config}.cfg", output, overrides=paths | overrides)
    return load_model(str(output / "model-last"))


def rated_docs(corpora: Corpora) -> Iterator[Doc]:
    """The STS pairs that an encoder learns from. Its scorers are fitted on the rest."""
    nlp = spacy.blank("en")
    for index, pair in enumerate(chain.from_iterable(corpora.rated_train(*STS_TRAIN))):
        if index % HELD_BACK:
            source, target = ([t.text for t in nlp(text)] for text in (pair.source, pair.target))
            yield gold_doc(
                GoldPair("STS", source, target),
                nlp.vocab,
                rating=pair.rating,
            )


def read_ratings(
    corpora: Corpora, nlp: Language, work: Path, every: int = 1
) -> tuple[Rated, Rated]:
    """Every such pair of STS 2012 to 2014, and of MSRP's training set."""

    def read(*paths: str) -> Rated:
        sets = corpora.rated_train(*paths)
        pairs = [pair for rated in sets for pair in rated][::every]
        texts: list[Any] = [text for pair in pairs for text in (pair.source, pair.target)]
        if nlp.has_pipe("parser"):
            texts = list(map(Workspace(work).parsed("rated", texts).get, texts))
        return Rated(
            read_sentences(nlp, zip(texts[::2], texts[1::2], strict=True)),
            np.array([pair.rating for pair in pairs]),
            np.repeat(np.arange(len(sets)), list(map(len, sets)))[::every],
        )

    return read(*STS_TRAIN), read(MSRP_TRAIN)


def with_scorers(model: Model, default: str, graded: Rated, binary: Rated) -> Model:
    """Every scorer is fitted, so that choosing another in the config needs no refit."""
    names = dict.fromkeys([default, *SCORERS * model.is_english])
    scorers = [SimilarityScorer(f"spacy_align.{name}.v1") for name in names]
    by_rating, by_label = (
        model.evidence(scorers, rated_set.pairs, Options()) for rated_set in (graded, binary)
    )
    fitted = []
    for scorer, rated, labelled in zip(scorers, by_rating, by_label, strict=True):
        # A single score stays as its paper defines it.
        if not is_single(rated):
            scorer = scorer.fit_similarity(rated, graded.ratings, graded.sets)
        fitted.append(scorer.fit_paraphrase(labelled, binary.ratings > 0))
    return replace(model, scorers=fitted)


def links_of(name: str, corpora: Corpora, work: Path) -> Model:
    """Train a model's links. Only the teacher's are taken over from an earlier run."""
    shutil.rmtree(work / f"{name}-corpus", ignore_errors=True)
    corpus = corpora.write_train(GOLD.get(name, TRAIN), work / f"{name}-corpus")
    if name in TAUGHT:
        for path in teachers_links(corpora, TAUGHT[name], work):
            shutil.copy(path, corpus)
    if name in RATING:
        (corpus / "rated.spacy").write_bytes(docs_to_bytes(rated_docs(corpora)))
    # `spacy train` insists on a dev set. Nothing is chosen by it.
    dev = write_docbin(corpora.train("MSR")[:20], work / f"{name}-dev.spacy")
    overrides = {"initialize.components.monolingual_aligner.similarity_from": None}
    return replace(trained(name, corpus, dev, work / name, **overrides), name=name)


def build_model(name: str, corpora: Corpora, work: Path) -> None:
    """Write a model's file. With `fast`, also fit the sentence pairing that new models take."""
    model = Model(name, describe(Rules())) if name == "rules" else links_of(name, corpora, work)
    if name == "fast":
        model = replace(model, pairing=build_sentences(corpora, model))
    nlp = load_pipeline(model="rules" if model.annotations else "lite")
    find_aligner(nlp).predictor = model
    ratings = read_ratings(corpora, nlp, work, HELD_BACK if name in RATING else 1)
    model = with_scorers(model, DEFAULT_SCORERS[name], *ratings)
    (DATA / f"{name}.model").write_bytes(model_to_bytes(model))
