"""Fit the weights that pair sentences, on Aesop's fables. `build_models.py` runs this."""

import json
from collections.abc import Sequence
from unittest.mock import patch

import numpy as np
from corpora import Corpora, Story
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc, Span

from spacy_align.aligners import Options
from spacy_align.aligners.documents import long_texts
from spacy_align.aligners.documents.passages import FILE, by_links, by_words
from spacy_align.aligners.documents.segments import Segments
from spacy_align.aligners.prediction import Pair
from spacy_align.aligners.tokens import token_range
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import Model

Examples = dict[str, tuple[np.ndarray, list[bool]]]  # features and labels, for each evidence


def parsed(stories: Sequence[Story]) -> list[tuple[Doc, Doc]]:
    docs = list(load_pipeline().pipe(" ".join(side) for story in stories for side in story[:2]))
    return list(zip(docs[::2], docs[1::2], strict=True))


def gold_pairs(story: Story, source: Span, target: Span) -> set[tuple[int, int]]:
    """The pairs of the corpus's own sentences that have a word in these two Spans."""
    in_source, in_target = (
        np.searchsorted(
            np.cumsum([len(text) + 1 for text in texts]),
            [token.idx for token in span if token.is_alpha],
            "right",
        ).tolist()
        for texts, span in zip(story[:2], (source, target), strict=True)
    )
    return {(s, t) for s in in_source for t in in_target}


def examples(
    model: Model, stories: Sequence[Story], docs: Sequence[tuple[Doc, Doc]]
) -> list[Examples]:
    examples = []
    for story, both in zip(stories, docs, strict=True):
        pair = Pair(*map(model.read, both))
        with patch.object(long_texts, "WHOLE", 1000):
            cells = model.predict([pair], Options())[0].cells
        segments = [Segments(text, model.lexicon.tables) for text in pair]
        examples.append(by_evidence := {})
        for shared in (
            by_links(pair, cells),
            by_words(*segments, *(range(len(side)) for side in segments)),
        ):
            in_source, in_target = (
                [doc[slice(*token_range(text, words))] for words in ranges]
                for doc, text, ranges in zip(both, pair, shared.ranges, strict=True)
            )
            labels = [
                bool(gold_pairs(story, a, b) & story.links) for a in in_source for b in in_target
            ]
            by_evidence[shared.evidence] = shared.features().reshape(len(labels), -1), labels
    return examples


def fit(stories: Sequence[Examples]) -> dict[str, list[float]]:
    return {
        evidence: LogisticRegression(C=30, fit_intercept=False, max_iter=500)
        .fit(*map(np.concatenate, zip(*(story[evidence] for story in stories), strict=True)))
        .coef_[0]
        .round(2)
        .tolist()
        for evidence in stories[0]
    }


def build_sentences(corpora: Corpora, model: Model) -> dict[str, list[float]]:
    """Fit the weights on a model's links, write them, and return them."""
    stories = corpora.stories()
    weights = fit(examples(model, stories, parsed(stories)))
    FILE.write_text(json.dumps(weights) + "\n")
    return weights
