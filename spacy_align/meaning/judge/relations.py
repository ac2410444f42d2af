"""What one phrase is to another, and how far each word is from what the other text says."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...learning import sigmoid
from ...learning.feature_network import FeatureNetwork, Features, prefixed
from ...text.english.terms import CONTENT_TYPES, IGNORED_TYPES
from .candidates import Phrases
from .matching import Matching, Statement
from .phrase_features import compare_phrases

RELATIONS = ("same", "more specific", "less specific", "similar", "related", "opposite", "none")

_VERBAL = ("VERB", "AUX", "PART")
_CONTENT_VOTES = 3  # of a content word for its partner's chunk, where any other word has one
_LONGEST = 10  # terms in a chunk


def relation_features(matching: Matching, phrases: Phrases) -> Features:
    """Return the features of two phrases and of their surroundings."""
    features = compare_phrases(matching, phrases)
    source, target = matching.sides
    features["unmatched"] = 1 - matching.shares[source.passages[phrases[0][0]]][0]
    for name, end, step in (("before", 0, -1), ("after", -1, 1)):
        a, b = source.beside(phrases[0][end], step), target.beside(phrases[1][end], step)
        features[f"link {name}"] = 1 if a == b is None else matching.probs.get((a, b), 0)  # type: ignore[arg-type]
    heads = [
        {role for i in phrase for role in side.roles.get(i, ()) if role[0] not in phrase}
        for side, phrase in zip(matching.sides, (p[:_LONGEST] for p in phrases), strict=True)
    ]
    pairs = [(a, b) for a in heads[0] for b in heads[1]]
    features["same role"] = any(a[1] == b[1] for a, b in pairs)
    features["governors"] = max((matching.probs.get((a[0], b[0]), 0) for a, b in pairs), default=0)
    return features


def plain_relation(features: Features) -> str | None:
    """Return the relation where there is nothing to weigh. People's labels hold few opposites."""
    rest = [
        {name.split()[2] for name in features if name.startswith(f"{side} only ")}
        for side in ("source", "target")
    ]
    if not any(rest):
        return "same"
    negated = ("negations" in rest[0]) != ("negations" in rest[1])
    if features.get("heads opposite") and features.get("target only says"):
        return None if negated else "opposite"
    return "opposite" if negated and "says" not in rest[0] | rest[1] else None


def _chunks(side: Statement) -> Iterator[list[int]]:
    """Cut a text into noun phrases and groups of verbs, by parts of speech alone."""
    chunk: list[int] = []
    for index, term in enumerate(side.terms):
        if chunk:
            last = side.terms[chunk[-1]]
            is_verbal = [t.pos in _VERBAL and t.word.form != "'s" for t in (last, term)]
            opens = term.pos in ("ADP", "DET", "PRON", "SCONJ") and last.pos != "ADP"
            is_alone = any(t.type == "mark" or t.pos == "CCONJ" for t in (last, term))
            if opens or is_alone or is_verbal[0] != is_verbal[1] or len(chunk) == _LONGEST:
                yield chunk
                chunk = []
        chunk.append(index)
    if chunk:
        yield chunk


def term_features(matching: Matching, at_side: int) -> dict[int, Features]:
    """Describe the terms of one side, except marks and passages in which nothing differs."""
    side, other = matching.sides[at_side], matching.sides[1 - at_side]
    chunk_of = {i: tuple(chunk) for chunk in _chunks(other) for i in chunk}
    cells: dict[int, list[tuple[int, float]]] = {}
    for link, prob in matching.probs.items():
        cells.setdefault(link[at_side], []).append((link[1 - at_side], prob))
    rows = {}
    for chunk in _chunks(side):
        share = matching.shares[side.passages[chunk[0]]][0]
        if share == 1 or side.terms[chunk[0]].type == "mark":
            continue
        votes: Counter[tuple[int, ...]] = Counter()
        for index in chunk:
            for partner, prob in cells.get(index, ()):
                weight = _CONTENT_VOTES if side.terms[index].type in CONTENT_TYPES else 1
                votes[chunk_of[partner]] += prob * weight  # type: ignore[assignment]
        best = max(votes, key=votes.__getitem__, default=())
        phrases = (best, chunk) if at_side else (chunk, best)
        whole = (relation_features if best else compare_phrases)(matching, phrases)
        if at_side:
            whole = {mirrored_name(name): value for name, value in whole.items()}
        for index in chunk:
            term = side.terms[index]
            term_row = {"link": side.probs[index], "equal": index in side.equal}
            term_row |= {term.pos: 1, term.type: 1}
            term_row[f"{term.type} link"] = side.probs[index]
            term_row["unmatched"] = 1 - share
            for step in (-2, -1, 1, 2):
                near = index + step
                is_there = 0 <= near < len(side.terms) and side.terms[near].type != "mark"
                term_row[f"link {step}"] = side.probs[near] if is_there else side.probs[index]
            rows[index] = whole | prefixed("term", term_row)
    return rows


def mirrored_name(name: str) -> str:
    """Return what a feature or a relation is called when the sides are swapped."""
    for a, b in (("source", "target"), ("kind of", "has kind"), ("more specific", "less specific")):
        if a in name or b in name:
            return name.replace(a, b) if a in name else name.replace(b, a)
    return name


def term_differences(matching: Matching, at_side: int, network: FeatureNetwork) -> np.ndarray:
    """Rate how far each term differs, from 0 to 1. A mark differs if it has no link."""
    side, rows = matching.sides[at_side], term_features(matching, at_side)
    lone = [t.type in IGNORED_TYPES and not side.links.get(i) for i, t in enumerate(side.terms)]
    values = np.array(lone, float)
    values[list(rows)] = sigmoid(network(list(rows.values()))[:, 0])
    return values
