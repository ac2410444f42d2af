"""Revisions, differences and relations beside people's marks, and beside simple baselines."""

from setting import arguments, percent, table  # isort: skip

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np
from build_judge import touching
from corpora import GENRES
from sklearn.metrics import roc_auc_score
from workspace import DEFAULT_FOLDER, Workspace

from spacy_align import Alignment
from spacy_align.files.gold.marked import EditedPair
from spacy_align.learning import sigmoid
from spacy_align.tools.evaluate.meaning_report import (
    chunks_report,
    count_edits,
    edit_scores,
    edits_report,
)


def difflib_f1(gold: Sequence[EditedPair]) -> float:
    def edits(pair: EditedPair) -> Iterator[Any]:
        sides = [[word.lower() for word in side] for side in pair[1:3]]
        for op, *ends in SequenceMatcher(None, *sides, autojunk=False).get_opcodes():
            if op != "equal":
                yield tuple((a, b) if b > a else None for a, b in (ends[:2], ends[2:]))

    return edit_scores(np.array([count_edits(edits(pair), pair) for pair in gold]))["f1"]


def content_auc(results: Sequence[Alignment], gold: Sequence[EditedPair]) -> list[float]:
    """Of content edits against language edits: by the differences in them, and by their length."""
    rows = []
    for result, pair in zip(results, gold, strict=True):
        judged = result._judged
        for edit in (edit for edit in pair.alternatives[0] if edit.intention != "Format"):
            tokens = [range(*span or (0, 0)) for span in edit[:2]]
            same = np.prod(1 - sigmoid(judged.log_odds[touching(judged, *tokens)]))
            rows.append((edit.intention == "Content", 1 - same, sum(map(len, tokens))))
    labels, *scores = np.array(rows).T
    return [roc_auc_score(labels, column) for column in scores]


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--work", type=Workspace, default=str(DEFAULT_FOLDER), help="a cache")
    parser.add_argument("--every", type=int, default=1, help="take every such pair of PAWS")
    args = parser.parse_args()
    corpora, columns = args.corpora, []
    edited, paws = corpora.edited("test"), corpora.paws("test")[:: args.every]
    fives = [p for rated in corpora.rated("sts/2015") for p in rated.scored if p.rating == 5]
    for model in args.models:

        def run(name: str, pairs: Sequence[Any], model: str = model) -> list[Alignment]:
            return args.work.aligned(name, model, [(pair.source, pair.target) for pair in pairs])

        results = run("arxiv-test", edited)
        figures = {"arXivEdits: F1 of `revisions`": edits_report(results, edited)["scores"]["f1"]}
        figures["... of `difflib`"] = difflib_f1(edited)
        names = "arXivEdits: AUC of content against language edits", "... of the edit's length"
        figures |= zip(names, content_auc(results, edited), strict=True)
        same = np.array(
            [result.same_meaning >= 0.5 for result in run(f"paws-test-{args.every}", paws)]
        )
        labels = np.array([pair.rating == 1 for pair in paws])
        figures["PAWS: accuracy of `same_meaning`"] = np.mean(same == labels)
        figures["PAWS: false alarms"] = np.mean(~same[labels])
        alarms = [result.verdict == "changed" for result in run("sts-fives", fives)]
        figures[f"STS 2015, {len(fives)} pairs rated 5: `changed`"] = np.mean(alarms)
        for genre in GENRES:
            gold = corpora.chunked("test", genre)
            scores = chunks_report(run(f"ists-{genre}", gold), gold)["scores"]
            figures[f"iSTS {genre}: accuracy of `relation`"] = scores["accuracy"]
            figures[f"iSTS {genre}: Spearman of `token_differences`"] = scores["spearman"]
            figures[f"iSTS {genre}: Spearman of 1 - the best link"] = scores["spearman_of_links"]
        columns.append(figures)
    table("Meaning", ["", *args.models], ([n, *(percent(c[n]) for c in columns)] for n in figures))


if __name__ == "__main__":
    main()
