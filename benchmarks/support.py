"""`support` on RAGTruth by cross-validation over sources, and with each corpus left out."""

from setting import arguments, percent, table  # isort: skip

from collections.abc import Iterator, Sequence

import numpy as np
from build_support import (
    ENCODER_FOLD,
    AnswerExample,
    claim_score,
    final_scores,
    fit_claims,
    fit_scorer,
    fit_words,
    read_examples,
    with_evidence,
)
from support_corpora import support_items
from workspace import DEFAULT_FOLDER, Workspace

from spacy_align.claims.evaluation import auc, character_f1, support_scores
from spacy_align.claims.scoring import ClaimScorer, Scored, is_unsure
from spacy_align.claims.supporting import marked_terms

HEADER = [
    "",
    "Claims, AUC",
    "Answers, F1",
    "Sound answers that fail",
    "Faulty answers that pass",
    "Characters, F1",
]
CORPORA = ("RAGTruth", "WiCE", "QAGS", "BUMP", "SummEdits")


def _marks(example: AnswerExample, scores: Sequence[Scored | None]) -> Iterator[tuple[int, int]]:
    for claim, scored in zip(example.claims, scores, strict=True):
        if scored is None:
            yield claim.characters
            continue
        flags = marked_terms(scored)
        for at in np.flatnonzero(flags).tolist():
            is_joined = at + 1 < len(flags) and flags[at + 1]
            yield claim.ranges[at][0], claim.ranges[at + 1][0] if is_joined else claim.ranges[at][1]


def claims_auc(examples: Sequence[AnswerExample], scorer: ClaimScorer, has_encoder: bool) -> float:
    scores = np.array(
        [claim_score(s) for one in examples for s in final_scores(one, scorer, has_encoder)]
    )
    is_faulty = np.array([claim.is_unsupported for one in examples for claim in one.claims])
    return auc(scores[~is_faulty], scores[is_faulty])


def on_answers(
    examples: Sequence[AnswerExample], scorer: ClaimScorer, has_encoder: bool
) -> list[str]:
    every = [list(final_scores(one, scorer, has_encoder)) for one in examples]
    answers = np.array(
        [scorer.answer(list(map(claim_score, scores)), has_encoder) for scores in every]
    )
    found = support_scores(answers, np.array([not one.answer.unsupported for one in examples]))
    marks = (
        (_marks(one, scores), one.answer.unsupported)
        for one, scores in zip(examples, every, strict=True)
    )
    figures = (
        claims_auc(examples, scorer, has_encoder),
        found["f1"],
        found["false_alarms"],
        found["missed"],
    )
    return list(map(percent, (*figures, character_f1(marks))))


def ragtruth_rows(
    examples: Sequence[AnswerExample], scorer: ClaimScorer, model: str
) -> Iterator[list[str]]:
    answers = [one for one in examples if one.corpus == "RAGTruth"]
    yield [f"`{model}`", *on_answers(answers, scorer, False)]
    for task in ("qa", "summary", "data2txt"):
        yield [
            f"`{model}`, {task}",
            *on_answers([one for one in answers if one.part == task], scorer, False),
        ]
    if "encoded claim" in scorer.weights:
        fifth = [one for one in answers if one.fold == ENCODER_FOLD]
        yield [
            f"`{model}`, on the {len(fifth)} answers that the encoder has not seen",
            *on_answers(fifth, scorer, False),
        ]
        yield ["`large`, on those", *on_answers(fifth, scorer, True)]


def by_parts(examples: Sequence[AnswerExample], scorer: ClaimScorer, has_encoder: bool) -> str:
    """QAGS is scored as the mean of its two parts, and the other corpora whole."""
    parts = {one.part for one in examples if one.corpus == "QAGS"}
    groups = [[one for one in examples if one.part == part] for part in parts] or [examples]
    return percent(float(np.mean([claims_auc(group, scorer, has_encoder) for group in groups])))


def left_out_rows(
    examples: Sequence[AnswerExample], columns: Sequence[str], scorer: ClaimScorer
) -> Iterator[list[str]]:
    """Fit the trees and their pooling without each corpus. This replaces the examples' scores."""
    for corpus in CORPORA:
        held = [one for one in examples if one.corpus == corpus]
        row = [corpus, by_parts(held, scorer, False)]
        others = [one for one in examples if one.corpus != corpus]
        weights = scorer.weights | {"claim": fit_claims(with_evidence(others))}
        without = ClaimScorer(*fit_words(others, columns), weights)
        for claim, _ in with_evidence(held):
            claim.scored = without.by_trees(claim.table)
            claim.encoded = claim.encoded if is_unsure(claim.scored) else None
        has_encoder = corpus == "QAGS" and "encoded claim" in scorer.weights
        yield [
            *row,
            by_parts(held, without, False),
            by_parts(held, without, True) if has_encoder else "",
        ]


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--work", type=Workspace, default=str(DEFAULT_FOLDER), help="a cache")
    parser.add_argument("--no-encoder", action="store_true")
    args = parser.parse_args()
    items = support_items(args.corpora, args.work)
    for model in args.models:
        examples, columns = read_examples(items, model)
        scorer = fit_scorer(
            examples, columns, args.work if model == "fast" and not args.no_encoder else None
        )
        table("RAGTruth", HEADER, ragtruth_rows(examples, scorer, model))
        header = [f"AUC over claims, `{model}`", "Cross-validated", "Left out", "Left out, `large`"]
        table("Other corpora", header, left_out_rows(examples, columns, scorer))


if __name__ == "__main__":
    main()
