"""How well revisions, relations and token differences agree with people's marks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Span

from ...aligners.cells import Range
from ...aligners.link_scores import harmonic_mean
from ...files.gold.marked import ChunkedPair, EditedPair
from ...meaning.revisions.edits import Edit
from ...pipeline.results.alignment import Alignment
from .statistics import interval

Marked = tuple[Range | None, Range | None]


def marked(edits: Iterable[Edit]) -> Iterator[Marked]:
    """Yield the ranges of each revision. A move counts by the changes within it."""

    def ends(span: Span) -> Range | None:
        return (span.start, span.end) if len(span) else None

    for edit in edits:
        if edit.op == "move":
            yield from marked(edit.changes)
        elif edit.op != "keep":
            yield ends(edit.source), ends(edit.target)


def count_edits(predicted: Iterable[Marked], pair: EditedPair) -> tuple[int, int, int]:
    """Count the right, predicted and gold edits.

    The gold is the alternative that suits best. A change of case is no edit.
    """

    def counted(edits: Iterable[Marked]) -> set[Marked]:
        def words(side: list[str], span: Range | None) -> list[str]:
            return [word.lower() for word in side[slice(*span or (0, 0))]]

        return {(a, b) for a, b in edits if words(pair.source, a) != words(pair.target, b)}

    proposed = counted(predicted)
    golds = (counted((edit.source, edit.target) for edit in edits) for edits in pair.alternatives)
    counts = ((len(proposed & gold), len(proposed), len(gold)) for gold in golds)
    return max(counts, key=lambda counts: counts[0] / max(counts[1] + counts[2], 1))


def edit_scores(counts: np.ndarray) -> dict[str, float]:
    """Return precision, recall and F1 for counts of edits."""
    right, predicted, gold = counts.sum(axis=0).tolist()
    precision, recall = right / max(predicted, 1), right / max(gold, 1)
    return {"precision": precision, "recall": recall, "f1": float(harmonic_mean(precision, recall))}


def edits_report(results: Sequence[Alignment], gold: Sequence[EditedPair], worst: int = 0) -> dict:
    """Score revisions against the edits that people marked."""
    predicted = [result.revisions for result in results]
    counts = np.array(list(map(count_edits, map(marked, predicted), gold)))
    errors = counts[:, 1:].sum(axis=1) - 2 * counts[:, 0]
    return {
        "task": "revisions",
        "signature": results[0].signature,
        "pairs": len(gold),
        "scores": edit_scores(counts),
        "intervals": {"f1": interval(lambda rows: edit_scores(rows)["f1"], [counts])},
        "worst": [
            _texts(gold[i]) | {"predicted": list(map(repr, predicted[i]))}
            for i in (-errors).argsort(kind="stable")[:worst]
        ],
    }


def _texts(pair: EditedPair | ChunkedPair) -> dict[str, Any]:
    return {"place": pair.place, "source": " ".join(pair.source), "target": " ".join(pair.target)}


def gold_differences(pair: ChunkedPair) -> list[dict[int, float]]:
    """Return how far people rated each word of each side as different.

    The corpus aligns no punctuation, so that is left out.
    """
    sides = [
        {i: 1.0 for i, word in enumerate(words) if any(map(str.isalnum, word))}
        for words in (pair.source, pair.target)
    ]
    for chunks in (chunk for chunk in pair.chunks if chunk.source and chunk.target):
        for side, tokens in zip(sides, (chunks.source, chunks.target), strict=True):
            side |= {i: 1 - chunks.score / 5 for i in tokens if i in side}
    return sides


def chunks_report(results: Sequence[Alignment], gold: list[ChunkedPair], worst: int = 0) -> dict:
    """Score `relation` and `token_differences` against linked chunks.

    A chunk with a gap is taken from its first token to its last.
    """
    from scipy.stats import spearmanr

    wrong: list[list[str]] = []
    counts, tokens = [], []
    for result, pair in zip(results, gold, strict=True):
        aligned = [chunk for chunk in pair.chunks if chunk.source and chunk.target]
        wrong.append([])
        for chunk in aligned:
            a = result.source[min(chunk.source) : max(chunk.source) + 1]
            b = result.target[min(chunk.target) : max(chunk.target) + 1]
            if (relation := result.relation(a, b)) != chunk.relation:
                wrong[-1].append(f"{a} / {b}: {relation} for {chunk.relation}")
        counts.append((len(aligned) - len(wrong[-1]), len(aligned)))
        sides = zip(result.token_differences, gold_differences(pair), strict=True)
        for axis, (predicted, expected) in enumerate(sides):
            by_links = 1 - result.matrix.max(axis=1 - axis, initial=0)
            tokens += [(value, predicted[i], by_links[i]) for i, value in expected.items()]

    def accuracy(rows: np.ndarray) -> float:
        return float(rows[:, 0].sum() / max(rows[:, 1].sum(), 1))

    values, *systems = np.array(tokens).reshape(-1, 3).T
    of_terms, of_links = (float(np.nan_to_num(spearmanr(values, s).statistic)) for s in systems)
    rows = np.array(counts)
    worst_rows = sorted(range(len(gold)), key=lambda index: -len(wrong[index]))[:worst]
    return {
        "task": "relations",
        "signature": results[0].signature,
        "pairs": len(gold),
        "scores": {"accuracy": accuracy(rows), "spearman": of_terms, "spearman_of_links": of_links},
        "intervals": {"accuracy": interval(accuracy, [rows])},
        "worst": [_texts(gold[i]) | {"wrong": wrong[i]} for i in worst_rows],
    }
