"""From a parsed Doc to a Sentence."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..cache import WORDS_CACHED, BoundedCache
from ..spelling import normalise
from ..strings import decode_rows
from .sentence import CONTENT, FUNCTION, PUNCTUATION, Sentence

FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "SCONJ", "DET", "PART", "PRON"})
_PUNCTUATION_WORDS = frozenset("%&#@§")  # punctuation to Unicode, but read aloud
_STRINGS = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"]
_ATTRS = [IDS[name] for name in (*_STRINGS, "HEAD", "ENT_IOB", "SPACY", "SENT_START")]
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
_INSIDE = 1  # ENT_IOB
_LONGEST_RUN = 15  # tokens; anything longer is an identifier and not a word
_LONGEST_CACHED = 200  # tokens

# One reference that meets many candidates is read once.
_recent: BoundedCache[bytes, Sentence] = BoundedCache(64)


class _Tokens(NamedTuple):
    texts: list[str]
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    deps: list[str]
    labels: list[str]
    head_offsets: list[int]
    iob: list[int]
    spaces: list[int]
    starts_sentence: list[int]


def read_doc(doc: Doc) -> Sentence:
    array = doc.to_array(_ATTRS)
    if len(doc) > _LONGEST_CACHED:
        return _read(array, doc.vocab.strings)
    key = array.tobytes()
    sentence = _recent.get(key)
    if sentence is None:
        sentence = _recent.put(key, _read(array, doc.vocab.strings))
    return sentence


@lru_cache(maxsize=WORDS_CACHED)
def _word(text: str, lemma: str, pos: str) -> tuple[str, str, int]:
    """The form, the lemma and the kind."""
    form = normalise(text)
    is_mark = form not in _PUNCTUATION_WORDS and all(
        unicodedata.category(c)[0] == "P" for c in form
    )
    kind = PUNCTUATION if is_mark else FUNCTION if pos in FUNCTION_POS else CONTENT
    return form, _LEMMAS.get(form) or normalise(lemma) or form, kind


def _runs(forms: list[str], spaces: list[int]) -> list[tuple[int, int]]:
    """The token range of each word."""
    runs, start = [], 0
    while start < len(forms):
        end = start + 1
        while (
            end + 1 < len(forms)
            and forms[end] == "-"
            and not (spaces[end - 1] or spaces[end])
            and forms[end - 1][-1:].replace(".", "a").isalnum()
            and forms[end + 1][:1].isalnum()
            and end - start < _LONGEST_RUN
        ):
            end += 2
        if forms[start]:
            runs.append((start, end))
        start = end
    return runs


def _read(array: np.ndarray, store: StringStore) -> Sentence:
    strings = decode_rows(array.T[: len(_STRINGS)], store)
    tokens = _Tokens(*strings, *array.T[len(_STRINGS) :].view(np.int64).tolist())  # type: ignore[arg-type]
    words = list(map(_word, tokens.texts, tokens.lemmas, tokens.pos))
    forms = [form for form, _, _ in words]
    firsts: Sequence[int] = range(len(forms))
    parts: list[tuple[str, ...]] = [()] * len(forms)
    if "-" in forms or "" in forms:
        runs = _runs(forms, tokens.spaces)
        firsts = [start for start, _ in runs]
        parts = [tuple(forms[a:b]) if b - a > 1 else () for a, b in runs]
        tokens = _merge(tokens, runs)
        words = list(map(_word, tokens.texts, tokens.lemmas, tokens.pos))
        forms = [form for form, _, _ in words]
    kinds = [kind for _, _, kind in words]
    labels, continues = _entities(tokens, forms, kinds)
    return Sentence(
        texts=tokens.texts,
        forms=forms,
        lemmas=[lemma for _, lemma, _ in words],
        pos=tokens.pos,
        tags=tokens.tags,
        deps=tokens.deps,
        head_offsets=tokens.head_offsets,
        kinds=kinds,
        labels=labels,
        continues=continues,
        starts_sentence=[flag == 1 for flag in tokens.starts_sentence],
        spaces=tokens.spaces,
        first_tokens=firsts,
        runs=parts,
    )


def _merge(tokens: _Tokens, runs: list[tuple[int, int]]) -> _Tokens:
    """One row for each run, annotated like the last of its tokens that has a head outside it."""
    word_of = {i: word for word, (start, end) in enumerate(runs) for i in range(start, end)}
    heads = [i + offset for i, offset in enumerate(tokens.head_offsets)]
    roots = [
        max((i for i in range(a, b, 2) if heads[i] == i or not a <= heads[i] < b), default=b - 1)
        if b - a > 1
        else a
        for a, b in runs
    ]
    merged = _Tokens(*([column[i] for i in roots] for column in tokens))  # type: ignore[arg-type]
    previous_end = 0
    for word, (start, end) in enumerate(runs):
        merged.head_offsets[word] = word_of.get(heads[roots[word]], word) - word
        merged.starts_sentence[word] = max(tokens.starts_sentence[previous_end : start + 1])
        gap = "".join(tokens.texts[previous_end:start])
        # The parser often runs a heading or a list item into the sentence after it.
        if gap.count("\n") > 1:
            merged.starts_sentence[word] = 1
        previous_end = end
        if end - start > 1:
            merged.texts[word] = "".join(tokens.texts[start:end])
            merged.lemmas[word] = "".join([*tokens.texts[start : end - 1], tokens.lemmas[end - 1]])
            if merged.pos[word] in FUNCTION_POS:
                merged.pos[word] = "ADJ"
            if tokens.labels[start] == merged.labels[word]:
                merged.iob[word] = tokens.iob[start]
    return merged


def _entities(tokens: _Tokens, forms: list[str], kinds: list[int]) -> tuple[list[str], list[bool]]:
    """spaCy's entities without the leading "the" and closing "'s" that its annotation includes."""
    labels, count = list(tokens.labels), len(forms)
    continues = [False] * count
    for i, label in enumerate(tokens.labels):
        if label:
            inside = i > 0 and tokens.iob[i] == _INSIDE and labels[i - 1] == label
            is_last = i + 1 == count or tokens.iob[i + 1] != _INSIDE
            is_mark = kinds[i] == PUNCTUATION
            if (not inside and (is_mark or forms[i] == "the")) or (
                is_last and (is_mark or forms[i] == "'s")
            ):
                labels[i] = ""
            else:
                continues[i] = inside
    return labels, continues
