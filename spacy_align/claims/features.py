"""Describe each term of a claim by what the sources hold of it, for the word model."""

from collections.abc import Sequence
from math import log1p
from typing import Any

import numpy as np
from rapidfuzz.distance import LCSseq

from ..english.likeness import TABLES, likeness
from ..english.tables import load_tables
from ..english.terms import CONTENT_TYPES
from .contradictions import ClaimComparison
from .records import FALSE, TRUE, UNKNOWN, key_words
from .retrieval import CONTENT_WEIGHT, key_and_weight, search_words, vector_row
from .sources import Sources

Columns = dict[str, np.ndarray | float]  # an array has one value for each term

_REACHES = {"evidence": 0, "near": 2, "source": 60}  # in sentences around the evidence
_TYPES = ("word", "name", "value", "negation", "modality", "function", "mark")
_POS = ("NOUN", "VERB", "ADJ", "ADV")
_CLOSE = 0.7  # the share of a claim's content that is matched, from which the judge is asked
_LACKING = ("without", "lacks", "lack")
_CONTRASTS = ("but", ";", "however", "although", "while")
_KINDS = ("value", "name", "negation", "modality", "opposite", "roles", "other")


def _unit_vectors(rows: np.ndarray) -> np.ndarray:
    vectors = load_tables(TABLES).vectors(rows)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)


def _in_sources(comparison: ClaimComparison, sources: Sources, evidence: Sequence[int]) -> Columns:
    """Say whether each term, its neighbours with it, or a like word stands near the evidence."""
    index, terms = sources.index, comparison.claim.terms
    words = [search_words(index.reworded(term.word.form)) for term in terms]
    owners = np.repeat(np.arange(len(terms)), list(map(len, words)))
    flat = [word for term in words for word in term]
    keys = np.array(list(map(index.number, flat)), int)
    weights = np.array([key_and_weight(word)[1] for word in flat])
    counts = np.maximum(np.bincount(owners, minlength=len(terms)), 1)

    def by_term(values: np.ndarray, default: float) -> np.ndarray:
        means = np.bincount(owners, values, len(terms)) / counts
        return np.where([bool(term) for term in words], means, default)

    found: Columns = {"rarity": by_term(weights, 0)}
    has_digit = np.array([word[0].isdigit() for word in flat], bool)
    found["unknown figure"] = by_term(has_digit & (keys < 0), 0)
    vectors = _unit_vectors(np.array(list(map(vector_row, flat)), int))
    for name, reach in _REACHES.items():
        near = index.keys_near(evidence, reach)
        equal = keys[:, None] == near
        found[f"in {name}"] = by_term(equal.any(axis=1), 1)
        if name == "near":
            continue
        run = equal
        for size in (2, 3, 4):
            run = run[:-1, :-1] & equal[size - 1 :, size - 1 :]
            starts = run.any(axis=1)
            found[f"runs of {size} in {name}"] = (
                starts.mean() if len(starts) else equal.any(axis=1).mean()
            )
            if size < 4 and len(starts):
                for side, padding in (("starts", (0, size - 1)), ("ends", (size - 1, 0))):
                    found[f"{side} run of {size} in {name}"] = by_term(np.pad(starts, padding), 0.5)
        cosines = vectors @ _unit_vectors(np.unique(index.vector_rows[near])).T
        found[f"cosine in {name}"] = by_term(
            np.maximum(cosines.max(axis=1, initial=0), equal.any(axis=1)), 1
        )
    found["count in source"] = by_term(np.log1p(equal.sum(axis=1)), 0)
    sentences = (index.keys[index.starts[at] : index.starts[at + 1]] for at in evidence)
    found["in order"] = max(
        LCSseq.similarity(keys.tolist(), one.tolist()) for one in sentences
    ) / len(keys)
    is_content = weights > CONTENT_WEIGHT
    held = np.isin(keys, index.keys_near(evidence[:1], 0))
    found["in best sentence"] = by_term(held, 1)
    found["share in best sentence"] = held[is_content].mean() if is_content.any() else 1
    found["sentences"] = len(evidence)
    return found


def _in_flags(comparison: ClaimComparison, sources: Sources, evidence: Sequence[int]) -> Columns:
    """Say whether each term names a record's flag, and whether the claim agrees with that flag."""
    terms, negated = comparison.claim.terms, comparison.negated[comparison.side]
    keys = [key_and_weight(term.word.form)[0] for term in terms]
    fields = [sources.sentences[at].field for at in evidence]
    # A flag is named by the last word of its key: "parking" in BusinessParking.
    states: dict[str, set[str]] = {}
    for field in (field for field in fields if field and field.state):
        for word in key_words(field.path)[-1][-1:]:
            states.setdefault(key_and_weight(word)[0], set()).add(field.state)
    found = [states.get(key, set()) for key in keys]
    # A negation reaches to the end of its clause: "no WiFi, parking or music".
    denies = [term.type == "negation" or term.word.form in _LACKING for term in terms]
    denied, is_denied = [], False
    for at, term in enumerate(terms):
        is_denied = (denies[at] or is_denied) and term.word.form not in _CONTRASTS
        denied.append(is_denied or at in negated)
    agrees = np.array(
        [(FALSE if flag else TRUE) in state for flag, state in zip(denied, found, strict=True)]
    )
    is_flag = np.array(list(map(bool, found)))
    is_unknown = np.array([state == {UNKNOWN} for state in found])
    return {
        "is denied": np.array(denied),
        "agrees with flag": agrees,
        "against flag": is_flag & ~agrees & ~is_unknown,
        "flag is unknown": is_unknown,
        "has denial": any(denies),
        "share of fields": np.mean([field is not None for field in fields]),
    }


def _by_links(comparison: ClaimComparison) -> Columns:
    claim, evidence, count = comparison.claim, comparison.evidence, len(comparison.claim.terms)
    negated, negated_there = comparison.pair.reordered(comparison.negated)[::-1]
    names = [
        "other polarity",
        "opposite",
        "replaces",
        "lost role",
        "other sentence",
        "jump",
        "other value",
    ]
    found: dict[str, Any] = {name: np.zeros(count) for name in names}
    previous = None
    for at, term in enumerate(claim.terms):
        partners = claim.links.get(at) or [j for j in [claim.equal.get(at)] if j is not None]
        if not partners or term.type in ("mark", "article"):
            continue
        partner = claim.equal.get(at, min(partners))
        other = evidence.terms[partner]
        found["other polarity"][at] = (at in negated) != (partner in negated_there)
        if at not in claim.equal:
            found["opposite"][at] = "opposite" in likeness(other.word, term.word)
            found["replaces"][at] = (term.type == other.type) * comparison.link_prob(at, partner)
            found["other value"][at] = at in comparison.in_place_of and not comparison.credits[at]
        if term.type in CONTENT_TYPES:
            heads = {j for head, _ in claim.roles.get(at, ()) for j in claim.links.get(head, ())}
            governors = {head for head, _ in evidence.roles.get(partner, ())}
            inverted = any(head == partner for j in heads for head, _ in evidence.roles.get(j, ()))
            found["lost role"][at] = bool(heads) and heads.isdisjoint(governors) and not inverted
            if previous is not None:
                found["other sentence"][at] = evidence.terms[previous].sentence != other.sentence
                found["jump"][at] = log1p(abs(partner - previous - 1))
            previous = partner
    return found | {
        "link": np.array(claim.probs),
        "credit": np.array(
            [comparison.credits.get(at, at in claim.equal) for at in range(count)], float
        ),
    }


def _in_scope(comparison: ClaimComparison, dropped: int) -> list[int]:
    """Return the claim's terms that a negation or hedge of the evidence applies to."""
    evidence, negated = comparison.evidence, comparison.negated[1 - comparison.side]
    scope = [evidence.beside(dropped, 1, CONTENT_TYPES)]
    scope += [term for term, negation in negated.items() if negation == dropped]
    return [evidence.equal[term] for term in scope if term in evidence.equal]


def _by_judge(comparison: ClaimComparison) -> Columns:
    """Mark what the evidence says otherwise. In a free paraphrase that tells little."""
    claim, credits = comparison.claim, comparison.credits
    found: dict[str, Any] = {f"differs in {kind}": np.zeros(len(claim.terms)) for kind in _KINDS}
    lacking = sum(credit < 1 for credit in credits.values())
    is_close = lacking <= max(1, (1 - _CLOSE) * len(credits)) and lacking < len(credits)
    for phrases, kind, prob in comparison.differences if is_close else ():
        said, claimed = comparison.pair.reordered(phrases)
        terms = claimed or _in_scope(comparison, said[0])
        found[f"differs in {kind}"][terms] = prob
    return found | {"differs": np.max(list(found.values()), axis=0), "is close": is_close}


def _around(values: np.ndarray, reach: int) -> np.ndarray:
    """Sum each term's neighbours, itself included."""
    return np.convolve(values, np.ones(2 * reach + 1))[reach : reach + len(values)]


def claim_features(
    comparison: ClaimComparison, sources: Sources, evidence: Sequence[int], is_own: np.ndarray
) -> Columns:
    """Return named columns. `is_own` is False for the terms that are only the claim's context."""
    claim = comparison.claim
    terms, text = claim.terms, claim.text
    found = _in_sources(comparison, sources, evidence) | _in_flags(comparison, sources, evidence)
    found |= _by_links(comparison) | _by_judge(comparison)
    columns = {name: np.broadcast_to(values, len(terms)) for name, values in found.items()}
    found |= {f"is {name}": np.array([term.type == name for term in terms]) for name in _TYPES}
    found |= {f"is {pos}": np.array([term.pos == pos for term in terms]) for pos in _POS}
    is_content = np.array([term.type in CONTENT_TYPES for term in terms]) & is_own
    backed = np.maximum(columns["in source"], columns["credit"])
    is_value = found["is value"]
    new = columns["rarity"] * is_content * (1 - np.where(is_value, columns["credit"], backed))
    signals = {
        "new": new,
        "strange": columns["rarity"] * is_content * (1 - columns["cosine in source"]),
        "not in evidence": columns["rarity"] * is_content * (1 - columns["credit"]),
        "unlinked": is_content * (1 - columns["link"]),
        "new name": new * found["is name"],
        "new value": new * is_value,
        "flag": 1.0 * columns["against flag"] + columns["flag is unknown"],
        "conflict": np.max(
            [columns[n] for n in ("differs", "other polarity", "other value")], axis=0
        ),
    }
    is_break = [term.type == "mark" or term.pos in ("CCONJ", "SCONJ") for term in terms]
    clauses = np.cumsum(is_break) - np.array([term.type == "mark" for term in terms])
    clauses -= clauses.min()
    clause_sizes = np.bincount(clauses, is_content)[clauses]
    heads = np.array([claim.of_word[text.heads[term.start]] for term in terms])
    size = max(int(is_content.sum()), 1)
    for name, values in signals.items():
        found |= {name: values, f"{name} in claim": values.sum()}
        found[f"{name} in clause"] = in_clause = np.bincount(clauses, values)[clauses]
        found[f"{name} within 2"] = _around(values, 2)
        if name in ("new", "strange", "not in evidence", "unlinked"):
            found[f"{name} share of claim"] = values.sum() / size
            found[f"{name} share of clause"] = in_clause / clause_sizes.clip(1)
            found[f"{name} within 5"] = _around(values, 5) / _around(is_content, 5).clip(1)
            found[f"{name} head"], found[f"{name} most"] = values[heads], values.max()
    for name in ("lost role", "other sentence", "jump", "replaces"):
        found[f"{name} share of claim"] = columns[name].sum() / size
    found |= {
        f"{name} most": columns[name].max() for name in ("differs", "differs in roles", "opposite")
    }
    position = np.cumsum(is_own)
    return found | {
        "new before": np.cumsum(new) / np.cumsum(is_content).clip(1),
        "new after": np.cumsum(new[::-1])[::-1] / np.cumsum(is_content[::-1])[::-1].clip(1),
        "position": position / max(position[-1], 1),
        "length": size,
        "clause length": clause_sizes,
        "has context": not is_own.all(),
    }
