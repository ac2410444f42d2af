"""Known changes to a parsed sentence: some alter its meaning, and some keep it."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span, Token

from spacy_align.text.english.dates import MONTHS, WEEKDAYS
from spacy_align.text.english.likeness import TABLES, Word, entry, likeness
from spacy_align.text.english.tables import Relation, load_tables

Change = Mapping[tuple[int, int], str]  # new text for ranges of tokens
Finder = Callable[[Doc, random.Random], Iterable[Change]]

_OPEN = ("NOUN", "VERB", "ADJ", "ADV")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_MODALS = [["must", "shall"], ["may", "can", "might", "could"], ["should"], ["will"]]
_LONGER_MODALS = {
    "must": ["{be} required to", "{have} to", "{be} obliged to"],
    "shall": ["must", "{be} required to"],
    "can": ["{be} able to", "may"],
    "may": ["{be} allowed to", "might", "{be} permitted to"],
    "should": ["ought to"],
    "will": ["{be} going to"],
}
_RIVALS = [
    MONTHS,
    WEEKDAYS,
    ["daily", "weekly", "monthly", "annually", "hourly"],
    ["always", "often", "sometimes", "rarely", "usually"],
    ["all", "some", "most", "few", "no"],
    ["he", "she", "they", "we", "you"],
    ["his", "her", "their", "our", "your"],
    ["because", "although", "if", "unless"],
    *(pair.split("/") for pair in ["before/after", "with/without", "above/below", "more/less"]),
    *(pair.split("/") for pair in ["over/under", "inside/outside", "or/and", "least/most"]),
]
_PEERS = [
    *(["but", "yet"], ["because", "since"], ["although", "though"], ["about", "around"]),
    *(["on", "upon"], ["among", "amongst"], ["while", "whilst"], ["until", "till"]),
    *(["which", "that"], ["very", "really"], ["also", "additionally"], ["each", "every"]),
]
_OPENERS = ["However,", "In fact,", "Moreover,", "Indeed,", "Also,", "Of course,", "Thus,", "So"]


def apply(doc: Doc, change: Change) -> str:
    text = doc.text
    for (start, end), new in sorted(change.items(), reverse=True):
        first = doc[start].idx
        last = doc[end - 1].idx + len(doc[end - 1]) if end > start else first
        text = text[:first] + new + (" " if start == end else "") + text[last:]
    text = re.sub(r" +(?=[,.] |[,.]$)", "", " ".join(text.split()))
    return text[:1].upper() + text[1:]


def _replaced(token: Token, new: str) -> Change:
    return {(token.i, token.i + 1): new.capitalize() if token.is_title else new}


def _phrase(token: Token) -> Span:
    return token.doc[token.left_edge.i : token.right_edge.i + 1]


def _inside(span: Span) -> str:
    """As it is written within a sentence."""
    is_opening = span.start == 0 and span[0].pos_ != "PROPN" and span[0].text != "I"
    return span.text[0].lower() + span.text[1:] if is_opening else span.text


def _swap(a: Span, b: Span) -> Change:
    return {(a.start, a.end): _inside(b), (b.start, b.end): _inside(a)}


@cache
def _forms() -> dict[tuple[str, str], str]:
    """The word for a lemma and a tag."""
    tables = load_tables(TABLES)
    words, (names, codes, lemmas) = tables.words, tables.annotations
    return {
        (words[lemmas[row]] or words[row], names[codes[row]][1]): words[row]
        for row in np.flatnonzero(codes[:25_000])[::-1]
    }


@cache
def _related() -> dict[int, list[tuple[int, int]]]:
    table, by_word = load_tables(TABLES).wordnet, defaultdict(list)
    wanted = table.values & int(Relation.MAIN_SYNONYM | Relation.ANTONYM) > 0
    for key, value in zip(table.keys[wanted].tolist(), table.values[wanted].tolist(), strict=True):
        by_word[key >> 32].append((key & 0xFFFFFFFF, value))
        by_word[key & 0xFFFFFFFF].append((key >> 32, value))
    return by_word


def _by_wordnet(token: Token, relation: Relation) -> Iterator[str]:
    word = Word(token.lower_, token.lemma_.lower())
    for other, relations in _related().get(entry(word).id, ()) if token.pos_ in _OPEN else ():
        lemma = load_tables(TABLES).words[other]
        form = _forms().get((lemma, token.tag_))
        if (
            form
            and relations & relation
            and likeness(word, Word(form, lemma)).get("cosine", 0) > 0.5
        ):
            yield form


@cache
def _common_vectors() -> np.ndarray:
    vectors = load_tables(TABLES).vectors(np.arange(15_000))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)


def _from_rows(doc: Doc, chance: random.Random, rows: Sequence[Sequence[str]]) -> Iterator[Change]:
    for token in (token for token in doc if token.tag_ != "MD"):
        for row in (row for row in rows if token.lower_ in row and token.lower_ != "and"):
            yield _replaced(token, chance.choice([word for word in row if word != token.lower_]))


def other_value(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        if token.text[0].isdigit():
            digits = [index for index, c in enumerate(token.text) if c.isdigit()]
            index = chance.choice(digits)
            digit = chance.choice("123456789".replace(token.text[index], ""))
            yield _replaced(token, token.text[:index] + digit + token.text[index + 1 :])
            yield _replaced(token, token.text + "0")
        elif token.lower_ in _NUMBERS[2:]:
            yield _replaced(token, chance.choice([n for n in _NUMBERS[2:] if n != token.lower_]))


def rival_word(doc: Doc, chance: random.Random) -> Iterator[Change]:
    yield from _from_rows(doc, chance, _RIVALS)
    prepositions = {token.lower_: token for token in doc if token.dep_ == "prep"}
    if prepositions.keys() >= {"from", "to"}:
        yield {**_replaced(prepositions["from"], "to"), **_replaced(prepositions["to"], "from")}


def other_name(doc: Doc, chance: random.Random) -> Iterator[Change]:
    tables = load_tables(TABLES)
    names, codes, _ = tables.annotations
    for token in (t for t in doc if t.pos_ == "PROPN" and t.ent_type_ in ("PERSON", "GPE", "ORG")):
        rows = chance.sample(range(1000, 40_000), 400)
        others = [
            tables.words[index] for index in rows if names[codes[index]][2:] == [token.ent_type_]
        ]
        yield from (_replaced(token, word) for word in others[:1] if word != token.lower_)


def negation(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        if token.lower_ in ("not", "never"):
            yield _replaced(token, "")
        elif any(t.dep_ == "neg" for t in (*token.head.children, *token.children)):
            continue
        elif token.pos_ == "AUX" and token.tag_ in ("MD", "VBZ", "VBD", "VBP") and token.is_alpha:
            yield _replaced(
                token, f"{token.lower_} {chance.choice(['not', 'not', 'never', 'no longer'])}"
            )
        elif token.pos_ == "VERB" and token.tag_ in ("VBD", "VBZ"):
            yield _replaced(token, f"{'did' if token.tag_ == 'VBD' else 'does'} not {token.lemma_}")
            yield _replaced(token, f"never {token.lower_}")


def other_modal(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        if token.tag_ == "MD" and token.is_alpha and token.lower_ not in ("would", "ca", "wo"):
            yield _replaced(
                token, chance.choice(chance.choice([r for r in _MODALS if token.lower_ not in r]))
            )
        elif token.dep_ == "ROOT" and token.tag_ in ("VBZ", "VBP") and token.is_alpha:
            yield _replaced(
                token, f"{chance.choice(['may', 'might', 'must', 'should'])} {token.lemma_}"
            )


def antonym(doc: Doc, chance: random.Random) -> Iterator[Change]:
    return (
        _replaced(token, form) for token in doc for form in _by_wordnet(token, Relation.ANTONYM)
    )


def other_word(doc: Doc, chance: random.Random) -> Iterator[Change]:
    """A word of the same field that WordNet does not list as its like."""
    tables = load_tables(TABLES)
    tokens = [token for token in doc if token.pos_ in _OPEN[:3] and not token.is_stop]
    for token in chance.sample(tokens, min(len(tokens), 2)):
        word = Word(token.lower_, token.lemma_.lower())
        near = np.argsort(-(_common_vectors() @ entry(word).vector))[: chance.choice([15, 200])]
        for lemma in (tables.words[index] for index in chance.sample(near.tolist(), 8)):
            if (form := _forms().get((lemma, token.tag_))) and not likeness(
                word, Word(form, lemma)
            ).keys() - {"cosine", "spelling", "near", "siblings", "half opposite"}:
                yield _replaced(token, form)


def _clauses(doc: Doc) -> Iterator[tuple[Span, Token, Span, str]]:
    """Subject, verb and object of an active clause in the past, and the verb's participle."""
    for verb in (token for token in doc if token.tag_ == "VBD" and token.pos_ == "VERB"):
        by_role = {t.dep_: _phrase(t) for t in verb.children if t.pos_ in ("NOUN", "PROPN")}
        participle = (
            verb.lower_ if verb.lower_.endswith("ed") else _forms().get((verb.lemma_, "VBN"))
        )
        if by_role.keys() >= {"nsubj", "dobj"} and participle:
            a, b = by_role["nsubj"], by_role["dobj"]
            if a.end == verb.i == b.start - 1 and max(len(a), len(b)) <= 8:
                yield a, verb, b, participle


def other_roles(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for a, verb, b, participle in _clauses(doc):
        yield _swap(a, b)
        yield _replaced(verb, f"was {participle} by")
    for verb in (token for token in doc if token.pos_ == "VERB"):
        by_role = {t.dep_: doc[t.i : t.i + 1] for t in verb.children if t.pos_ in ("NOUN", "PROPN")}
        if by_role.keys() >= {"nsubj", "dobj"} and by_role["nsubj"].text != by_role["dobj"].text:
            yield _swap(by_role["nsubj"], by_role["dobj"])


def omission(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        phrase = _phrase(token)
        says = any(t.pos_ in ("NOUN", "PROPN", "NUM") for t in phrase)
        if (token.dep_ in ("prep", "advcl", "relcl", "conj") and says and token.lower_ != "of") or (
            token.dep_ in ("amod", "nummod") and not token.is_stop and chance.random() < 0.3
        ):
            joined = doc[max(phrase.start - 1, 0)].lower_ in (",", "and", "or")
            yield {(phrase.start - joined, phrase.end): ""}
        elif token.lower_ == "only":
            yield _replaced(token, "")


def same_value(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        if token.lower_ in _NUMBERS[2:]:
            yield _replaced(token, str(_NUMBERS.index(token.lower_)))
        elif token.lower_ in ("%", "n't"):
            yield {(token.i, token.i + 1): " percent" if token.text == "%" else " not"}


def typo(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in (token for token in doc if token.is_lower and token.is_alpha and len(token) > 5):
        text, index = token.text, chance.randrange(1, len(token) - 1)
        middle = chance.choice(
            [text[index + 1] + text[index], text[index + 1], text[index] + text[index : index + 2]]
        )
        if not entry(Word(new := text[:index] + middle + text[index + 2 :], new)).is_spelt_right:
            yield _replaced(token, new)


def synonym(doc: Doc, chance: random.Random) -> Iterator[Change]:
    yield from _from_rows(doc, chance, _PEERS)
    for token in (token for token in doc if not token.is_stop):
        yield from (_replaced(token, form) for form in _by_wordnet(token, Relation.MAIN_SYNONYM))


def negated_antonym(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc[1:]:
        if token.tag_ in ("JJ", "VBN") and doc[token.i - 1].lemma_ == "be":
            yield from (
                _replaced(token, f"not {form}") for form in _by_wordnet(token, Relation.ANTONYM)
            )


def same_modal(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in (t for t in doc[:-1] if t.tag_ == "MD" and doc[t.i + 1].dep_ != "neg"):
        is_plural = doc[token.i - 1].tag_ == "NNS" or doc[token.i - 1].lower_ in (
            "you",
            "we",
            "they",
        )
        be, have = ("are", "have") if is_plural else ("is", "has")
        for text in _LONGER_MODALS.get(token.lower_, ()):
            yield _replaced(token, text.format(be=be, have=have))


def passive(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for a, verb, b, participle in _clauses(doc):
        yield {
            **_swap(a, b),
            **_replaced(verb, f"{'were' if b.root.tag_ == 'NNS' else 'was'} {participle} by"),
        }


def reordering(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for token in doc:
        phrase, head = _phrase(token), token.head
        if token.dep_ == "conj" and token.pos_ == head.pos_ in ("PROPN", "NOUN", "ADJ"):
            first = doc[head.left_edge.i : head.i + 1]
            if (
                phrase.start == first.end + 1
                and len(phrase) == len(first) == token.i - phrase.start + 1
            ):
                yield _swap(first, phrase)
        if token.dep_ in ("prep", "advcl", "npadvmod") and head.dep_ == "ROOT" and len(phrase) < 12:
            if phrase.start == 0 and doc[-1].is_punct and phrase.end < len(doc) - 1:
                end = phrase.end + (doc[phrase.end].text == ",")
                yield {(0, end): "", (len(doc) - 1, len(doc)): f" {_inside(phrase)}{doc[-1]}"}
            elif phrase.start > head.i + 1 and token.lower_ in ("in", "on", "at", "after", "when"):
                yield {(0, 1): f"{phrase}, {_inside(doc[:1])}", (phrase.start, phrase.end): ""}


def acronym(doc: Doc, chance: random.Random) -> Iterator[Change]:
    for name in (ent for ent in doc.ents if ent.label_ in ("ORG", "GPE")):
        words = [token for token in name if token.is_title and not token.is_stop]
        if len(words) > 1:
            yield {(words[0].i, words[-1].i + 1): "".join(word.text[0] for word in words)}


def small_words(doc: Doc, chance: random.Random) -> Iterator[Change]:
    yield {(0, 1): f"{chance.choice(_OPENERS)} {_inside(doc[:1])}"}
    yield from (
        _replaced(token, "") for token in doc if token.lower_ == "that" and token.dep_ == "mark"
    )


ALTERING: list[Finder] = [other_value, rival_word, other_name, negation, other_modal, antonym]
ALTERING += [other_word, other_roles, omission]
KEEPING: list[Finder] = [same_value, typo, synonym, synonym, negated_antonym, same_modal, passive]
KEEPING += [reordering, acronym, small_words]


def change(doc: Doc, finders: Sequence[Finder], chance: random.Random) -> list[Change]:
    """One change of the first kind that the sentence allows, or none."""
    for finder in finders:
        if possible := list(finder(doc, chance)):
            return [chance.choice(possible)]
    return []


def changed_texts(
    docs: Sequence[Doc], seed: int = 0, leave_out: Sequence[Finder] = ()
) -> Iterator[tuple[int, str, bool]]:
    """The number of a Doc, its changed text, and whether that means the same.

    Each kind of change is as common as the sentences allow, and many come with a harmless second.
    """
    chance = random.Random(seed)
    counts = dict.fromkeys([*ALTERING, *KEEPING], 0.0)
    for index, doc in enumerate(docs):
        same = chance.random() < 0.45
        finders = [kind for kind in (KEEPING if same else ALTERING) if kind not in leave_out]
        for finder in sorted(finders, key=counts.__getitem__):
            if changes := change(doc, [finder], chance):
                counts[finder] += 1 / finders.count(finder)
                if chance.random() < 0.4:
                    changes += change(doc, chance.sample([synonym, typo, reordering], 3), chance)
                ranges = sorted(span for change in changes for span in change)
                if any(a[1] > b[0] for a, b in pairwise(ranges)):
                    changes = changes[:1]
                yield (
                    index,
                    apply(doc, {k: v for change in changes for k, v in change.items()}),
                    same,
                )
                break
