"""`support` on RAGTruth by cross-validation over sources, and on corpora that it has never seen."""

from setting import arguments, percent, table  # isort: skip

from collections.abc import Iterator, Sequence

import numpy as np
from build_support import (
    AnswerExample,
    ClaimExample,
    fit_regressions,
    read_examples,
    score_words,
    score_words_held_out,
)
from support_corpora import FOLDS, TASKS, qags, ragtruth, wice
from workspace import DEFAULT_FOLDER, Workspace

from spacy_align.meaning.claims.scoring import ClaimScorer, Scored, load_scorer, marked_terms
from spacy_align.tools.evaluate.support_scores import auc, character_f1, support_scores

HEADER = ["", "Answers", "Claims, AUC", "Answers, F1", "Sound answers that fail"]
HEADER += ["Faulty answers that pass", "Characters, F1"]

ScoredAnswer = tuple[AnswerExample, ClaimScorer]


def _marks(claim: ClaimExample, scored: Scored) -> Iterator[tuple[int, int]]:
    if claim.facts is None:
        yield claim.characters
        return
    flags = marked_terms(scored, claim.differing)
    for index in np.flatnonzero(flags).tolist():
        is_joined = index + 1 < len(flags) and flags[index + 1]
        yield (
            claim.ranges[index][0],
            claim.ranges[index + 1][0] if is_joined else claim.ranges[index][1],
        )


def figures(answers: Sequence[ScoredAnswer]) -> list[str]:
    claims, answer_scores, marks = [], [], []
    for example, scorer in answers:
        scored = [(claim, claim.scored(scorer.weights["claim"])) for claim in example.claims]
        claims += [(result.score, claim.is_unsupported) for claim, result in scored]
        # An answer without a claim is one that declines.
        answer_scores.append(scorer.answer([result.score for _, result in scored]) if scored else 1)
        marks.append(([m for both in scored for m in _marks(*both)], example.answer.unsupported))
    scores, is_faulty = np.array(claims).T
    is_sound = np.array([not example.answer.unsupported for example, _ in answers])
    whole = support_scores(np.array(answer_scores), is_sound)
    rates = whole["f1"], whole["false_alarms"], whole["missed"], character_f1(marks)
    return [
        str(len(answers)),
        *map(percent, (auc(scores[is_faulty == 0], scores[is_faulty == 1]), *rates)),
    ]


def ragtruth_rows(examples: Sequence[AnswerExample]) -> Iterator[list[str]]:
    """Score each fold by regressions that lack it. Its words must be scored so already."""
    read = [example for example in examples if example.item.is_read]
    scorers = [
        ClaimScorer(None, fit_regressions([e for e in read if e.item.fold != fold]))
        for fold in range(FOLDS)
    ]
    answers = [(example, scorers[example.item.fold]) for example in read]
    yield ["RAGTruth", *figures(answers)]
    for task in TASKS:
        yield [task, *figures([answer for answer in answers if answer[0].item.part == task])]


def unseen_rows(
    name: str, examples: Sequence[AnswerExample], scorer: ClaimScorer
) -> Iterator[list[str]]:
    """These corpora mark no characters."""
    score_words(scorer.trees, examples)
    yield [name, *figures([(example, scorer) for example in examples])[:-1], ""]
    parts = dict.fromkeys(example.item.part for example in examples)
    if len(parts) > 1:
        for part in parts:
            answers = [(example, scorer) for example in examples if example.item.part == part]
            yield [f"{name} {part}", *figures(answers)[:-1], ""]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--work", type=Workspace, default=str(DEFAULT_FOLDER), help="a cache")
    args = parser.parse_args()
    examples = list(read_examples(ragtruth(args.corpora), args.work))
    score_words_held_out(examples)
    rows = list(ragtruth_rows(examples))
    for name, items in (("QAGS", qags), ("WiCE", wice)):
        unseen = list(read_examples(items(args.corpora), args.work, read_all=True))
        rows += unseen_rows(name, unseen, load_scorer())
    table("Support", HEADER, rows)


if __name__ == "__main__":
    main()
