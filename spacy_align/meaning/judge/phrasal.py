"""Verbs of two words that the other text says in another way: "put off" and "postpone".

The networks cannot judge these, since such a verb has no vector.
"""

from collections.abc import Iterator, Sequence

from ...text.english.likeness import Word, likeness
from ...text.english.terms import Term

_PARTICLES = "about along around aside away back down off on out over through up".split()  # noqa: SIM905
_REACH = 4  # terms from a verb to its particle, as in "put the next meeting off"


def _readings(terms: Sequence[Term], verb: int) -> Iterator[tuple[Word, int | None]]:
    """Yield the verb alone, and with each term that may be its second word."""
    yield terms[verb].word, None
    for index in range(verb + 1, min(verb + 1 + _REACH, len(terms))):
        term = terms[index]
        if term.type == "mark" or term.pos == "VERB":
            break
        is_last = index + 1 == len(terms) or terms[index + 1].type == "mark"
        is_particle = term.word.form in _PARTICLES and (is_last or terms[index + 1].pos == "ADP")
        if is_particle or (index == verb + 1 and term.type in ("word", "function")):
            phrase = f"{terms[verb].word.lemma} {term.word.form}"
            yield Word(phrase, phrase), index


def equate_verbs(in_source: list[Term], in_target: list[Term], i: int, j: int) -> None:
    """Give two linked verbs one key if they are such synonyms, and ignore their second words."""
    if not in_source[i].pos == in_target[j].pos == "VERB" or in_source[i].key == in_target[j].key:
        return
    for a, second in _readings(in_source, i):
        for b, other in _readings(in_target, j):
            if (second or other) and "main_synonym" in likeness(a, b):
                key = min(in_source[i].word.lemma, in_target[j].word.lemma)
                for terms, verb, index in ((in_source, i, second), (in_target, j, other)):
                    terms[verb] = terms[verb]._replace(key=key)
                    if index:
                        terms[index] = terms[index]._replace(type="particle")
                return
