"""Adapt a pipeline's model to corrected pairs."""

import random
from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.training import Example

from ..errors import AlignError
from ..files.gold_pair import GoldPair
from ..files.pairs.docbin import gold_doc
from ..pipeline.component import find_aligner
from ..pipeline.model import Model
from ..pipeline.training.examples import LONGEST

FEWEST_PAIRS = 5  # to train on


def hold_back(pairs: Sequence[GoldPair], share: float) -> tuple[list[GoldPair], list[GoldPair]]:
    """Split pairs into those to train on and those to score. Copies of a pair stay together."""
    keys = list(dict.fromkeys(pair.key for pair in pairs))
    held = set(random.Random(0).sample(keys, max(round(share * len(keys)), share > 0)))
    return [pair for pair in pairs if pair.key not in held], [p for p in pairs if p.key in held]


def check_adaptable(nlp: Language, pairs: Sequence[GoldPair], place: str) -> None:
    """Refuse a model or a pair that `adapt` cannot train on."""
    model = find_aligner(nlp).predictor
    if "sparing" not in model.aligner.styles:  # only the networks have an output for it
        raise AlignError(f"The model `{model.name}` cannot be adapted. Use --model fast.")
    if (count := sum(bool(pair.sure) for pair in pairs)) < FEWEST_PAIRS:
        raise AlignError(
            f"{place}: leaves {count} pairs with links to train on. Correct at least "
            f"{FEWEST_PAIRS} beside those held back; about 100 do well."
        )
    for pair in pairs:
        if max(len(pair.source), len(pair.target)) > LONGEST:
            raise AlignError(
                f"{pair.place}: has a side of over {LONGEST} tokens. Aligners train on sentence "
                "pairs: split or remove it."
            )


def adapt_model(nlp: Language, pairs: Sequence[GoldPair]) -> Model:
    """Adapt a pipeline's model to some gold pairs, and return it.

    The pipeline is left with the new model. The pairs teach the style that it has.
    """
    aligner = find_aligner(nlp)
    name = aligner.predictor.name.removesuffix("-adapted")
    docs = (gold_doc(pair, nlp.vocab, aligner.options.style) for pair in pairs)
    aligner.initialize(lambda: [Example(doc, doc) for doc in docs], nlp=nlp, adapt=True)
    aligner.predictor = replace(aligner.predictor, name=f"{name}-adapted")
    return aligner.predictor
