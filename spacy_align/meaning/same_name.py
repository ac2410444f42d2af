"""Whether a projected name is still a name, and still the same one."""

from collections.abc import Collection, Sequence

from rapidfuzz.distance import Prefix
from spacy.tokens import Span, Token

from ..text.english.likeness import Word, entry, likeness
from ..text.english.lookup import look_up_word
from ..text.english.tables import load_tables
from ..text.scripts import is_unspaced
from ..text.sentence import CONTENT, NAME_LABELS
from ..text.spelling import SHORT_WORD, are_spelt_alike, bare, initials, normalise
from .revisions.annotations import annotation_of, language_of

NO_NAME, OTHER_NAME = "it is no longer a name", "it is now another name"

_ORGANISATIONS = frozenset({"ORG", "ORGANIZATION", "ORGANISATION"})
_PLACES = frozenset({"GPE", "LOC", "LOCATION"})
_LABELS = NAME_LABELS | _ORGANISATIONS | _PLACES | {"PER"}
_VALUES = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY")  # "Monday" may become "today"
_TITLES = frozenset("mr mrs ms miss dr prof professor sir president senator judge".split())  # noqa: SIM905
_LEGAL_FORMS = frozenset("inc corp corporation co company ltd llc plc gmbh ag sa".split())  # noqa: SIM905
_WELL_KNOWN = 2.5  # the Zipf frequency from which a name is no misspelling of another
_LONGEST_ENDING, _SHORTEST_STEM = 3, 4  # letters, in a language that inflects its names


def _words(span: Span) -> list[Token]:
    """Return a Span's content words, and any in capitals, such as "US" and "WHO"."""
    words = (token for token in span if any(map(str.isalnum, token.text)))
    return [t for t in words if annotation_of(t).kind == CONTENT or (len(t) > 1 and t.is_upper)]


def _is_name(token: Token) -> bool:
    """Tell a name by its capital, where that says something, and else by its tag."""
    annotation = annotation_of(token)
    is_tagged = annotation.pos == "PROPN" or annotation.label in NAME_LABELS
    if token.text.islower():
        is_tagged |= look_up_word(annotation.lemma, load_tables()).pos == "PROPN"
        return is_tagged and language_of(token.doc) == "en" and token.doc.text.islower()
    if language_of(token.doc) != "en":
        return not token.like_num
    is_first = token.i == 0 or token.nbor(-1).text[-1] in '.!?:"“\n'
    return is_tagged or (token.text[0].isupper() and not is_first) or token.text[1:2].isupper()


def is_name(span: Span) -> bool:
    """Tell whether a labelled Span is a name, by its label or else by its words."""
    words = _words(span)
    if span.label_.upper() in _LABELS:
        return bool(words)
    if span.label_.upper() in _VALUES:
        return False
    named = [token for token in words if _is_name(token)]
    if language_of(span.doc) != "en":  # a script without capitals shows no names
        named = [token for token in named if token.text[0].isupper()]
    return bool(named) and 2 * len(named) >= len(words)


def whole_name(span: Span, carried: Span, taken: Collection[int]) -> Span:
    """Drop from a carried name an article or title that `span` lacks, and add its missing words.

    `taken` are the tokens that are linked to something else.
    """
    doc, start, end = carried.doc, carried.start, carried.end

    def is_extra(index: int, like: Token | None = None) -> bool:
        (form,) = _forms(doc[index : index + 1]) or [""]
        is_own = like is not None and [form] == _forms([like])
        return not is_own and (form in _TITLES or not _words(doc[index : index + 1]))

    def belongs(index: int) -> bool:
        if not 0 <= index < len(doc) or index in taken or is_extra(index):
            return False
        if doc.has_annotation("ENT_IOB"):
            goes_on = doc[index + (index < start)].ent_iob_ == "I"
            return goes_on and doc[index].ent_type_ in NAME_LABELS
        return language_of(doc) == "en" and doc[index].is_title and _is_name(doc[index])

    while end - start > 1 and is_extra(start, span[0]):
        start += 1
    while end - start > 1 and is_extra(end - 1, span[-1]):
        end -= 1
    while belongs(start - 1):
        start -= 1
    while belongs(end):
        end += 1
    return Span(doc, start, end, carried.label_, kb_id=carried.kb_id_, span_id=carried.id_)


def name_problem(span: Span, carried: Span) -> str | None:
    """Say why `carried` must not have the label of `span`, if there is a reason."""
    if "".join(_forms(span)) == "".join(_forms(carried)) or not _words(span):
        return None
    if not _words(carried):  # a pronoun
        return NO_NAME
    if not is_name(span):
        return None
    old_forms, new_forms = _forms(_words(span)), _forms(_words(carried))
    is_english = language_of(span.doc) == "en"
    if _are_initials(span, new_forms) or _are_initials(carried, old_forms):
        return None
    if is_english and all(countries := list(map(_country, (span, carried)))):
        return None if countries[0] == countries[1] else OTHER_NAME
    if is_english and _are_aliases(span, carried):
        return None
    was_shown = any(map(_is_name, _words(span)))
    if was_shown and not any(map(_is_name, _words(carried))):
        return NO_NAME
    left = [
        {a for a in name_forms if not any(_is_variant(a, b, is_english) for b in others)}
        for name_forms, others in ((old_forms, new_forms), (new_forms, old_forms))
    ]
    shared, plain = set(old_forms) - left[0] - _TITLES - _LEGAL_FORMS, _TITLES | _LEGAL_FORMS
    are_titles = all(left) and all(name_forms <= _TITLES for name_forms in left)
    is_same = shared and not are_titles and not all(name_forms - plain for name_forms in left)
    are_namesakes = _are_namesakes(span, carried, [name_forms - plain for name_forms in left])
    return None if is_same and not are_namesakes else OTHER_NAME


def _are_namesakes(span: Span, carried: Span, own_words: Sequence[Collection[str]]) -> bool:
    """Tell whether one name is a place, and the other an organisation that is named after it.

    `own_words` are in one name alone.
    """
    labels = [
        {annotation_of(t).label for t in _words(name) if not forms or _forms([t])[0] in forms}
        for name, forms in zip((span, carried), own_words, strict=True)
    ]
    if span.label_.upper() in _LABELS:  # the user's label outranks ours
        labels[0] = {span.label_.upper()}
    return any(
        own_words[side] and labels[side] & _ORGANISATIONS and labels[1 - side] & _PLACES
        for side in (0, 1)
    )


def _forms(tokens: Span | Sequence[Token]) -> list[str]:
    return [bare(normalise(token.text)) for token in tokens if not token.is_space]


def _are_initials(long: Span, short: Sequence[str]) -> bool:
    every = [token for token in long if token.text[0].isalnum() and token.lower_ != "the"]
    spelt = {initials(_forms(tokens)) for tokens in (every, _words(long))}
    return len(every) > 1 and "".join(short) in spelt


def _core(span: Span) -> list[str]:
    return [form for form in _forms(span) if form not in ("the", "'s")]


def _country(span: Span) -> int | None:
    """Return the number of the country that the whole Span names; for its people, the negative."""
    forms = _core(span)
    mentions = load_tables().countries.find(forms, [0])
    whole = (-n if is_people else n for _, end, n, is_people in mentions if end == len(forms))
    return next(whole, None)


def _are_aliases(span: Span, carried: Span) -> bool:
    """Tell whether WordNet has two Spans as names of one thing."""
    a, b = (Word(name, name) for name in (" ".join(_core(name)) for name in (span, carried)))
    are_alike = "same sense" in likeness(a, b) or "short form" in likeness(a, b)
    return are_alike and any(map(_is_name, carried))


def _is_variant(a: str, b: str, is_english: bool) -> bool:
    """Tell whether one word is the other's initial, short form, inflection or other spelling."""
    short, long = sorted((a, b), key=len)
    if a == b or (len(short) == 1 and long[0] == short and not is_unspaced(short)):
        return a == b or not short.isdigit()
    if not (a + b).isalpha() or len(short) < 3:
        return False
    if not is_english:
        return Prefix.similarity(a, b) >= max(
            len(short) - 1, len(long) - _LONGEST_ENDING, _SHORTEST_STEM
        )
    word_a, word_b = Word(a, a), Word(b, b)
    # "Iran" and "Iraq" are both well known, and so are "Niger" and "Nigeria".
    is_rare = min(entry(word_a).frequency, entry(word_b).frequency) < _WELL_KNOWN
    is_near = len(short) >= SHORT_WORD and are_spelt_alike(a, b)
    return long == short + "s" or "short form" in likeness(word_a, word_b) or (is_rare and is_near)
