"""What kind of change one Span's replacement by another is."""

from spacy.tokens import Span

from ...text.english import Lexicon, Words
from ...text.english.likeness import Word, is_other_party, likeness
from ...text.english.numbers import number_value
from ...text.english.tables import Relation, load_tables
from ...text.sentence import CONTENT, NAME_LABELS
from ...text.spelling import are_spelt_alike, bare, normalise, normalise_with_accents
from .annotations import annotation_of, language_of

_SYNONYMOUS = int(Relation.SYNONYM | Relation.SIMILAR)
_LOOSE = int(Relation.HYPERNYM | Relation.DERIVED_SYNONYM)
_CLOSE = 0.6  # the cosine from which loosely related words count as synonyms
_LONGEST_VARIANT = 60  # characters
_NUMBER_SHARE = 0.25  # of a phrase's tokens, as in "within about 14 days"


def _letters(span: Span) -> str:
    spell = normalise if language_of(span.doc) == "en" else normalise_with_accents
    tokens = (token for token in span if token.text != "-" or len(span) == 1)
    return "".join(bare(spell(token.text)) for token in tokens).replace(" ", "")


def _lemmas(span: Span) -> str:
    """Join a Span's lemmas. Auxiliaries are left out, as part of a verb's inflection."""
    words = list(map(annotation_of, span))
    main = [word for word in words if word.pos != "AUX" and word.tag != "TO"] or words
    return " ".join(word.lemma for word in main)


def _has_number(span: Span) -> bool:
    if language_of(span.doc) == "en":
        count = sum(t.like_num or number_value(normalise(t.text)) is not None for t in span)
    else:
        count = sum(token.text[0].isdigit() for token in span)
    return count >= _NUMBER_SHARE * len(span)


def _is_name(span: Span) -> bool:
    words = [word for word in map(annotation_of, span) if word.kind == CONTENT]
    return 2 * sum(w.label in NAME_LABELS or w.pos == "PROPN" for w in words) >= max(len(words), 1)


def kind_of(source: Span, target: Span) -> str:
    """Name a substitution: case, spelling, inflection, synonym, name, number or other."""

    if source.text.casefold() == target.text.casefold() and source.text != target.text:
        return "case"
    if _has_number(source) and _has_number(target):
        return "number"
    in_source, in_target = _letters(source), _letters(target)
    if in_source == in_target:
        return "spelling"
    if max(len(in_source), len(in_target)) > _LONGEST_VARIANT or language_of(source.doc) != "en":
        return "other"
    wholes = [Word(normalise(span.text), _lemmas(span)) for span in (source, target)]
    sides = [Words([[form]], [[lemma]], load_tables()) for form, lemma in wholes]
    words = Lexicon().compare(*sides)
    known = all(side.spelled.item() for side in sides)
    is_retagged = annotation_of(source[0]).tag != annotation_of(target[0]).tag
    if words.same_lemma.item() and (known or len(source) + len(target) > 2 or is_retagged):
        return "inflection"
    relations = words.relations.item()
    # "colour" and "color" are both right, and are synonyms.
    if "opposite" in likeness(*wholes):
        return "other"
    is_slip = not (known or is_other_party(in_source, in_target))
    if are_spelt_alike(in_source, in_target) and (relations & Relation.SYNONYM or is_slip):
        return "spelling"
    if _is_name(source) and _is_name(target):
        return "name"
    if words.abbreviation.item() or relations & _SYNONYMOUS:
        return "synonym"
    if words.same_stem.item():
        return "inflection"
    # Vectors alone also bring together the words of a series, such as "daily" and "weekly".
    is_close = relations & _LOOSE and words.cosine.item() >= _CLOSE
    return "synonym" if is_close else "other"
