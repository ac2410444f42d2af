"""The verdicts on edits that people judged: cross-validated, and with each corpus left out."""

from setting import arguments, percent, table  # isort: skip

from collections.abc import Sequence
from itertools import compress

import numpy as np
from build_judge import (
    FOLDS,
    Group,
    Training,
    fit_differences,
    fit_entailed,
    held_out_log_odds,
    log_odds_of_group,
)
from sklearn.metrics import roc_auc_score
from workspace import DEFAULT_FOLDER, Workspace

from spacy_align.meaning.judge.judged_pair import JudgedPair
from spacy_align.meaning.judge.log_odds import overruled
from spacy_align.meaning.judge.passage_entailment import with_entailments
from spacy_align.meaning.judge.verdicts import Judgement

Scored = Sequence[tuple[Group, np.ndarray]]
HEADER = [
    "",
    "BUMP `same`",
    "BUMP `changed`",
    "Fluency `same`",
    "With `copy_editing`",
    "Fluency `changed`",
    "Meaning changed, `same`",
    "SummEdits AUC",
    "PAWS accuracy",
]
CORPORA = ("BUMP", "IteraTeR", "SummEdits", "PAWS")


def _judged(group: Group, log_odds: np.ndarray, copy_editing: bool = False) -> Judgement:
    pair: JudgedPair = group.pair
    pair.judge = pair.judge._replace(copy_editing=copy_editing)
    return pair.judged(overruled(log_odds, group.candidates))


def figures(scored: Scored) -> list[str]:
    def judged(corpus: str, copy_editing: bool = False) -> list[tuple[float, Judgement]]:
        chosen = ((group, odds) for group, odds in scored if group.corpus == corpus)
        return [(group.differs, _judged(group, odds, copy_editing)) for group, odds in chosen]

    def share(pairs: Sequence[tuple[float, Judgement]], differs: int, verdict: str) -> float:
        return np.mean(
            [judgement.verdict == verdict for label, judgement in pairs if label == differs]
        )

    bump, authors, summaries, paws = map(judged, CORPORA)
    row = [share(bump, 1, "same"), share(bump, 1, "changed"), share(authors, 0, "same")]
    row += [share(judged("IteraTeR", True), 0, "same"), share(authors, 0, "changed")]
    labels, same = zip(
        *((label, judgement.same_meaning) for label, judgement in summaries), strict=True
    )
    row += [share(authors, 1, "same"), 1 - roc_auc_score(labels, same)]
    row.append(np.mean([(judgement.same_meaning < 0.5) == label for label, judgement in paws]))
    return list(map(percent, row))


def with_encoder(scored: Scored, by_corpus: bool = False) -> Scored:
    """Correct the log-odds as `large` does, by networks that have not seen the fold or corpus."""
    corrected = []
    for part in CORPORA if by_corpus else range(FOLDS):
        is_held = [part == (group.corpus if by_corpus else group.fold) for group, _ in scored]
        network = fit_entailed(compress(scored, (not held for held in is_held)))
        corrected += [
            (group, with_entailments(log_odds, group.candidates, group.entailments, network))
            for (group, log_odds), held in zip(scored, is_held, strict=True)
            if held and group.entailments is not None
        ]
    return corrected


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--work", type=Workspace, default=str(DEFAULT_FOLDER), help="a cache")
    args, rows = parser.parse_args(), []
    for model in args.models:
        groups = Training(args.corpora, model, args.work).groups
        folded = list(zip(groups, held_out_log_odds(groups), strict=True))
        without = {c: fit_differences(g for g in groups if g.corpus != c) for c in CORPORA}
        unseen = [
            (
                group,
                log_odds_of_group(without[group.corpus], group)
                if group.corpus in without
                else log_odds,
            )
            for group, log_odds in folded
        ]
        for name, scored in (("cross-validated", folded), ("corpus left out", unseen)):
            rows.append([f"`{model}`, {name}", *figures(scored)])
            if model == "fast":
                rows.append([f"`large`, {name}", *figures(with_encoder(scored, scored is unseen))])
    table("Verdicts", HEADER, rows)


if __name__ == "__main__":
    main()
