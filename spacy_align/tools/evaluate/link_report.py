"""How well links agree with gold links."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...aligners import link_scores
from ...aligners.cells import Link, links_between
from ...aligners.link_scores import count_links, harmonic_mean, macro, micro, per_pair
from ...files.gold_pair import GoldPair
from ...files.pairs.docbin import token_docs
from ...pipeline.aligning import align_pairs
from ...pipeline.component import find_aligner
from ...text.english import read_parsed, read_unparsed
from ...text.english.tables import load_tables
from ...text.reading import read_any_language
from ...text.spelling import TREEBANK_ESCAPES, normalise
from .statistics import interval, wilcoxon_p

# The paper's names: (non-)named entity, and content word, function word or punctuation
WORD_TYPES = ("nne-c", "nne-f", "nne-p", "ne-c", "ne-f", "ne-p")
_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}]+|'(s|d|ll|re|ve|m)?|n't", re.IGNORECASE)
_CLINGS_RIGHT = frozenset("([{$£€#`")


@dataclass(frozen=True)
class Predictions:
    """One system's links."""

    signature: str
    links: Sequence[tuple[set[Link], set[Link]]]  # sure and possible, for each pair

    def counted(self, possible: bool) -> list[set[Link]]:
        return [sure | weaker if possible else sure for sure, weaker in self.links]


def parse_gold(nlp: Language, gold: Sequence[GoldPair]) -> list[tuple[Doc, Doc]]:
    """Parse the gold's own tokens."""
    docs = [doc for pair in gold for doc in token_docs(pair, nlp.vocab)]
    docs = find_aligner(nlp).parser(nlp)(docs)
    return list(zip(docs[::2], docs[1::2], strict=True))


def predict(nlp: Language, docs: Sequence[tuple[Doc, Doc]]) -> Predictions:
    """Align parsed pairs, and keep their links."""
    links = [(set(result.pairs), set(result.possible)) for result in align_pairs(nlp, docs)]
    return Predictions(find_aligner(nlp).signature(nlp), links)


def predict_from_text(nlp: Language, gold: Sequence[GoldPair]) -> Predictions:
    """Align the gold's texts as spaCy tokenises them for users, and map the links back."""
    texts = [(detokenise(pair.source), detokenise(pair.target)) for pair in gold]
    links = []
    results = align_pairs(nlp, ((a, b) for (a, _), (b, _) in texts))
    for ((_, in_source), (_, in_target)), result in zip(texts, results, strict=True):
        rows, columns = _overlaps(result.source, in_source), _overlaps(result.target, in_target)
        sure, possible = (
            {link for i, j in of_kind for link in links_between(rows[i], columns[j])}
            for of_kind in (result.pairs, result.possible)
        )
        links.append((sure, possible - sure))
    return Predictions(find_aligner(nlp).signature(nlp) + "|input:raw", links)


def _gold_links(gold: Sequence[GoldPair], possible: bool) -> list[set[Link]]:
    return [pair.sure | pair.possible if possible else pair.sure for pair in gold]


def link_counts(
    predictions: Predictions, gold: Sequence[GoldPair], possible: bool = False
) -> np.ndarray:
    """Count the right, predicted and gold links of each pair."""
    return count_links(predictions.counted(possible), _gold_links(gold, possible))


def report(
    predictions: Predictions,
    gold: Sequence[GoldPair],
    docs: Sequence[tuple[Doc, Doc]],
    possible: bool = False,
    worst: int = 0,
    against: Predictions | None = None,
) -> dict[str, Any]:
    """Return all scores as JSON-safe data, in the range 0 to 1. `docs` are the gold's, parsed."""
    predicted, expected = predictions.counted(possible), _gold_links(gold, possible)
    counts = count_links(predicted, expected)
    by_pair = harmonic_mean(*per_pair(counts))
    words = [(pair.source, pair.target) for pair in gold]
    different = link_scores.different_words(predicted, expected, words)
    types = [[word_types(doc) for doc in pair] for pair in docs]

    def pair_type(pair_index: int, i: int, j: int) -> str:
        source, target = types[pair_index]
        return ", ".join(WORD_TYPES[number] for number in sorted((source[i], target[j])))

    def identity(pair_index: int, i: int, j: int) -> str:
        same = normalise(gold[pair_index].source[i]) == normalise(gold[pair_index].target[j])
        return "identical" if same else "non-identical"

    fields: dict[str, Any] = {
        "task": "alignment",
        "signature": f"{predictions.signature}|links:{'sure+possible' if possible else 'sure'}",
        "pairs": len(gold),
        "macro": macro(counts)._asdict(),
        "micro": micro(counts)._asdict(),
        "different_words": _named(different),
        "intervals": {
            name: interval(lambda rows, column=i: macro(rows)[column], [counts])
            for i, name in enumerate(("precision", "recall", "f1", "exact"))
        },
        "aer": error_rate(predicted, gold),
        "by_identity": _breakdown(predicted, expected, identity),
        "by_pair_type": _breakdown(predicted, expected, pair_type),
        "worst": [
            _mistakes(gold[i], predicted[i], expected[i], by_pair[i])
            for i in by_pair.argsort(kind="stable")[:worst]
        ],
    }
    if against is not None:
        others = link_counts(against, gold, possible)
        fields["against"] = {
            "signature": against.signature,
            "macro": macro(others)._asdict(),
            "wilcoxon_p": wilcoxon_p(by_pair, harmonic_mean(*per_pair(others))),
        }
    return fields


def error_rate(links: Sequence[set[Link]], gold: Sequence[GoldPair]) -> float:
    """Return the alignment error rate: sure gold links must be found, and possible ones may be."""
    right, predicted, sure = count_links(links, _gold_links(gold, False)).sum(axis=0)
    allowed = count_links(links, _gold_links(gold, True))[:, 0].sum()
    return float(1 - (right + allowed) / (predicted + sure)) if predicted + sure else 0.0


def word_types(doc: Doc) -> dict[int, int]:
    """Return each token's index into WORD_TYPES. Tokens that are no words count as punctuation."""
    if doc.lang_ != "en":
        sentence = read_any_language(doc)
    elif doc.has_annotation("POS"):
        sentence = read_parsed(doc)
    else:
        sentence = read_unparsed(doc, load_tables())
    types = defaultdict(lambda: WORD_TYPES.index("nne-p"))  # type: ignore[var-annotated]
    for word, (kind, is_name) in enumerate(zip(sentence.kinds, sentence.is_name, strict=True)):
        types.update({i: kind + 3 * is_name for i, _ in sentence.tokens(word)})
    return types


def _breakdown(
    model_links: Sequence[set[Link]],
    gold_links: Sequence[set[Link]],
    group: Callable[[int, int, int], Hashable],
) -> dict[Any, dict[str, float]]:
    """Return micro-averaged scores for each group of links, the largest group first."""
    counts: dict[Hashable, np.ndarray] = defaultdict(lambda: np.zeros((1, 3), np.int64))
    for index, (predicted, gold) in enumerate(zip(model_links, gold_links, strict=True)):
        for link in sorted(predicted | gold):
            flags = link in predicted, link in gold
            counts[group(index, *link)] += [all(flags), *flags]
    largest = sorted(counts.items(), key=lambda item: -item[1][0, 2])
    return {name: _named(micro(rows)) | {"gold": int(rows[0, 2])} for name, rows in largest}


def _named(scores: Sequence[float]) -> dict[str, float]:
    return dict(zip(("precision", "recall", "f1"), scores, strict=False))


def _mistakes(pair: GoldPair, predicted: set[Link], expected: set[Link], f1: float) -> dict:
    def spelt(links: set[Link]) -> list[str]:
        return [f"{i}-{j} {pair.source[i]}/{pair.target[j]}" for i, j in sorted(links)]

    return {
        "place": pair.place,
        "f1": float(f1),
        "source": " ".join(pair.source),
        "target": " ".join(pair.target),
        "missed": spelt(expected - predicted),
        "wrong": spelt(predicted - expected),
    }


def detokenise(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """Return the text as a person would type it, and the offset of each token in it."""
    text, starts = "", []
    glued, in_quotes = True, False
    for token in tokens:
        word = TREEBANK_ESCAPES.get(token, token)
        closes = word == '"' and token != "``" and in_quotes
        if word == '"':
            in_quotes = not closes
        if not (glued or closes or _CLINGS_LEFT.fullmatch(word)):
            text += " "
        starts.append(len(text))
        text += word
        glued = word in _CLINGS_RIGHT or (word == '"' and in_quotes)
    return text, starts


def _overlaps(doc: Doc, starts: list[int]) -> list[range]:
    """Return, for each of spaCy's tokens, the corpus's tokens that it overlaps."""
    ends = ((token.idx, token.idx + len(token) - 1) for token in doc)
    return [range(bisect_right(starts, a) - 1, bisect_right(starts, b)) for a, b in ends]
