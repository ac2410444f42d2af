"""Prove that two different words say the same, or name the doubt that remains."""

from collections.abc import Sequence
from itertools import groupby, starmap
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ...text.english.bounds import Bound
from ...text.english.likeness import Word, entry, is_other_party, is_typo, likeness
from ...text.english.terms import CONCEPT, Term
from ...text.english.values import Value
from ...text.english.words import stem
from ...text.spelling import SHORT_WORD, bare, is_one_slip_apart
from .candidates import Ruling
from .matching import Statement, is_equal
from .phrase_features import as_wholes

VALUE = Ruling("the same value")
SPELLING = Ruling("another spelling")
TYPOGRAPHY = Ruling("a change of typography")
SHORT_FORM = Ruling("another name for the same thing")
SYNONYM = Ruling("a synonym")
SAME_PHRASE = Ruling("a phrase that says the same")
MENDED = Ruling("a slip of grammar is mended")

CAPITAL = Ruling("a capital can mark a name or a defined term", "grammar")
NUMBER = Ruling("one version has the singular, and the other the plural", "grammar")
TENSE = Ruling("the tense or the form of a verb differs", "grammar")
MODAL = Ruling("another modal verb can mean another duty or degree of certainty", "grammar")
WORD_FORM = Ruling("the word has another form", "grammar")
OTHER_DENIAL = Ruling("it denies more or less than before", "negation")
OTHER_SCOPE = Ruling("the word stands elsewhere, and may apply to other words", "grammar")
MISTYPED = Ruling("the words are one letter apart, so one may be mistyped", "other")
UNPROVED = Ruling("nothing shows that it is harmless", "other")

# WordNet has no function words.
_SMALL_SYNONYMS = """among/amongst while/whilst on/upon until/till although/though toward/towards
each/every less/fewer someone/somebody anyone/anybody everyone/everybody about/regarding"""
_RELATIVES = ("that", "which", "who", "whom")
_MARKS = "\"/' -/-- :/- :/--"  # and their curly and long forms
_ALIKE = {frozenset(pair.split("/")) for pair in f"{_SMALL_SYNONYMS} {_MARKS}".split()}
_SHORTENED = {"'s": ("is", "has", "us"), "'re": ("are",), "'m": ("am",), "'ve": ("have",)}
_PRESENT = ("VB", "VBP", "VBZ")
_SHOUTED = 4  # terms in capitals that make a passage
_FAMILIAR = 3.0  # the Zipf frequency from which a string two slips from a word is a misspelling
_LONG = 9  # letters, from which one slip does not make another word
# The least cosine of two synonyms. Below it, the sense that they share is a rare one.
_IN_MAIN_SENSE, _IN_ANY_SENSE = 0.25, 0.5
_AROUND = 8  # terms on each side, among which a passage in capitals is sought


class Place(NamedTuple):
    """One term of one text."""

    side: Statement
    position: int

    @property
    def term(self) -> Term:
        return self.side.terms[self.position]

    @property
    def form(self) -> str:
        return self.term.word.form

    @property
    def written(self) -> str:
        return self.side.written(self.position)

    @property
    def tag(self) -> str:
        return self.side.tag(self.position)

    @property
    def is_in_capitals(self) -> bool:
        """Whether a whole passage around it is in capitals, or is a title with a capital each."""
        side = self.side
        sentence = side.sentences[self.term.sentence]
        near = filter(side.pos, range(self.position - _AROUND, self.position + _AROUND + 1))
        words = {i: side.written(i) for i in near if side.terms[i].sentence == self.term.sentence}
        marked = ((text, i == self.position) for i, text in words.items())
        run = "".join(starmap(_case_letter, marked))
        if any("*" in part and part.count("A") >= _SHOUTED for part in run.split("-")):
            return True
        is_whole = len(sentence) > 1 and {sentence[0], sentence[-1]} <= words.keys()
        is_title = is_whole and side.form(sentence[-1] + 1) != "."
        lower = (i for i in sentence if words[i].islower() and side.terms[i].type == "word")
        return (is_title and not list(lower)) or (is_whole and "-" not in run)

    @property
    def may_open(self) -> bool:
        """Whether it opens a sentence, a quotation or what follows a colon."""
        before, second_before = (self.side.form(self.position - step) for step in (1, 2))
        is_quoted = before == '"' and second_before in (",", ":")
        return self.side.opens_sentence(self.position) or is_quoted or before == ":"


def _case_letter(text: str, is_marked: bool) -> str:
    """Give "-" for a word with small letters and "A" for one in capitals. A marked one gets "*"."""
    if text != text.upper():
        return "-"
    return ("A" if text.isupper() else "") + ("*" if is_marked else "")


def is_recased(a: Place, b: Place, texts: tuple[str, str]) -> bool:
    """Tell whether two texts differ in capitals that their places do not explain."""
    first, second = ([c.isupper() for c in text if c.isalpha()] for text in texts)
    if len(first) != len(second) or texts[0].casefold()[:2] != texts[1].casefold()[:2]:
        first, second = first[:1], second[:1]
    start = int(a.may_open or b.may_open)
    return first[start:] != second[start:] and not (a.is_in_capitals or b.is_in_capitals)


def compare_words(a: Place, b: Place) -> Ruling:
    """Rule on two terms that are written differently."""
    if a.term.type == b.term.type == "value":
        return _compare_values(a, b)
    if a.term.shade == b.term.shade == CONCEPT and a.term.key == b.term.key:
        texts = [place.written.casefold() for place in (a, b)]
        if texts[0] != texts[1]:
            return WORD_FORM if stem(texts[0]) == stem(texts[1]) else SHORT_FORM
    ruling = _compare_forms(a, b)
    if ruling == UNPROVED and _may_be_mistyped(a.term, b.term):
        return MISTYPED
    is_settled = ruling.doubt or ruling in (SHORT_FORM, VALUE)
    return ruling if is_settled or not is_recased(a, b, (a.written, b.written)) else CAPITAL


def _may_be_mistyped(a: Term, b: Term) -> bool:
    """Tell whether one word may stand for another, as "stating" may for "starting"."""
    forms = a.word.form, b.word.form
    are_words = {a.type, b.type} <= {"word", "name"} and min(map(len, forms)) >= SHORT_WORD
    if not (are_words and is_one_slip_apart(*forms)) or is_other_party(*forms):
        return False
    return "opposite" not in likeness(a.word, b.word) and not as_wholes([a], [b])["other country"]


def _compare_values(a: Place, b: Place) -> Ruling:
    key = a.term.key
    if not (isinstance(key, Value) and is_equal(a.term, b.term)):
        return UNPROVED
    if a.form == b.form:
        has_unit = key.is_measure or not key.numbers
        return CAPITAL if has_unit and _is_other_symbol(a, b) else TYPOGRAPHY
    if key.dimension == "weekday" and a.form.endswith("s") != b.form.endswith("s"):
        return NUMBER
    are_ordinal = {place.form.endswith(("st", "nd", "rd", "th")) for place in (a, b)}
    return WORD_FORM if not key.dimension and len(are_ordinal) > 1 else VALUE


def _is_other_symbol(a: Place, b: Place) -> bool:
    """Tell whether a unit's capitals differ. A capital for the prefix kilo names no other unit."""
    first, second = (place.written.replace("K", "k") for place in (a, b))
    return is_recased(a, b, (first, second))


def _compare_forms(a: Place, b: Place) -> Ruling:
    first, second, forms = a.term, b.term, frozenset((a.form, b.form))
    if len(forms) == 1:
        is_alike = first.type == "mark" or first.key == second.key or a.form.isalpha()
        return TYPOGRAPHY if is_alike else UNPROVED
    if "value" in (first.type, second.type):
        return UNPROVED
    if isinstance(first.key, Bound) or isinstance(second.key, Bound):
        return VALUE if first.key == second.key else UNPROVED
    if bare(a.form) == bare(b.form) and first.type != "mark":
        return SPELLING if may_be_joined(max(forms, key=len).split("-")) else UNPROVED
    if (first.shade or a.form) == (second.shade or b.form):
        is_past = {
            place.tag == "VBD" and place.side.pos(place.position - 1) != "AUX" for place in (a, b)
        }
        return SAME_PHRASE if len(is_past) == 1 else TENSE
    if first.shade or second.shade:
        doubts = {"modality": MODAL, "negation": OTHER_DENIAL}
        return doubts.get(first.type, UNPROVED) if first.key == second.key else UNPROVED
    if forms == {"a", "an"}:
        return MENDED
    if forms in _ALIKE:
        return TYPOGRAPHY if first.type == "mark" else SAME_PHRASE
    if forms <= {*_RELATIVES}:
        return SAME_PHRASE if all(_is_restrictive(place) for place in (a, b)) else UNPROVED
    if not all(any(map(str.isalpha, form)) for form in forms):
        return UNPROVED
    if first.word.lemma == second.word.lemma:
        return _compare_inflections(a, b)
    return _compare_lemmas(a, b)


def may_be_joined(parts: Sequence[str]) -> bool:
    """Tell whether closing up some words makes no other word, as "re-sign" and "not able" do."""
    joined = "".join(parts)
    entries = (entry(Word(word, word)) for word in (joined, parts[-1]))
    are_words = all(e.is_spelt_right or e.above or e.frequency >= _FAMILIAR for e in entries)
    return not (are_words and len(parts) == 2 and parts[0] in ("re", "a", "not", "no", "in"))


def _is_restrictive(place: Place) -> bool:
    return place.side.pos(place.position - 1) in ("NOUN", "PROPN")


def _compare_inflections(a: Place, b: Place) -> Ruling:
    """Rule on two forms of one word.

    They say the same only if the sentence allows just one of them.
    """
    forms, tags = {a.form, b.form}, {a.tag, b.tag}
    if any(not forms.isdisjoint(full) and short in forms for short, full in _SHORTENED.items()):
        return SPELLING
    if inflection(a.term) == inflection(b.term) != "" and _letters(a) == _letters(b):
        return SPELLING  # "levelled" and "leveled"
    are_words = {entry(Word(form, "")).is_spelt_right for form in forms}
    if tags == {"PRP"} or (len(are_words) > 1 and not _differ_by_s(forms)):
        return MENDED
    if not all(tag.startswith("VB") for tag in tags):
        is_degree = any(tag[:2] in ("JJ", "RB") and tag[2:] for tag in tags)
        is_number = _differ_by_s(forms) or "NNS" in tags
        return UNPROVED if is_degree else NUMBER if is_number else WORD_FORM
    before = a.side.pos(a.position - 1)
    agrees = (tags <= {*_PRESENT} and "be" not in forms) or forms == {"was", "were"}
    if agrees and (a.term.pos == "AUX" or before not in ("DET", "ADJ", "ADP")):
        return MENDED  # a changed subject is doubted by itself
    helpers = {place.side.form(place.position - 1) for place in (a, b)}
    is_helped = len(helpers) == 1 and (before == "AUX" or helpers == {"to"})
    return MENDED if is_helped and a.term.word.lemma in forms else TENSE


def _letters(place: Place) -> list[str]:
    return [letter for letter, _ in groupby(place.form)]


def _differ_by_s(forms: set[str]) -> bool:
    short, long = sorted(forms, key=len)
    return long in (short + "s", short + "es", short[:-1] + "ies")


def _compare_lemmas(a: Place, b: Place) -> Ruling:
    first, second = a.term, b.term
    alike = likeness(first.word, second.word)
    digits = {"".join(filter(str.isdigit, place.form)) for place in (a, b)}
    if alike.keys() & {"opposite", "antonym"} or len(digits) > 1:
        return UNPROVED
    if _differ_by_s({a.form, b.form}):
        return NUMBER
    if is_typo(first.word, second.word) or ("misspelt" in alike and _is_slip(first, second)):
        return SPELLING if "name" not in (first.type, second.type) or _is_common(a, b) else UNPROVED
    is_short = min(len(a.form), len(b.form)) < SHORT_WORD
    if "short form" in alike and is_short and "." not in (a.form, b.form):
        return SHORT_FORM
    is_variant = OSA.distance(a.form, b.form) <= 2 and a.form[:2] == b.form[:2]
    if "synonym" in alike and is_variant and has_same_inflection(a, b):
        return SPELLING
    if are_synonyms(a, b):
        return SYNONYM if has_same_inflection(a, b) else TENSE if first.pos == "VERB" else NUMBER
    # Unlike "employer" and "employee", "personal" and "personally" differ only in grammar.
    is_other_class = not {first.pos, second.pos} <= {"NOUN", "PROPN"}
    return WORD_FORM if alike.keys() & {"stem", "derivation"} and is_other_class else UNPROVED


def _is_slip(a: Term, b: Term) -> bool:
    """Tell whether one word is a misspelling of the other.

    A rare word is not taken for a slip of another rare one, such as a second drug's name.
    """
    words = [entry(term.word) for term in (a, b)]
    frequency = max((word.frequency for word in words if word.is_spelt_right), default=0)
    is_near = OSA.distance(a.word.form, b.word.form) == 1
    is_long = all(len(term.word.form) >= _LONG and term.word.form.isalpha() for term in (a, b))
    short, long = sorted((a.word.form, b.word.form), key=len)
    if long.endswith(short) and long[0] != long[1]:  # it has a prefix
        return False
    return frequency >= _FAMILIAR or (is_near and (frequency > 0 or is_long))


def _is_common(a: Place, b: Place) -> bool:
    """Tell a slip in a common word from two names, such as Philips and Phillips."""
    rare, common = sorted((entry(place.term.word) for place in (a, b)), key=lambda e: e.frequency)
    is_lower = a.written.islower() or b.written.islower()
    return is_lower or (bool(common.above) and common.frequency - rare.frequency >= 2)


def are_synonyms(a: Place, b: Place) -> bool:
    """Tell whether two words share a usual sense. Merely similar words differ in strength."""
    if not a.term.type == b.term.type == "word":
        return False
    if any(p.written[0].isupper() and not (p.may_open or p.is_in_capitals) for p in (a, b)):
        return False  # it may be a defined term
    alike = likeness(a.term.word, b.term.word)
    # Verbs before "that" differ in how sure they are: "show that", "prove that".
    is_main = "main_synonym" in alike and a.side.form(a.position + 1) != "that"
    is_close = alike.get("cosine", 0) >= (_IN_MAIN_SENSE if is_main else _IN_ANY_SENSE)
    return a.term.key == b.term.key or ("synonym" in alike and is_close and "opposite" not in alike)


def inflection(term: Term) -> str:
    """Name a word's ending, without a tagger: "s", "ing", "past", or "" for none."""
    form, lemma = term.word
    if form == lemma or form in ("is", "are", "am"):
        return ""
    is_s = form.endswith("s") and form != "was"
    return "s" if is_s else "ing" if form.endswith("ing") else "past"


def has_same_inflection(a: Place, b: Place) -> bool:
    """Tell whether two words are in the same tense or number."""
    if a.tag == b.tag or {a.tag, b.tag} == {"VBD", "VBN"}:
        return True
    is_guessed = not a.side.text.deps[0] or a.term.pos != b.term.pos
    return is_guessed and inflection(a.term) == inflection(b.term)
