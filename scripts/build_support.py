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
    WordScores,
    answer_features,
    is_unsure,
    pooled,
    scored_by_trees,
    with_encoder,
)
from spacy_align.claims.word_encoder import (
    by_range,
    encoder_input,
    encoder_texts,
    load_word_encoder,
)
from spacy_align.judge.weights import judge_folder
from spacy_align.learning import log_odds_of, sigmoid
from spacy_align.learning.network import Features
from spacy_align.learning.trees import BoostedTrees, as_table, fit_trees
from spacy_align.model import load_model

ENCODER_FOLD = 0  # the encoder's adapter has seen neither this fold nor QAGS
EDITS = ("BUMP", "SummEdits", "by rule")
# The weight of a claim of each corpus in the regressions
WEIGHTS = {"RAGTruth": 1, "QAGS": 8, "WiCE": 0.1} | dict.fromkeys(EDITS, 0.1)
# The share of sound answers that the score is calibrated to, without the encoder and with it. These
# keep the sound answers that fail at 0.5 under 25% and 18%.
_SOUND_SHARES = 0.5, 0.55
TREES = {"max_iter": 90, "learning_rate": 0.09, "max_leaf_nodes": 16, "min_samples_leaf": 200}
TREES |= {"max_features": 0.2, "l2_regularization": 100, "max_bins": 31}


@dataclass
class ClaimExample:
    is_unsupported: bool
    characters: tuple[int, int]
    ranges: np.ndarray  # (terms, 2): their characters in the answer; none without evidence
    labels: np.ndarray
    table: np.ndarray
    texts: tuple[str, str, str]  # for the encoder
    pooled: Features = field(default_factory=dict)  # by trees that have not seen it
    scored: Scored | None = None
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


def _fit_trees(
    claims: Sequence[ClaimExample], weights: Sequence[float], columns: Sequence[str]
) -> BoostedTrees:
    sizes = [len(claim.labels) for claim in claims]
    # Most words are in sound claims, and a quarter of those teaches as much.
    chances = np.repeat([1 if claim.is_unsupported else 1 / 4 for claim in claims], sizes)
    by_word = np.repeat(weights, sizes) / chances
    kept = (np.random.default_rng(0).random(len(chances)) < chances) & (by_word > 0)
    table, labels = (
        np.concatenate([vars(c)[key] for c in claims])[kept] for key in ("table", "labels")
    )
    return fit_trees(table, columns, labels, by_word[kept], **TREES)


def fit_words(
    examples: Iterable[AnswerExample], columns: Sequence[str]
) -> tuple[BoostedTrees, BoostedTrees]:
    """Fit the trees for what answers add, and those for edits."""
    found = with_evidence(examples)
    claims = [claim for claim, _ in found]
    added = [0 if one.corpus in EDITS else min(WEIGHTS[one.corpus], 1) for _, one in found]
    edited = [1 if one.corpus in EDITS else 0.3 * (not c.is_unsupported) for c, one in found]
    return _fit_trees(claims, added, columns), _fit_trees(claims, edited, columns)


def fit_linear(
    rows: Sequence[dict], labels: Iterable[Any], origins: Sequence[AnswerExample] = ()
) -> Features:
    """Fit a logistic regression. A row's values may be arrays, with one item for each label.

    Each corpus of the `origins` has its weight, and an intercept of its own. RAGTruth's is kept.
    """
    tables = [np.column_stack(np.broadcast_arrays(*row.values())) for row in rows]
    table, weights = np.concatenate(tables), None
    if origins:
        sizes = list(map(len, tables))
        weights = np.repeat([WEIGHTS[one.corpus] for one in origins], sizes)
        parts = np.repeat([f"{one.corpus} {one.part}" for one in origins], sizes)
        others = [part for part in np.unique(parts) if not part.startswith("RAGTruth")]
        table = np.column_stack([table, *(10.0 * (parts == part) for part in others)])
    fitted = LogisticRegression(max_iter=1000).fit(table, np.hstack(list(labels)), weights)
    found = np.append(fitted.coef_[0][: len(rows[0])], fitted.intercept_).round(3).tolist()
    return dict(zip([*rows[0], "bias"], found, strict=True))


def fit_claims(claims: Sequence[tuple[ClaimExample, AnswerExample]]) -> Features:
    rows, labels = ([vars(c)[key] for c, _ in claims] for key in ("pooled", "is_unsupported"))
    return fit_linear(rows, labels, [one for _, one in claims])


def score_held_out(examples: Sequence[AnswerExample], columns: Sequence[str]) -> Features:
    """Score each claim by trees that were fitted without its fold. Return the claims' weights."""
    trees = [
        fit_words((one for one in examples if one.fold != fold), columns) for fold in range(FOLDS)
    ]
    claims = with_evidence(examples)
    words = [
        WordScores(*(model(claim.table) for model in trees[one.fold])) for claim, one in claims
    ]
    for (claim, _), found in zip(claims, words, strict=True):
        claim.pooled = pooled(found, claim.table, columns)
    fitted = fit_claims(claims)
    for (claim, _), found in zip(claims, words, strict=True):
        claim.scored = scored_by_trees(fitted, found, claim.table, columns)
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
    labels = np.array([not one.answer.unsupported for one in answers])
    fitted = fit_linear(rows, labels)
    shift = log_odds_of(np.array(_SOUND_SHARES[has_encoder])) - log_odds_of(labels.mean())
    fitted["bias"] = round(fitted["bias"] + float(shift), 3)
    return fitted


def fit_scorer(
    examples: Sequence[AnswerExample], columns: Sequence[str], workspace: Workspace | None
) -> ClaimScorer:
    """With a workspace, also fit how the encoder corrects the trees."""
    scorer = ClaimScorer(
        *fit_words(examples, columns), {"claim": score_held_out(examples, columns)}
    )
    scorer.weights["answer"] = _fit_answers(examples, scorer, False)
    if workspace is not None:
        fit_corrections(examples, scorer, workspace)
    return scorer


def fit_corrections(
    examples: Sequence[AnswerExample], scorer: ClaimScorer, workspace: Workspace
) -> None:
    encode_held_out(examples, workspace)
    held_out = [one for one in examples if one.fold == ENCODER_FOLD and one.corpus != "QAGS"]
    claims, origins = zip(*(one for one in with_evidence(held_out) if one[0].encoded), strict=True)
    words, wholes = zip(
        *(with_encoder(claim.scored, claim.encoded) for claim in claims), strict=True
    )
    scorer.weights["encoded words"] = fit_linear(words, (claim.labels for claim in claims), origins)
    scorer.weights["encoded claim"] = fit_linear(
        wholes, (c.is_unsupported for c in claims), origins
    )
    scorer.weights["encoded answer"] = _fit_answers(held_out, scorer, True)


def save_scorer(scorer: ClaimScorer, model: str) -> None:
    folder, inputs = judge_folder(), "parsed" if model == "fast" else "unparsed"
    scorer.added.save(folder / f"support-added-{inputs}.npz")
    scorer.edited.save(folder / f"support-edited-{inputs}.npz")
    (folder / f"support-{inputs}.json").write_text(json.dumps(scorer.weights, indent=1) + "\n")


def build_support(corpora: Corpora, workspace: Workspace, model: str) -> None:
    examples, columns = read_examples(support_items(corpora, workspace), model)
    save_scorer(fit_scorer(examples, columns, workspace if model == "fast" else None), model)
