"""Edits and projection, against what the gold links imply."""

from setting import arguments, percent, table  # isort: skip

import difflib
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from spacy.tokens import Doc, Span

from spacy_align import Edit, align_pairs
from spacy_align.aligners.link_scores import count_links, micro
from spacy_align.files.gold_pair import GoldPair
from spacy_align.meaning.revisions.edits import find_edits
from spacy_align.pipeline.loading import load_pipeline

_SURE = 0.8  # a confidence
_OPS = {"replace": "substitute", "insert": "insert", "delete": "delete"}


def _key(op: str, source: tuple[int, int], target: tuple[int, int]) -> Any:
    """An edit is right if its operation and its tokens are. An empty side has no place."""
    return op, *(range(*side) for side in (source, target))


def changes(edits: Iterable[Edit]) -> set[Any]:
    every = [inner for edit in edits for inner in (edit, *edit.changes) if inner.op != "keep"]
    return {
        _key(e.op, (e.source.start, e.source.end), (e.target.start, e.target.end)) for e in every
    }


def edit_scores(model: str, gold: list[GoldPair]) -> list[str]:
    by_system: tuple[list, ...] = [], [], []
    true = []
    for pair, result in zip(
        gold,
        align_pairs(load_pipeline(model=model), ((p.source, p.target) for p in gold)),
        strict=True,
    ):
        true.append(changes(find_edits(result.source, result.target, sorted(pair.sure))))
        matcher = difflib.SequenceMatcher(None, pair.source, pair.target, autojunk=False)
        by_system[0].append(changes(result.edits))
        by_system[1].append(
            {
                _key(_OPS[op], (a, b), (c, d))
                for op, a, b, c, d in matcher.get_opcodes()
                if op in _OPS
            }
        )
        links = [
            (i + k, j + k) for i, j, size in matcher.get_matching_blocks() for k in range(size)
        ]
        by_system[2].append(changes(find_edits(result.source, result.target, links)))
    return [model, *(percent(micro(count_links(predicted, true)).f1) for predicted in by_system)]


def by_string(span: Span, target: Doc) -> tuple[int, int] | None:
    """The nearest stretch with the same words, in any case."""
    words, target_words = [token.lower_ for token in span], [token.lower_ for token in target]
    starts = [
        offset
        for offset in range(len(target_words))
        if target_words[offset : offset + len(words)] == words
    ]
    start = min(starts, key=lambda offset: abs(offset - span.start), default=None)
    return None if start is None else (start, start + len(words))


def projection_scores(model: str, gold: list[GoldPair]) -> list[str]:
    right, confidences = [], []
    for pair, result in zip(
        gold,
        align_pairs(load_pipeline(model=model), ((p.source, p.target) for p in gold)),
        strict=True,
    ):
        for chunk in result.source.noun_chunks:
            linked = [j for i, j in pair.sure if chunk.start <= i < chunk.end]
            true = (min(linked), max(linked) + 1) if linked else None
            predicted, confidence = result.project_with_confidence(chunk)
            confidences += (
                [(confidence, (predicted.start, predicted.end) == true)] if predicted else []
            )
            right.append(
                [
                    (predicted and (predicted.start, predicted.end)) == true,
                    by_string(chunk, result.target) == true,
                ]
            )
    scores, is_right = np.array(confidences).T
    judged = roc_auc_score(is_right, scores), is_right.mean(), is_right[scores >= _SURE].mean()
    shares = *np.mean(right, axis=0), *judged, (scores >= _SURE).mean()
    return [model, f"{len(right):,}", *map(percent, shares)]


def main() -> None:
    args = arguments(__doc__, "fast", "accurate").parse_args()
    rows = (edit_scores(model, args.corpora.test("MTRef")) for model in args.models)
    table(
        "Edit F1 on MTRef",
        ["", "Ours", "difflib's opcodes", "difflib's matches, with our edit rules"],
        rows,
    )
    rows = (projection_scores(model, args.corpora.test("Edinburgh++")) for model in args.models)
    names = [
        "AUC of the confidence",
        "Right, of those carried",
        f"Right, from {_SURE}",
        "Kept there",
    ]
    table(
        "Exact noun chunks on Edinburgh++", ["", "Chunks", "Ours", "String matching", *names], rows
    )


if __name__ == "__main__":
    main()
