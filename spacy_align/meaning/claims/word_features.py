"""Describe each term of a claim by what the sources hold of it, for the word model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...text.english.framing import is_framing_word
from ...text.english.terms import CONTENT_TYPES, Term
from ..judge.negation import denied_terms, is_denial
from .answers import AnswerPart
from .contradictions import ClaimComparison
from .records import FALSE, TRUE, UNKNOWN, Field, Items, key_words
from .retrieval import NEARBY, Index, key_and_weight, search_words

Columns = dict[str, np.ndarray]  # each has one value for each term

_RARE_WORD = 0.5  # the weight of a fairly rare word


def _in_sources(terms: Sequence[Term], index: Index, items: Items, evidence: list[int]) -> Columns:
    """Give the share of each term's words that stand in the evidence, near it, or nowhere."""
    by_term = [search_words(index.reworded(term.word.form)) for term in terms]
    words = [word for term in by_term for word in term]
    owners = np.repeat(np.arange(len(terms)), list(map(len, by_term)))
    counts = np.bincount(owners, minlength=len(terms))

    def mean(values: Sequence[float] | np.ndarray, of_marks: float) -> np.ndarray:
        return np.where(counts, np.bincount(owners, values, len(terms)) / counts.clip(1), of_marks)

    keys, is_open = list(map(index.number, words)), items.open_to(" ".join(words))
    is_unknown = np.array([not is_open(index.holders(word)).any() for word in words], bool)
    return {
        "rarity": mean([key_and_weight(word)[1] for word in words], 0),
        "unknown": mean(is_unknown, 0),
        "unknown figure": mean(is_unknown * [word[0].isdigit() for word in words], 0),
        "in evidence": mean(np.isin(keys, index.keys_near(evidence, 0)), 1),
        "in source": mean(np.isin(keys, index.keys_near(evidence, NEARBY)), 1),
    }


def _in_flags(comparison: ClaimComparison, fields: Sequence[Field | None]) -> Columns:
    """Say whether each term names a record's flag, and whether the claim agrees with that flag."""
    terms, denied = comparison.claim.terms, denied_terms(comparison.claim)
    # A flag is named by the last word of its key: "parking" in BusinessParking.
    by_key: dict[str, set[str]] = {}
    for field in (field for field in fields if field and field.state):
        for word in key_words(field.path)[-1][-1:]:
            by_key.setdefault(key_and_weight(word)[0], set()).add(field.state)
    states = [by_key.get(key_and_weight(term.word.form)[0], set()) for term in terms]
    agrees = np.array([(FALSE if denied[i] else TRUE) in state for i, state in enumerate(states)])
    is_unknown = np.array([state == {UNKNOWN} for state in states])
    return {
        "is denied": np.array(denied),
        "agrees with flag": agrees,
        "against flag": np.array(list(map(bool, states))) & ~agrees & ~is_unknown,
        "flag is unknown": is_unknown,
        "has denial": np.full(len(terms), any(map(is_denial, terms))),
        "share of fields": np.full(len(terms), np.mean([field is not None for field in fields])),
    }


def _replaces_a_name(comparison: ClaimComparison, index: int) -> bool:
    """Tell whether a term stands for a name that the claim lacks, and is no short form of it."""
    claim, evidence = comparison.claim, comparison.evidence
    written, partners = claim.text.texts[claim.terms[index].start], claim.links.get(index, ())
    names = [evidence.text.texts[evidence.terms[j].start] for j in partners]
    is_free = all(evidence.terms[j].type == "name" and j not in evidence.equal for j in partners)
    may_be_alias = any(name.isupper() or name[0] == written[0] for name in names)
    return bool(partners) and is_free and not (may_be_alias or written.isupper())


def _by_links(comparison: ClaimComparison) -> Columns:
    claim, credits = comparison.claim, comparison.credits
    places = range(len(claim.terms))
    return {
        "link": np.array(claim.probs),
        "credit": np.array([credits.get(i, i in claim.equal) for i in places], float),
        "other value": np.array([i in comparison.in_place_of and not credits[i] for i in places]),
        "replaces a name": np.array([_replaces_a_name(comparison, i) for i in places]),
    }


def _around(values: np.ndarray, reach: int) -> np.ndarray:
    """Sum each term's neighbours, itself included."""
    return np.convolve(values, np.ones(2 * reach + 1))[reach : reach + len(values)]


class Facts(NamedTuple):
    """All that is known of a claim without the entailment model."""

    columns: Columns
    is_own: np.ndarray  # False for the terms that are only its context
    is_asked: np.ndarray  # True for those that the question has
    is_altered: np.ndarray  # True for what a near copy of the evidence has otherwise
    part: AnswerPart

    @property
    def must_follow(self) -> bool:
        """A lead-in need only not be contradicted, nor an offer unless it brings new words."""
        is_new = (self.columns["new"] * ~self.columns["is framing"]).sum() >= _RARE_WORD
        return self.part.asserts or (is_new and not self.part.statement.endswith(":"))


def claim_features(
    comparison: ClaimComparison,
    index: Index,
    items: Items,
    evidence: Mapping[int, Field | None],
    is_own: np.ndarray,
) -> Columns:
    """Return named columns, for the claim's own terms and those of its context.

    `evidence` has the number of each sentence, with its field if it is from a record.
    """
    terms, columns = comparison.claim.terms, _by_links(comparison)
    columns |= _in_sources(terms, index, items, list(evidence))
    columns |= _in_flags(comparison, list(evidence.values()))
    for name in ("name", "value", "function", "mark"):
        columns[f"is {name}"] = np.array([term.type == name for term in terms])
    columns["is framing"] = np.array([is_framing_word(term.word.form) for term in terms])
    is_content = np.array([term.type in CONTENT_TYPES for term in terms]) & is_own
    credit, weight = columns["credit"], columns["rarity"] * is_content
    new = weight * (1 - np.maximum(columns["in source"] * ~columns["is value"], credit))
    of_all_words = {
        "new": new,
        "not in evidence": weight * (1 - credit),
        "unlinked": is_content * (1 - columns["link"]),
    }
    of_few_words = {
        "new name": new * columns["is name"],
        "new value": new * columns["is value"],
        "flag": 1.0 * columns["against flag"] + columns["flag is unknown"],
    }
    is_break = [term.type == "mark" or term.pos in ("CCONJ", "SCONJ") for term in terms]
    clauses = np.cumsum(is_break) - columns["is mark"]
    size, clause_sizes = max(int(is_content.sum()), 1), np.bincount(clauses, is_content)[clauses]
    for name, values in (of_all_words | of_few_words).items():
        columns |= {name: values, f"{name} in claim": np.full(len(terms), values.sum())}
        columns[f"{name} in clause"] = np.bincount(clauses, values)[clauses]
        columns[f"{name} within 2"] = _around(values, 2)
    for name, values in of_all_words.items():
        columns[f"{name} share of claim"] = columns[f"{name} in claim"] / size
        columns[f"{name} share of clause"] = columns[f"{name} in clause"] / clause_sizes.clip(1)
        columns[f"{name} within 5"] = _around(values, 5) / _around(is_content, 5).clip(1)
    return columns | {
        "position": np.cumsum(is_own) / max(is_own.sum(), 1),
        "length": np.full(len(terms), size),
        "clause length": clause_sizes,
        "has context": np.full(len(terms), not is_own.all()),
    }
