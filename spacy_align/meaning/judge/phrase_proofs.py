"""Prove that the words which stand between the same two anchors say the same."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...text.english.bounds import Bound
from ...text.english.likeness import Word, entry, likeness
from ...text.english.terms import CONTENT_TYPES
from ...text.shared_runs import between, equal_runs
from ...text.spelling import bare
from .candidates import Finding, Phrases, Ruling
from .matching import Matching, Statement
from .phrase_features import as_wholes
from .word_proofs import (
    CAPITAL,
    MENDED,
    OTHER_SCOPE,
    SAME_PHRASE,
    SHORT_FORM,
    SPELLING,
    TENSE,
    TYPOGRAPHY,
    UNPROVED,
    VALUE,
    Place,
    compare_words,
    inflection,
    is_recased,
    may_be_joined,
)

ARTICLE = Ruling("another article can change which thing is meant, or how many", "grammar")
COMMA = Ruling("a comma can change what a clause applies to", "grammar")
PUNCTUATION = Ruling("the punctuation groups the words otherwise", "grammar")
SMALL_WORD = Ruling("a small word differs", "grammar")


Sides = Sequence[Sequence[Place]]

_SPACING = re.compile(
    r"[ '-](?!\d)|(?<=[^\W\d])[ -]|(?<=[^\W\d])\.(?= ?[^\W\d]\b)|(?<=\b[^\W\d])\."
)
# Of most opposites, to deny one is not to say the other: "not higher" is not "lower".
_EXCLUSIVE = ({"allow", "permit", "forbid", "prohibit"}, {"true", "false"}, {"present", "absent"})
_EMPTY_PREPOSITION = 6.0  # the Zipf frequency from which one says little: "of", "in", "at"
_POINTERS = ("that", "this", "these", "those", "it", "there")
_SUBJECT_STARTS = ("DT", "PRP", "PRP$", "EX", "NNP", "NNS")  # "that" does not point at these
_ITEM = 5  # terms, at most, of a list's item
_LONGEST_OPENING = 40  # terms before a comma that are looked at


def compare_gap(matching: Matching, gap: Phrases) -> Iterator[Finding]:
    """Rule on each place where two rows of terms are written differently."""
    rows = [[Place(matching.sides[n], i) for i in gap[n]] for n in (0, 1)]
    if [place.written for place in rows[0]] == [place.written for place in rows[1]]:
        return
    runs = list(equal_runs(*([place.term.shade or place.form for place in row] for row in rows)))
    parts = between(runs, ((0, len(rows[0])), (0, len(rows[1]))))
    if runs and (ruling := _respaced(rows) or _rearranged_marks(rows)):
        yield _finding(rows, ruling)
        return
    words = [" ".join(place.form for place in row).split() for row in rows]
    if "not" in words[0] and words[0] != words[1] and sorted(words[0]) == sorted(words[1]):
        yield _finding(rows, OTHER_SCOPE)
        return
    for (a, b), (c, d) in runs:
        for both in zip(rows[0][a:b], rows[1][c:d], strict=True):
            if both[0].written != both[1].written:
                yield _finding([[place] for place in both], compare_words(*both))
    for (a, b), (c, d) in parts:
        yield from _compare_phrases([rows[0][a:b], rows[1][c:d]])


def _finding(sides: Sides, ruling: Ruling) -> Finding:
    return Finding(
        ([place.position for place in sides[0]], [place.position for place in sides[1]]), ruling
    )


def _compare_phrases(sides: Sides) -> Iterator[Finding]:
    proofs = (_respaced, _rearranged_marks, _short_form, _same_phrase)
    is_phrase = all(sides) and sum(map(len, sides)) > 2
    if is_phrase and (ruling := next(filter(None, (proof(sides) for proof in proofs)), None)):
        yield _finding(sides, ruling)
        return
    if len(sides[0]) == len(sides[1]):
        pairs = list(zip(*sides, strict=True))
        by_word = [compare_words(*both) for both in pairs]
        if UNPROVED not in by_word:
            yield from (_finding([[a], [b]], r) for (a, b), r in zip(pairs, by_word, strict=True))
            return
    idle = [[(place, _why_idle(place)) for place in side] for side in sides]
    rest = [[place for place, ruling in side if not ruling] for side in idle]
    if sum(map(len, rest)) == sum(map(len, sides)):
        yield _finding(sides, (all(sides) and _short_form(sides)) or _doubt(sides))
        return
    for number, side in enumerate(idle):
        for place, ruling in side:
            if ruling:
                yield _finding([[], [place]] if number else [[place], []], ruling)
    yield from _compare_phrases(rest)


def _respaced(sides: Sides) -> Ruling | None:
    """Rule on phrases that differ only in spaces, hyphens, or an apostrophe that one lacks."""
    forms = [" ".join(place.form for place in side) for side in sides]
    if forms[0] == forms[1] or len({_SPACING.sub("", form) for form in forms}) > 1:
        return None
    words = [form.split() for form in forms]
    joined = (two for n in (0, 1) for two in pairwise(words[n]) if "".join(two) in words[1 - n])
    if all("'" in form for form in forms) or not all(map(may_be_joined, joined)):
        return None
    first, second = (" ".join(place.written for place in side) for side in sides)
    return CAPITAL if is_recased(sides[0][0], sides[1][0], (first, second)) else SPELLING


def _rearranged_marks(sides: Sides) -> Ruling | None:
    first, second = (sorted(place.form for place in side) for side in sides)
    return TYPOGRAPHY if first == second and {*first} <= {*"\"'.,"} and len({*first}) > 1 else None


def _short_form(sides: Sides) -> Ruling | None:
    """Prove an acronym, or a country's other name."""
    terms = [[place.term for place in side if place.form != "the"] for side in sides]
    if not all(terms) or any(t.type in ("value", "negation", "modality") for s in terms for t in s):
        return None
    wholes, short = as_wholes(*terms), min(sides, key=len)
    capitals = [place for place in short if place.form != "the"]
    is_acronym = wholes["acronym"] and len(capitals) == 1 and capitals[0].written[:2].isupper()
    are_names = all(term.type == "name" or term.word.form == "of" for s in terms for term in s)
    is_country = wholes["same country"] and are_names and terms[0][-1].pos == terms[1][-1].pos
    return SHORT_FORM if is_acronym or is_country else None


def _same_phrase(sides: Sides) -> Ruling | None:
    """Prove a synonym of several words, or the denial of a word's only alternative."""
    short, long = sorted(sides, key=len)
    if len(short) > 1:
        return None
    word, last = short[0].term, long[-1].term
    if len(long) == 2 and long[0].term.shade == "not":
        lemmas = {word.word.lemma, last.word.lemma}
        is_prefixed = bare(word.word.form).removesuffix(last.word.form) in ("un", "in", "im", "non")
        is_exclusive = is_prefixed or any(lemmas <= words for words in _EXCLUSIVE)
        is_opposite = is_exclusive and "opposite" in likeness(word.word, last.word)
        return SAME_PHRASE if is_opposite else None
    forms, head = [place.form for place in long], 0 if word.pos == "VERB" else -1
    forms[head] = long[head].term.word.lemma
    is_alike = inflection(word) == inflection(long[head].term)
    phrase = Word(" ".join(forms), " ".join(forms))
    return SAME_PHRASE if is_alike and "main_synonym" in likeness(word.word, phrase) else None


def _why_idle(place: Place) -> Ruling | None:
    """Prove that a term says nothing, so that it can come or go."""
    side, index, form = place.side, place.position, place.form
    after = side.terms[index + 1] if side.pos(index + 1) else None
    is_doubled = form in {side.form(index - 1), side.form(index + 1)} - {"had", "that"}
    if is_doubled and place.term.type in ("mark", "article", "function"):
        return MENDED
    if isinstance(place.term.key, Bound):  # "5 or more" has it after the value
        return VALUE if index in side.kept_bounds else None
    if form == ",":
        return TYPOGRAPHY if _is_idle_comma(side, index) else None
    if form == "." and (after is None or side.text.starts_block[after.start]):
        return TYPOGRAPHY
    is_long_modal = after and after.type == "modality" and after.end > after.start + 1
    is_helper = form in ("is", "are", "am") and is_long_modal
    is_before_subject = side.tag(index + 1) in _SUBJECT_STARTS
    opens_clause = form == "that" and side.pos(index - 1) == "VERB" and is_before_subject
    return SAME_PHRASE if is_helper or opens_clause or place.term.type == "particle" else None


def _is_idle_comma(side: Statement, index: int) -> bool:
    """Tell a comma that style decides: in a list, after an opening phrase, or before the verb."""
    sentence = side.terms[index].sentence
    first = (side.sentences[sentence] or [index])[0]
    commas = [n for n in range(max(first, index - _LONGEST_OPENING), index) if side.form(n) == ","]
    if side.form(index + 1) in ("and", "or"):
        item = range(commas[-1] + 1, index) if commas else range(index)
        has_clause = any(side.pos(n) in ("VERB", "AUX") for n in item[1:])
        return bool(commas) and len(item) <= _ITEM and not has_clause
    is_opening = not commas and index - first < _LONGEST_OPENING
    is_opening &= side.pos(first) in ("ADP", "ADV", "SCONJ")
    after = index + 1
    is_main = bool(side.pos(after)) and side.text.deps[side.terms[after].start] == "ROOT"
    is_verb = side.tag(after) in ("VBZ", "VBP", "MD") or side.form(after) in ("was", "were", "had")
    is_verb |= is_main and side.tag(after) == "VBD"
    is_verb &= side.pos(index - 1) != "VERB"
    is_opening &= side.tag(after) in (*_SUBJECT_STARTS, "NN", "CD", "JJ")
    return is_opening or is_verb or side.form(after) == '"'


def _doubt(sides: Sides) -> Ruling:
    """Name what may differ. It is grammar if no word on either side says anything by itself."""
    doubts: set[Ruling] = set()
    for side, other in (sides, sides[::-1]):
        for place in side:
            same = (o for o in other if o.term.word.lemma == place.term.word.lemma)
            partner = next(same, None) if place.term.type in CONTENT_TYPES else None
            ruling = compare_words(place, partner) if partner else _small_word(place, bool(other))
            doubts.add(ruling if ruling.doubt else SMALL_WORD)
    vague = (ARTICLE, COMMA, PUNCTUATION, SMALL_WORD)
    return min(doubts, key=lambda r: (r.doubt == "grammar", r in vague and vague.index(r) + 1, r))


def _small_word(place: Place, is_replaced: bool) -> Ruling:
    side, term = place.side, place.term
    if term.type == "article":
        return ARTICLE
    if term.type == "mark":
        return COMMA if place.form == "," else UNPROVED if place.form == "?" else PUNCTUATION
    if term.type != "function":
        return UNPROVED
    if term.pos == "AUX":
        return TENSE
    if term.pos == "ADP" or term.key == "to":
        # Before a value it says which side of it is meant: "by June", "from June".
        after = side.beside(place.position, 1)
        is_limit = is_replaced and after is not None and side.terms[after].type == "value"
        is_light = entry(term.word).frequency >= _EMPTY_PREPOSITION and not is_limit
    else:
        tags = ("WDT", "WP", "POS", *(["CC", "PRP", "PRP$"] if not is_replaced else []))
        is_light = place.tag in tags or place.form in _POINTERS
    return SMALL_WORD if is_light else UNPROVED
