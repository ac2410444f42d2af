"""What a word most likely is, where there is no parse to say."""

from functools import lru_cache
from typing import NamedTuple

from ..sentence import word_kind
from ..spelling import WORDS_CACHED
from .numbers import number_value
from .tables import Tables

_ENDINGS = {"ly": ("ADV", "RB"), "ing": ("VERB", "VBG"), "ed": ("VERB", "VBN")}


class Annotation(NamedTuple):
    """What a tagger would say of a word."""

    lemma: str
    pos: str
    tag: str
    label: str  # of an entity, or empty
    kind: int


@lru_cache(maxsize=WORDS_CACHED)
def look_up_word(form: str, tables: Tables) -> Annotation:
    """Return the likeliest annotations of a normalised word."""
    lemma, pos, tag, label = _listed(form, tables) or _guessed(form, tables)
    return Annotation(lemma, pos, tag, label, word_kind(form, pos))


def _listed(form: str, tables: Tables) -> tuple[str, ...] | None:
    word_id = tables.ids.get(form, 0)
    names, codes, lemmas = tables.annotations
    if not codes[word_id]:
        return None
    return tables.words[lemmas[word_id]] or form, *names[codes[word_id]]


def _guessed(form: str, tables: Tables) -> tuple[str, ...]:
    start, hyphen, last = form.rpartition("-")
    if number_value(form) is not None or form[:1].isdigit():
        return form, "NUM", "CD", "CARDINAL"
    if not any(map(str.isalpha, form)):
        return form, "SYM", "SYM", ""
    if start and (known := _listed(last, tables)):
        pos, tag = known[1:3] if known[1] in ("NOUN", "PROPN") else ("ADJ", "JJ")
        return start + hyphen + known[0], pos, tag, known[3]
    for ending, (pos, tag) in _ENDINGS.items():
        if form.endswith(ending):
            return form, pos, tag, ""
    return form, "PROPN", "NNP", "PERSON"
