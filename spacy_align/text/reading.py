"""From a Doc's tokens to words."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from spacy.attrs import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc

from .layout import block_starts
from .sentence import CONTENT, FUNCTION, FUNCTION_POS, Mention, Sentence, word_kind
from .spelling import WORDS_CACHED, normalise, normalise_with_accents

PARSE = ("DEP", "ENT_IOB", "POS", "LEMMA")  # the annotations of a full English pipeline
_TOKENS = [IDS[name] for name in ("ORTH", "SPACY", "SENT_START", "ENT_ID", "ENT_KB_ID")]
_PARSE_IDS = [IDS[name] for name in ("LEMMA", "POS", "TAG", "DEP", "ENT_TYPE", "HEAD", "ENT_IOB")]
_INSIDE = 1  # ENT_IOB
_LONGEST_RUN = 15  # tokens; anything longer is an identifier and not a word


@lru_cache(maxsize=1)
def string_reader(strings: StringStore) -> Callable[[int], Any]:
    """Return a cached lookup from hash to string. spaCy's own decodes the string each time."""
    return lru_cache(maxsize=WORDS_CACHED)(strings.__getitem__)


def read_any_language(doc: Doc) -> Sentence:
    """Read a Doc by its tokenizer and stop words alone, whatever else it holds."""
    words, is_stop = read_words(doc, False, normalise_with_accents), doc.to_array("IS_STOP")
    words.lemmas = words.forms.copy()
    words.kinds = [
        word_kind(form, "") or (FUNCTION if is_stop[token] and not run else CONTENT)
        for form, token, run in zip(words.forms, words.first_tokens, words.runs, strict=True)
    ]
    return words


def read_words(doc: Doc, parsed: bool, spell: Callable[[str], str] = normalise) -> Sentence:
    """Read the Doc's words. If `parsed`, with spaCy's annotations as they stand; else with none."""
    string, count = string_reader(doc.vocab.strings), len(doc)
    keys, spaces, starts, entity_ids, kb_ids = doc.to_array(_TOKENS).T.tolist()
    texts, empty, zeros = list(map(string, keys)), [""] * count, [0] * count
    labels, heads, continues = [empty] * 5, zeros, [False] * count
    if parsed:
        array = doc.to_array(_PARSE_IDS).T
        labels = [list(map(string, row)) for row in array[:5].tolist()]
        heads, continues = array[5].view("int64").tolist(), (array[6] == _INSIDE).tolist()
    tokens = Sentence(
        texts=texts,
        forms=list(map(spell, texts)),
        lemmas=labels[0],
        pos=labels[1],
        tags=labels[2],
        deps=labels[3],
        head_offsets=heads,
        kinds=zeros,
        labels=labels[4],
        continues=continues,
        starts_sentence=list(map((1).__eq__, starts)),
        starts_block=[False] * count,
        spaces=spaces,
        first_tokens=list(range(count)),
        runs=[()] * count,
    )
    words = _join_runs(tokens, spell) if "-" in tokens.forms or "" in tokens.forms else tokens
    if any(entity_ids) or any(kb_ids):
        words.entities = list(_entities_with_ids(doc, words))
    return words


def _entities_with_ids(doc: Doc, words: Sentence) -> Iterator[Mention]:
    """Yield the entities that cover whole words. The entity linker's NIL is no id."""
    starts = {token: word for word, token in enumerate(words.first_tokens)}
    ends = {words.tokens(word)[-1][0] + 1: word + 1 for word in range(len(words))}
    for entity in doc.ents:
        for name in (entity[0].ent_id_, entity.kb_id_):
            if name not in ("", "NIL") and entity.start in starts and entity.end in ends:
                yield Mention(starts[entity.start], ends[entity.end], name)


def _runs(forms: list[str], spaces: list[int]) -> list[tuple[int, int]]:
    """Return the token range of each word."""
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


def _block_starts(tokens: Sentence) -> set[int]:
    texts = [text + " " * space for text, space in zip(tokens.texts, tokens.spaces, strict=True)]
    starts = set(block_starts("".join(texts)))
    offsets = enumerate(accumulate(map(len, texts)), 1)
    return {number for number, offset in offsets if offset in starts}


def _join_runs(tokens: Sentence, spell: Callable[[str], str]) -> Sentence:
    """Make one word of each run, annotated like its last token that has a head outside it."""
    runs, heads = _runs(tokens.forms, tokens.spaces), tokens.heads
    roots = [tokens.root_of(range(a, b, 2)) if b - a > 1 else a for a, b in runs]
    words = tokens.select(roots)
    if any(tokens.head_offsets):
        word_of = {i: word for word, (start, end) in enumerate(runs) for i in range(start, end)}
        words.head_offsets = [word_of.get(heads[i], word) - word for word, i in enumerate(roots)]
    previous_end, blocks = 0, _block_starts(tokens) if "" in tokens.forms else set()
    for word, (start, end) in enumerate(runs):
        if end - previous_end > 1:
            # The parser runs a heading into the sentence after it, and takes wrapping for an end.
            is_wrapped = "\n" in "".join(tokens.texts[previous_end:start])
            starts = any(tokens.starts_sentence[previous_end : start + 1]) and not is_wrapped
            words.starts_block[word] = word > 0 and start in blocks
            words.starts_sentence[word] = starts or start in blocks
        previous_end = end
        if end - start > 1:
            words.first_tokens[word], words.runs[word] = start, tuple(tokens.forms[start:end])
            words.texts[word] = "".join(tokens.texts[start:end])
            words.forms[word] = spell(words.texts[word])
            words.lemmas[word] = "".join([*tokens.texts[start : end - 1], tokens.lemmas[end - 1]])
            if words.pos[word] in FUNCTION_POS:
                words.pos[word] = "ADJ"
            if tokens.labels[start] == words.labels[word]:
                words.continues[word] = tokens.continues[start]
    return words
