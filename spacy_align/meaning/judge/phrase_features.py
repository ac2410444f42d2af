"""What speaks for and against two phrases saying the same."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import log1p
from typing import Any

import numpy as np

from ...learning.feature_network import Features, prefixed
from ...text.english.likeness import TABLES, entry, likeness
from ...text.english.tables import load_tables
from ...text.english.terms import CONTENT_TYPES, IGNORED_TYPES, Term
from ...text.spelling import bare, initials
from .candidates import Phrases
from .matching import Matching, Statement, is_equal

_MOST = 12  # terms of each phrase that are compared
_COMMON = 4.7  # the Zipf frequency from which an adverb or adjective is a feature by itself
_ALIKE = ("same", "misspelt", "short form", "stem", "main_synonym", "same sense")


def head_of(side: Statement, phrase: Sequence[int]) -> int:
    """Return the last term that says something, before any preposition that follows one."""
    head = None
    for index in phrase:
        if side.terms[index].type in CONTENT_TYPES:
            head = index
        elif head is not None and side.terms[index].pos == "ADP":
            break
    return phrase[-1] if head is None else head


def type_counts(terms: Sequence[Term]) -> Features:
    """Count the terms of each type, on a logarithmic scale."""
    return {f"{name}s": log1p(count) for name, count in Counter(t.type for t in terms).items()}


def _alone(side: Statement, phrase: Sequence[int]) -> Features:
    terms = [side.terms[i] for i in phrase]
    if not terms:
        return {"empty": 1}
    head = side.terms[head_of(side, phrase)]
    return type_counts(terms) | {
        f"head {head.pos}": 1,
        f"head {head.type}": 1,
        f"first {terms[0].pos}": 1,
        f"label {side.text.labels[head.start]}": 1,
    }


def _unmatched(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    return [term for term in terms if not any(is_equal(term, other) for other in others)]


def _left_over(terms: Sequence[Term], others: Sequence[Term], is_source: bool) -> Features:
    """Describe the terms that the other phrase lacks, beside the other's terms that these lack."""
    features = type_counts(terms)
    best = []
    for term in terms:
        frequency = entry(term.word).frequency
        features[f"has {term.pos}"] = 1
        if term.type not in CONTENT_TYPES or (term.pos in ("ADV", "ADJ") and frequency > _COMMON):
            features[f"word {term.word.lemma if term.type != 'modality' else term.key}"] = 1
        if term.type in CONTENT_TYPES:
            every = [_likeness(term, other, is_source) for other in others]
            alike = any(name in measures for measures in every for name in _ALIKE)
            cosine = max((measures.get("cosine", 0) for measures in every), default=0)
            best.append(1 if alike else cosine)
            features["rarity"] = max(features.get("rarity", 0), 1 - frequency / 7)
    if best:
        features |= {"worst": min(best), "mean": sum(best) / len(best), "says": 1}
        features |= {f"under {n}": log1p(sum(10 * b < n for b in best)) for n in (3, 6, 9)}
    return features


def _likeness(term: Term, other: Term, is_source: bool = True) -> dict[str, float]:
    return likeness(term.word, other.word) if is_source else likeness(other.word, term.word)


def as_wholes(in_source: Sequence[Term], in_target: Sequence[Term]) -> Features:
    """Compare two phrases as wholes: by letters, initials, countries and summed vectors."""
    sides = in_source, in_target
    words = [[t.word.form for t in terms if t.type not in IGNORED_TYPES] for terms in sides]
    letters = ["".join(filter(str.isalnum, "".join(side))) for side in words]
    # 1/2 is not 12, nor 5% 5.
    figures = [re.findall(r"\d+|[^\w\s.,'\"/()-]", " ".join(side)) for side in words]
    saying = [[t for t in terms if t.type in CONTENT_TYPES] for terms in (in_source, in_target)]
    acronyms = [
        (initials(side), initials(term.word.form for term in terms))
        for side, terms in zip(words, saying, strict=True)
    ]
    find = load_tables(TABLES).countries.find
    countries = [{mention[2] for mention in find(side, range(len(side)))} for side in words]
    sums = [sum(entry(term.word).vector for term in terms) * np.ones(1) for terms in saying]
    lengths = [max(float(np.linalg.norm(total)), 1e-6) for total in sums]
    return {
        "same letters": letters[0] == letters[1] and figures[0] == figures[1],
        "acronym": any(
            len(short) > 1 and short in acronyms[1 - i]
            for i, side in enumerate(words)
            for word in map(bare, side)
            for short in (word, word.removesuffix("s"))
        ),
        "same country": bool(countries[0] & countries[1]),
        "other country": all(countries) and countries[0] != countries[1],
        "cosine": float((sums[0] * sums[1]).sum()) / lengths[0] / lengths[1],
    }


def _of_values(in_source: Sequence[Term], in_target: Sequence[Term]) -> Features:
    a, b = (next((t for t in terms if t.type == "value"), None) for terms in (in_source, in_target))
    if a is None or b is None:
        return {}
    keys: Any = a.key, b.key
    return {
        "values": 1,
        "values of one dimension": keys[0].dimension == keys[1].dimension,
        "values in one number": not (keys[0].dimension and keys[1].dimension)
        and bool({*a.word.form.split(), keys[0].amount} & {*b.word.form.split(), keys[1].amount}),
        "values as text": any(isinstance(key.amount, str) for key in keys),
        "values as words": any(t.word.form.isalpha() for t in (a, b)),
    }


def compare_phrases(matching: Matching, phrases: Phrases) -> Features:
    """Return the features of two phrases, of which one may be empty."""
    features: Features = {}
    sides = list(zip(matching.sides, phrases, strict=True))
    terms = [[side.terms[i] for i in phrase[:_MOST]] for side, phrase in sides]
    rest = [_unmatched(terms[0], terms[1]), _unmatched(terms[1], terms[0])]
    rest = [[term for term in side if term.type not in IGNORED_TYPES] for side in rest]
    for number, (side, phrase) in enumerate(sides):
        name, lone = ("source", "target")[number], rest[number]
        features |= prefixed(name, _alone(side, phrase))
        features |= prefixed(f"{name} only", _left_over(lone, rest[1 - number], not number))
        if phrase:
            features[f"{name} link"] = sum(side.probs[i] for i in phrase) / len(phrase)
            keys = matching.sides[1 - number].keys
            recurs = [(side.passages[phrase[0]], term.key) in keys for term in lone]
            features[f"{name} recurs"] = sum(recurs) / max(len(recurs), 1)
    if not all(phrases):
        return features
    says = [[term for term in side if term.type in CONTENT_TYPES] or side for side in rest]
    for a, b in product(*says):
        for name, value in _likeness(a, b).items():
            features[f"rest {name}"] = max(features.get(f"rest {name}", 0), value)
    heads = [side.terms[head_of(side, phrase)] for side, phrase in sides]
    links = [matching.probs.get((i, j), 0) for i in phrases[0][:_MOST] for j in phrases[1][:_MOST]]
    whole, unmatched = (sum(t.type in CONTENT_TYPES for t in side) for side in (terms[0], rest[0]))
    features |= prefixed("heads", _likeness(heads[0], heads[1]))
    features |= as_wholes(*terms) | _of_values(*rest)
    shared = whole - unmatched
    return features | {"best link": max(links), "shared": log1p(shared), "any shared": shared > 0}
