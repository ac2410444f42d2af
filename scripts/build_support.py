"""Fit the word model of `support` and its two regressions, on RAGTruth. `build.py` runs this."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from corpora import Corpora
from sklearn.linear_model import LogisticRegression
from support_corpora import FOLDS, Answer, Item, ragtruth
from workspace import Workspace, pipeline

from spacy_align import Sources
from spacy_align.learning.feature_network import Features
from spacy_align.learning.trees import BoostedTrees
from spacy_align.meaning.claims.premises import Reading, load_reader, read_one
from spacy_align.meaning.claims.scoring import (
    COPIED,
    ClaimScorer,
    Scored,
    answer_features,
    pooled,
    scored_claim,
    word_table,
)
from spacy_align.meaning.claims.word_features import Facts
from spacy_align.meaning.judge.passage_entailment import Entail
from spacy_align.meaning.judge.settings import judge_folder
from spacy_align.tools.support.checking import Check, compare_with_evidence, find_evidence

TREES = {"max_iter": 90, "learning_rate": 0.09, "max_leaf_nodes": 16, "min_samples_leaf": 200}
TREES |= {"max_features": 0.2, "l2_regularization": 100, "max_bins": 31}


@dataclass
class ClaimExample:
    is_unsupported: bool
    characters: tuple[int, int]
    is_copy: bool
    facts: Facts | None = None  # None without evidence
    ranges: Sequence[tuple[int, int]] = ()  # the characters of its terms
    labels: Sequence[bool] = ()  # of its terms
    differing: np.ndarray | None = None
    reading: Reading | None = None  # if the entailment model has read it
    words: np.ndarray | None = None  # the log-odds of its terms, by trees that have not seen it

    def scored(self, weights: Features) -> Scored:
        if self.facts is None or self.is_copy:
            return Scored(COPIED * self.is_copy, np.zeros(len(self.ranges)))
        return scored_claim(weights, self.facts, self.words, self.reading)


class AnswerExample(NamedTuple):
    item: Item
    answer: Answer
    claims: list[ClaimExample]


def _example(check: Check, answer: Answer, entail: Entail | None) -> ClaimExample:
    def is_marked(start: int, end: int) -> bool:
        return any(a < end and start < b for a, b in answer.unsupported)

    whole = check.part.start, check.part.end
    example = ClaimExample(is_marked(*whole), whole, check.is_copy)
    if check.sentences and check.is_own.any():
        example.facts = check.facts
        example.ranges = [(s.start_char, s.end_char) for s in check.term_spans if s is not None]
        example.labels = [is_marked(*characters) for characters in example.ranges]
        if entail and not check.is_copy:
            example.reading = read_one(entail, check.question())
            example.differing = check.comparison.differing()[check.is_own]
    return example


def read_examples(
    items: Iterable[Item], workspace: Workspace, read_all: bool = False, model: str = "fast"
) -> Iterator[AnswerExample]:
    """Check every answer. The entailment model reads a fixed third, unless told to read all."""
    nlp = pipeline(model)
    entail = workspace.remembering("support-entailment", lambda *texts: load_reader(None)(*texts))
    for item in items:
        sources, reader = Sources(nlp, item.sources), entail if read_all or item.is_read else None
        checks = [find_evidence(sources, nlp.make_doc(a.text), item.question) for a in item.answers]
        compare_with_evidence(nlp, [check for some in checks for check in some])
        for answer, some in zip(item.answers, checks, strict=True):
            claims = [_example(check, answer, reader) for check in some if check.part.claimed]
            yield AnswerExample(item, answer, claims)


def _with_evidence(examples: Iterable[AnswerExample]) -> list[ClaimExample]:
    return [claim for example in examples for claim in example.claims if claim.facts]


def fit_words(examples: Iterable[AnswerExample]) -> BoostedTrees:
    claims = _with_evidence(examples)
    columns = list(claims[0].facts.columns)
    table = np.concatenate([word_table(claim.facts, columns) for claim in claims])
    return fit_trees(table, columns, np.concatenate([claim.labels for claim in claims]), **TREES)


def score_words(trees: BoostedTrees, examples: Iterable[AnswerExample]) -> None:
    scorer = ClaimScorer(trees, {})
    for claim in _with_evidence(examples):
        claim.words = scorer.words(claim.facts)


def score_words_held_out(examples: Sequence[AnswerExample]) -> None:
    """Score the words that the regressions are fitted on by trees that lack their fold."""
    for fold in range(FOLDS):
        trees = fit_words(example for example in examples if example.item.fold != fold)
        score_words(trees, (e for e in examples if e.item.fold == fold and e.item.is_read))


def _fit_linear(rows: Sequence[Features], labels: Sequence[bool]) -> Features:
    fitted = LogisticRegression(max_iter=1000).fit([list(row.values()) for row in rows], labels)
    weights = np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()
    return dict(zip([*rows[0], "bias"], weights, strict=True))


def fit_regressions(examples: Sequence[AnswerExample]) -> dict[str, Features]:
    """Fit the regressions for a claim and for an answer, on answers that the model has read."""
    claims = [claim for claim in _with_evidence(examples) if claim.reading]
    rows = [pooled(claim.facts, claim.words, claim.reading) for claim in claims]
    of_claim = _fit_linear(rows, [claim.is_unsupported for claim in claims])
    answers = [example for example in examples if example.claims]
    scores = [[claim.scored(of_claim).score for claim in answer.claims] for answer in answers]
    rows = list(map(answer_features, scores))
    is_sound = np.array([not answer.answer.unsupported for answer in answers])
    return {"claim": of_claim, "answer": _fit_linear(rows, is_sound)}


def build_support(corpora: Corpora, workspace: Workspace) -> None:
    examples = list(read_examples(ragtruth(corpora), workspace))
    score_words_held_out(examples)
    weights = fit_regressions([example for example in examples if example.item.is_read])
    fit_words(examples).save(judge_folder() / "support-words.npz")
    (judge_folder() / "support.json").write_text(json.dumps(weights, indent=1) + "\n")


def fit_trees(
    table: np.ndarray,
    columns: Sequence[str],
    labels: np.ndarray,
    **settings: Any,
) -> BoostedTrees:
    """`settings` are those of scikit-learn's HistGradientBoostingClassifier."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    fitted = HistGradientBoostingClassifier(early_stopping=False, random_state=0, **settings)
    fitted.fit(table, labels)
    trees = [tree.nodes for (tree,) in fitted._predictors]
    sizes = np.array(list(map(len, trees)))
    roots, nodes = sizes.cumsum() - sizes, np.concatenate(trees)
    children = np.stack([nodes["left"], nodes["right"]], axis=1) + np.repeat(roots, sizes)[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    values = nodes["value"] + fitted._baseline_prediction.item() / len(trees)
    return BoostedTrees(
        list(columns),
        roots.astype(np.int32),
        nodes["feature_idx"].astype(np.int32),
        nodes["num_threshold"].astype(np.float32),
        children.astype(np.int32),
        values.astype(np.float32),
    )
