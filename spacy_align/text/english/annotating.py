"""A Doc as an English Sentence, annotated by its parse or by look-up."""

from functools import lru_cache
from itertools import repeat

from spacy.tokens import Doc

from .. import CONTENT, FUNCTION, PUNCTUATION, Sentence
from ..reading import read_words
from ..sentence import word_kind
from ..spelling import WORDS_CACHED, normalise
from .collapsing import collapse
from .lookup import look_up_word
from .stop_words import CLITICS, STOP_WORDS
from .tables import Tables

# Forms that spaCy leaves as their own lemmas
_LEMMAS = {
    "an": "a",
    "my": "i",
    "your": "you",
    "his": "he",
    "her": "she",
    "its": "it",
    "our": "we",
    "their": "they",
}
_FUNCTION_WORDS = STOP_WORDS | CLITICS


def read_parsed(doc: Doc) -> Sentence:
    """Read a Doc that has a parse, tags, lemmas and entities."""
    words = read_words(doc, parsed=True)
    if len(words):
        by_word = map(_lemma_and_kind, words.forms, words.lemmas, words.pos)
        words.lemmas, words.kinds = map(list, zip(*by_word, strict=True))
    _trim_entities(words)
    words.find_arcs = collapse
    return words


@lru_cache(maxsize=WORDS_CACHED)
def _lemma_and_kind(form: str, lemma: str, pos: str) -> tuple[str, int]:
    return _LEMMAS.get(form) or normalise(lemma) or form, word_kind(form, pos)


def _trim_entities(words: Sentence) -> None:
    """Take out the leading "the" and closing "'s" that spaCy's entities include."""
    labels, inside = words.labels, [*words.continues, False]
    words.continues = [False] * len(words)
    for i, label in enumerate(labels):
        if label:
            goes_on = i > 0 and inside[i] and labels[i - 1] == label
            form, is_mark = words.forms[i], words.kinds[i] == PUNCTUATION
            if (not goes_on and (is_mark or form == "the")) or (
                not inside[i + 1] and (is_mark or form == "'s")
            ):
                labels[i] = ""
            else:
                words.continues[i] = goes_on


def with_stop_list(words: Sentence) -> Sentence:
    """Take for function words those of the stop list, as the papers do, whatever their tags."""
    words.kinds = [
        kind if kind == PUNCTUATION else FUNCTION if form in _FUNCTION_WORDS else CONTENT
        for form, kind in zip(words.forms, words.kinds, strict=True)
    ]
    return words


def read_unparsed(doc: Doc, tables: Tables) -> Sentence:
    """Read a Doc with each word's likeliest lemma, tag and entity label, whatever it holds."""
    words = read_words(doc, parsed=False)
    if len(words):
        by_word = zip(*map(look_up_word, words.forms, repeat(tables)), strict=True)
        words.lemmas, words.pos, words.tags, words.labels, words.kinds = map(list, by_word)
        labels = words.labels
        words.continues = [a == b != "" for a, b in zip(labels, ["", *labels], strict=False)]
    return words
