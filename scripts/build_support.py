"""Fit the word model of `support`, and the regressions that pool it. `build.py` runs this."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from corpora import Corpora
from sklearn.linear_model import LogisticRegression
from support_corpora import FOLDS, Answer, Item, support_items
from workspace import Workspace, pipeline

from spacy_align import Sources
from spacy_align.claims.checking import Check, compare_with_evidence, find_evidence
from spacy_align.claims.scoring import (
    ClaimScorer,
    Scored,
    answer_features,
    is_unsure,
    linear,
    pooled,
    with_encoder,
)
from spacy_align.claims.word_encoder import (
    by_range,
    encoder_input,
    encoder_texts,
    load_word_encoder,
)
from spacy_align.judge.weights import judge_folder
from spacy_align.learning import sigmoid
from spacy_align.learning.network import Features
from spacy_align.learning.trees import BoostedTrees, as_table, fit_trees
from spacy_align.model import load_model

ENCODER_FOLD = 0  # the encoder's adapter has seen neither this fold nor QAGS
# The weight of a word of each corpus, where that is not 1
WEIGHTS = {"WiCE": 0.3, "BUMP": 0.7, "SummEdits": 0.5}
TREES = {"max_iter": 220, "learning_rate": 0.06, "max_leaf_nodes": 24, "min_samples_leaf": 80}
TREES |= {"max_features": 0.3, "l2_regularization": 20, "max_bins": 63}


@dataclass
class ClaimExample:
    is_unsupported: bool
    characters: tuple[int, int]
    ranges: np.ndarray  # (terms, 2): their characters in the answer; none without evidence
    labels: np.ndarray
    table: np.ndarray
    texts: tuple[str, str, str]  # for the encoder
    scored: Scored | None = None  # by trees that have not seen it
    encoded: Scored | None = None


@dataclass
class AnswerExample:
    corpus: str
    part: str
    fold: int
    answer: Answer
    claims: list[ClaimExample] = field(default_factory=list)

    @property
    def is_new_to_encoder(self) -> bool:
        return self.fold == ENCODER_FOLD or self.corpus == "QAGS"


def _example(check: Check, answer: Answer, columns: list[str]) -> ClaimExample:
    def is_marked(start: int, end: int) -> bool:
        return any(a < end and start < b for a, b in answer.unsupported)

    ranges, table = [], np.zeros((0, 0), np.float32)
    if check.sentences:
        features = check.features()
        columns += [name for name in features if name not in columns]
        ranges = [(s.start_char, s.end_char) for s in check.term_spans if s is not None]
        table = as_table(features, columns, len(check.is_own))[check.is_own]
    whole, labels = (
        (check.part.start, check.part.end),
        np.array([is_marked(*one) for one in ranges]),
    )
    return ClaimExample(
        is_marked(*whole), whole, np.array(ranges), labels, table, encoder_texts(check)
    )


def read_examples(items: Iterable[Item], model: str) -> tuple[list[AnswerExample], list[str]]:
    """Check every answer. Also return the names of the tables' columns."""
    nlp, examples, columns = pipeline(model), [], []
    for item in items:
        sources = Sources(nlp, item.sources)
        checks = [find_evidence(sources, nlp.make_doc(a.text), item.question) for a in item.answers]
        compare_with_evidence(nlp, [check for some in checks for check in some])
        for answer, some in zip(item.answers, checks, strict=True):
            claims = [_example(check, answer, columns) for check in some if check.part.claimed]
            examples.append(AnswerExample(item.corpus, item.part, item.fold, answer, claims))
    for claim, _ in with_evidence(examples):
        claim.table = np.pad(claim.table, ((0, 0), (0, len(columns) - claim.table.shape[1])))
    return examples, columns


def with_evidence(examples: Iterable[AnswerExample]) -> list[tuple[ClaimExample, AnswerExample]]:
    return [(claim, one) for one in examples for claim in one.claims if len(claim.table)]


def fit_words(examples: Iterable[AnswerExample], columns: Sequence[str]) -> BoostedTrees:
    claims, chance = with_evidence(examples), np.random.default_rng(0)
    labels = np.concatenate([claim.labels for claim, _ in claims])
    weights = np.concatenate(
        [np.full(len(c.labels), WEIGHTS.get(one.corpus, 1.0)) for c, one in claims]
    )
    # Most words are in sound claims, and a third of those teaches as much.
    chances = np.concatenate(
        [np.full(len(c.labels), 1 if c.is_unsupported else 1 / 3) for c, _ in claims]
    )
    kept = chance.random(len(chances)) < chances
    table = np.concatenate([claim.table for claim, _ in claims])[kept]
    return fit_trees(table, columns, labels[kept], (weights / chances)[kept], **TREES)


def fit_linear(rows: Sequence[dict], labels: Iterable[Any], weights: Any = None) -> Features:
    """Fit a logistic regression. A row's values may be arrays, with one item for each label."""
    table = np.concatenate([np.column_stack(np.broadcast_arrays(*row.values())) for row in rows])
    fitted = LogisticRegression(max_iter=500).fit(table, np.hstack(list(labels)), weights)
    found = np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()
    return dict(zip([*rows[0], "bias"], found, strict=True))


def score_held_out(examples: Sequence[AnswerExample], columns: Sequence[str]) -> Features:
    """Score each claim by trees that were fitted without its fold. Return the claims' regression."""
    trees = [
        fit_words((one for one in examples if one.fold != fold), columns) for fold in range(FOLDS)
    ]
    claims = with_evidence(examples)
    terms = [trees[one.fold](claim.table) for claim, one in claims]
    rows = [
        pooled(found, claim.table, columns) for found, (claim, _) in zip(terms, claims, strict=True)
    ]
    labels, weights = (
        [c.is_unsupported for c, _ in claims],
        [WEIGHTS.get(one.corpus, 1) for _, one in claims],
    )
    fitted = fit_linear(rows, labels, weights)
    for (claim, _), row, found in zip(claims, rows, terms, strict=True):
        claim.scored = Scored(float(linear(fitted, row)), found)
    return fitted


def encode_held_out(examples: Iterable[AnswerExample], workspace: Workspace) -> None:
    """Let the encoder read the claims that it has not seen, and that the trees are unsure of."""
    encoder = load_word_encoder(load_model("large"))
    name = f"word-encoder-{abs(encoder.weights['words']).sum():.5f}"  # another adapter has another
    encode = workspace.remembering(name, lambda *texts: encoder(*texts)[0])
    for claim, _ in with_evidence(one for one in examples if one.is_new_to_encoder):
        if is_unsure(claim.scored):
            log_odds = encode(*claim.texts)
            offsets = encoder_input(encoder.model.base.tokenizer, *claim.texts).offsets
            terms = by_range(log_odds, offsets, claim.ranges - claim.characters[0])
            claim.encoded = Scored(float(log_odds[0]), terms)


def final_scores(
    example: AnswerExample, scorer: ClaimScorer, has_encoder: bool
) -> Iterator[Scored | None]:
    for claim in example.claims:
        is_corrected = has_encoder and claim.encoded is not None
        yield scorer.corrected(claim.scored, claim.encoded) if is_corrected else claim.scored


def claim_score(scored: Scored | None) -> float:
    return 0.0 if scored is None else 1 - float(sigmoid(np.array(scored.claim)))


def _fit_answers(
    examples: Iterable[AnswerExample], scorer: ClaimScorer, has_encoder: bool
) -> Features:
    answers = [one for one in examples if one.corpus == "RAGTruth" and one.claims]
    rows = [
        answer_features(list(map(claim_score, final_scores(one, scorer, has_encoder))))
        for one in answers
    ]
    return fit_linear(rows, (not one.answer.unsupported for one in answers))


def fit_scorer(
    examples: Sequence[AnswerExample], columns: Sequence[str], workspace: Workspace | None
) -> ClaimScorer:
    """With a workspace, also fit how the encoder corrects the trees."""
    scorer = ClaimScorer(fit_words(examples, columns), {"claim": score_held_out(examples, columns)})
    scorer.weights["answer"] = _fit_answers(examples, scorer, False)
    if workspace is not None:
        fit_corrections(examples, scorer, workspace)
    return scorer


def fit_corrections(
    examples: Sequence[AnswerExample], scorer: ClaimScorer, workspace: Workspace
) -> None:
    encode_held_out(examples, workspace)
    held_out = [one for one in examples if one.fold == ENCODER_FOLD and one.corpus != "QAGS"]
    claims = [claim for claim, _ in with_evidence(held_out) if claim.encoded is not None]
    words, wholes = zip(
        *(with_encoder(claim.scored, claim.encoded) for claim in claims), strict=True
    )
    scorer.weights["encoded words"] = fit_linear(words, (claim.labels for claim in claims))
    scorer.weights["encoded claim"] = fit_linear(wholes, (c.is_unsupported for c in claims))
    scorer.weights["encoded answer"] = _fit_answers(held_out, scorer, True)


def save_scorer(scorer: ClaimScorer, model: str) -> None:
    path = judge_folder() / ("support-parsed.npz" if model == "fast" else "support-unparsed.npz")
    scorer.trees.save(path)
    path.with_suffix(".json").write_text(json.dumps(scorer.weights, indent=1) + "\n")


def build_support(corpora: Corpora, workspace: Workspace, model: str) -> None:
    examples, columns = read_examples(support_items(corpora, workspace), model)
    save_scorer(fit_scorer(examples, columns, workspace if model == "fast" else None), model)
