"""The language of an aligned Doc, and what can be said of its tokens in that language."""

from functools import cache

from spacy.tokens import Doc, Token
from spacy.util import get_lang_class

from ...registry import RECORD_KEY
from ...text.english.lookup import Annotation, look_up_word
from ...text.english.tables import load_tables
from ...text.sentence import word_kind
from ...text.spelling import normalise, normalise_with_accents


def language_of(doc: Doc) -> str:
    """Return a Doc's language. A stored result knows it, whatever vocabulary it is read with."""
    result = (doc.user_data.get(RECORD_KEY) or {}).get("result")  # type: ignore[call-overload]
    return (result or {}).get("language") or doc.lang_ or "en"


@cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(map(normalise_with_accents, get_lang_class(language).Defaults.stop_words))


def annotation_of(token: Token) -> Annotation:
    """Return the token's own annotations if it is tagged, and else its likeliest."""
    language = language_of(token.doc)
    spell = normalise if language == "en" else normalise_with_accents
    form = spell(token.text)
    if token.pos:
        lemma = spell(token.lemma_) or form
        kind = word_kind(form, token.pos_)
        return Annotation(lemma, token.pos_, token.tag_, token.ent_type_, kind)
    if language == "en":
        return look_up_word(form, load_tables())
    if form[:1].isdigit():
        pos = "NUM"
    elif form in _stop_words(language):
        pos = "DET"
    else:
        pos = "PUNCT" if word_kind(form, "") else "NOUN"
    return Annotation(form, pos, "", "", word_kind(form, pos))
