"""A text as terms: the words and fixed phrases that two statements are compared by."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from .. import PUNCTUATION, Sentence
from ..sentence import CONTENT, NAME_LABELS, Mention
from ..sentence_starts import sentence_starts
from ..spelling import bare
from .bounds import find_bound
from .likeness import Word
from .values import find_value

# By lemma or form. Those of one row are of one kind, and those between two semicolons say the same.
_CUES = {
    ("negation", "not"): "not, n't, non; no; never; nor; neither; none; nobody, no one; nothing;"
    " nowhere; no longer; fail to; hardly",
    ("modality", "must"): "must, shall, sha, have to, have got to, require to, oblige to,"
    " obligate to, bind to; need to",
    ("modality", "may"): "may, allow to, permit to, entitle to, free to; can, ca, able to,"
    " have the ability to; could; might; possibly, perhaps, maybe",
    ("modality", "should"): "should, ought to; suppose to",
    ("modality", "will"): "will, 'll, wo, going to; would, 'd",
    ("modality", "likely"): "probably, likely; likely to; presumably; apparently; seem to,"
    " appear to; expect to",
    ("modality", "said"): "allegedly; reportedly; supposedly",
    ("function", "also"): "not only, as well, not just",
    ("function", "and"): "as well as, &",
    ("function", "to"): "in order to",
    ("function", "before"): "prior to",
    ("function", "after"): "subsequent to",
    ("function", "by"): "no later than, not later than",
    ("function", "until"): "until such time as",
    ("function", "because"): "because of, due to, owing to, due to the fact that,"
    " owing to the fact that",
    ("function", "although"): "despite the fact that, in spite of the fact that",
    ("function", "if"): "in the event that, on condition that, on the condition that",
    ("function", "about"): "with regard to, in regard to",
    ("function", "for"): "for the purpose of",
    ("word", "now"): "at this point in time, at the present time",
    ("word", "slightly"): "a bit, a little bit",
    ("word", "most"): "the majority of",
    ("word", "many"): "a large number of, a great number of",
    ("word", "several"): "a number of; a few",
}
_PHRASES = {
    tuple(phrase.split()): (kind, key, shade.split(",")[0].strip() if ";" in row else key)
    for (kind, key), row in _CUES.items()
    for shade in row.split(";")
    for phrase in shade.split(",")
}
_OPENERS = {phrase[0] for phrase in _PHRASES}
_LONGEST = max(map(len, _PHRASES))
_ARTICLES = ("a", "an", "the")
_STRUCK = frozenset("≠∉≮≯≰≱∄⊄")  # their forms lose the stroke, as letters lose accents
CONCEPT = "concept"  # the shade of a glossary's term
CONTENT_TYPES = frozenset({"word", "name", "value"})  # the types of term that say something alone
IGNORED_TYPES = frozenset({"mark", "article", "particle"})


class Term(NamedTuple):
    """A word, a value or a fixed phrase."""

    start: int  # in words
    end: int
    type: str  # word, name, value, negation, modality, function, article, particle or mark
    key: Hashable  # equal for terms that say the same
    word: Word
    pos: str
    sentence: int
    shade: str = ""  # of a fixed phrase: "may" and "might" have one key, and two shades


def _cue(text: Sentence, index: int) -> tuple[int, str, str, str] | None:
    forms, lemmas = text.forms, text.lemmas
    if forms[index] not in _OPENERS and lemmas[index] not in _OPENERS:
        return None
    for size in range(_LONGEST, 0, -1):
        rest = forms[index + 1 : index + size]
        cue = _PHRASES.get((forms[index], *rest)) or _PHRASES.get((lemmas[index], *rest))
        if cue and len(rest) == size - 1:
            after = "".join(forms[index + size : index + size + 2])
            is_noun = size == 1 and cue[0] == "modality" and text.pos[index] in ("NOUN", "PROPN")
            is_number = size == 1 and forms[index] == "no" and after.lstrip(".")[:1].isdigit()
            is_motion = forms[index] == "going" and text.pos[index + 1] == "ADP"
            return None if is_noun or is_number or is_motion else (size, *cue)
    return None


def _type(text: Sentence, index: int) -> str:
    if text.kinds[index] == PUNCTUATION or text.forms[index] in ("``", "''"):
        return "mark"
    if text.forms[index] in _ARTICLES and text.pos[index] == "DET":
        return "article"
    if text.kinds[index] != CONTENT:
        return "function"
    return "name" if text.pos[index] == "PROPN" or text.labels[index] in NAME_LABELS else "word"


def find_terms(text: Sentence, mentions: Sequence[Mention] = ()) -> Iterator[Term]:
    """Cut a text into terms. Each of the `mentions` is one, and its concept is its wording."""
    mention_at = {mention.start: mention for mention in mentions}
    index, sentence, starts = 0, -1, set(sentence_starts(text, by_parser=False))
    key: Hashable = None
    while index < len(text):
        form, pos, shade = text.forms[index], text.pos[index], ""
        if value := find_value(text, index):
            size, kind, key = value[0], "value", value[1]
        elif bound := find_bound(text, index, key):
            size, kind, key = bound[0], "function", bound[1]
        elif cue := _cue(text, index):
            size, kind, key, shade = cue
        else:
            size = 0
        if not size or not mention_at.keys().isdisjoint(range(index, index + size)):
            size, kind, shade = 1, _type(text, index), ""
            key = bare(form if kind == "name" else text.lemmas[index])
        form = " ".join(text.forms[index : index + size])
        if text.texts[index] in _STRUCK:
            key = form = text.texts[index]
        word = Word(form, form if size > 1 else text.lemmas[index])
        if mention := mention_at.get(index):
            size, kind, key, shade = mention.end - index, "word", mention.concept, CONCEPT
            word = Word(str(key), str(key))
        sentence += index in starts
        yield Term(index, index + size, kind, key, word, pos, sentence, shade)
        index += size
