"""How two single words are related, for the few pairs in which two texts differ."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from ..spelling import SHORT_WORD, WORDS_CACHED, are_spelt_alike, bare, is_one_slip_apart
from .abbreviations import ABBREVIATIONS
from .lexicon import LONGEST_WORD
from .tables import PairTable, Relation, load_tables
from .words import stem

TABLES = 2  # the version that the fits of meaning read

# WordNet has no prepositions and hardly any comparatives.
_OPPOSITES = """before:after,since above,over,beyond:below,under,beneath,within with:without to:from
more,greater,most:less,fewer,least inside,within,in,into:outside,out on:off up:down for:against
earlier:later including:excluding,except if:unless until:after,since yes:no first:last
minimum,min:maximum,max true:false +,plus:-,minus <,≤:>,≥ and:or previous,last:next"""
_OPPOSED = {
    frozenset((a, b))
    for entry in _OPPOSITES.split()
    for a in entry.split(":")[0].split(",")
    for b in entry.split(":")[1].split(",")
}
# WordNet opposes the sexes, colours and postures, which people take for members of a series.
_SERIES = frozenset(
    """man woman boy girl male female son daughter brother sister mother father husband wife king
    queen black white sit stand lie""".split()  # noqa: SIM905
)
_NEGATING = ("un", "in", "im", "il", "ir", "dis", "non", "anti")
# The least cosines of a word and its negation, and of two words whose hypernyms are antonyms
_NEGATED_COSINE, _OPPOSED_COSINE = 0.35, 0.45
_FAR = 9  # steps between two senses


class Word(NamedTuple):
    """A word as it is compared."""

    form: str
    lemma: str


class _Entry(NamedTuple):
    id: int
    vector: np.ndarray  # of length 1, or 0
    above: dict[int, int]
    stem: str
    frequency: float  # on the Zipf scale
    is_spelt_right: bool


@lru_cache(maxsize=WORDS_CACHED)
def entry(word: Word) -> _Entry:
    """Look up what the tables know of a word."""
    tables = load_tables(TABLES)
    form = tables.ids.get(word.form) or tables.ids.get(bare(word.form), 0)
    lemma = tables.ids.get(word.lemma, form)
    rows = [word_id for word_id in (lemma, form) if 0 < word_id < len(tables.packed_vectors)]
    vector = tables.vectors(np.array(rows[:1] or [0]))[0]
    return _Entry(
        lemma,
        vector / max(float(np.linalg.norm(vector)), 1),
        tables.senses.above(lemma),
        stem(bare(word.form)),
        float(tables.frequency[form]) / 10,
        bool(tables.spelled[form] or tables.spelled[lemma]),
    )


def _relations(first: int, second: int) -> int:
    table = load_tables(TABLES).wordnet
    key = PairTable.key(np.array(first), np.array(second))
    index = min(int(table.keys.searchsorted(key)), len(table.keys) - 1)
    return int(table.values[index]) if first and second and table.keys[index] == key else 0


def is_other_party(a: str, b: str) -> bool:
    """Tell whether two words are the two parties to one deal, as "licensor" and "licensee" are."""
    endings = {word.removesuffix("s")[-2:] for word in (a, b)}
    return a[:3] == b[:3] and endings in ({"or", "ee"}, {"er", "ee"})


def is_typo(a: Word, b: Word) -> bool:
    """Tell whether two long words are one slip apart, and the dictionary has just one of them."""
    return (
        all(SHORT_WORD < len(word.form) <= LONGEST_WORD for word in (a, b))
        and is_one_slip_apart(a.form, b.form)
        and entry(a).is_spelt_right != entry(b).is_spelt_right
    )


def _is_negated(word: str, root: str) -> bool:
    if word.endswith("less") and root.endswith("ful"):
        return word[:-4] == root[:-3]
    return len(root) > 3 and any(word == prefix + root for prefix in _NEGATING)


@lru_cache(maxsize=WORDS_CACHED)
def likeness(a: Word, b: Word) -> dict[str, float]:
    """Measure from 0 to 1 how two words are related. The measures that are 0 are left out."""
    entry_a, entry_b = entry(a), entry(b)
    x, y = bare(a.form), bare(b.form)
    relations = _relations(entry_a.id, entry_b.id)
    common = entry_a.above.keys() & entry_b.above.keys()
    shared = [(entry_a.above[sense], entry_b.above[sense]) for sense in common]
    opposed = load_tables(TABLES).senses.opposed(entry_a.above, entry_b.above)
    cosine = max(float(entry_a.vector @ entry_b.vector), 0)
    shorter = min(len(x), len(y))
    edits = OSA.distance(x, y) if max(len(x), len(y)) <= LONGEST_WORD else LONGEST_WORD
    same_sense = (0, 0) in shared
    # "information" and "invaluable" are not negated. "Un" and rare words are taken as spelt.
    is_rare = not (entry_a.above and entry_b.above)
    is_plain = cosine > _NEGATED_COSINE or is_rare or max(x, y, key=len).startswith(("un", "non"))
    is_negated = is_plain and (_is_negated(x, y) or _is_negated(y, x))
    are_near = opposed == 0 or (opposed and cosine > _OPPOSED_COSINE)
    are_antonyms = bool(relations & Relation.ANTONYM or is_negated or are_near)
    are_alike = same_sense or relations & Relation.SIMILAR or {a.lemma, b.lemma} <= _SERIES
    opposite = frozenset((a.form, b.form)) in _OPPOSED or (are_antonyms and not are_alike)
    is_slip = edits < LONGEST_WORD and are_spelt_alike(x, y) and not is_other_party(x, y)
    both_right = entry_a.is_spelt_right and entry_b.is_spelt_right
    measures = {
        "same": x == y or a.lemma == b.lemma,
        "cosine": cosine,
        "stem": entry_a.stem == entry_b.stem,
        "spelling": 1 - edits / max(len(x), len(y), edits, 1),
        "misspelt": is_slip and not (both_right or opposite),
        "short form": ABBREVIATIONS.get(x, 0) == ABBREVIATIONS.get(y, -1),
        "prefix": shorter > 2 and (x.startswith(y) or y.startswith(x)),
        "same sense": same_sense,
        "kind of": any(up > 0 == down for up, down in shared),
        "has kind": any(down > 0 == up for up, down in shared),
        "siblings": (1, 1) in shared,
        "near": 1 - min([_FAR, *map(sum, shared)]) / _FAR,
        "opposite": opposite,
        "half opposite": opposed is not None,
        **{str(flag.name).lower(): bool(relations & flag) for flag in Relation},
    }
    return {name: float(value) for name, value in measures.items() if value}
