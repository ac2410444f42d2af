"""The equivalent dependency relations of Sultan, Bethard and Sumner (2014).

Two arcs are equivalent if they have the same label and direction, or if one `offers` a bit that
the other `accepts`. Each rule of the table below has bits of its own.
"""

from collections import defaultdict
from functools import lru_cache

WORD_CLASSES = {
    "VERB": "verb",
    "NOUN": "noun",
    "PROPN": "noun",
    "ADJ": "adjective",
    "ADV": "adverb",
}

_SUBJECT = "agent nsubj xsubj"
_OBJECT = "ccomp dobj nsubjpass rel partmod"
_TIME = "tmod prep_in prep_at prep_on"
_RECIPIENT = "iobj prep_to"
_PURPOSE = "purpcl xcomp"
_CLAUSE = "infmod partmod rcmod"
_OWNER = "poss nn prep_of prep_in prep_at prep_for"
_QUALITY = "amod rcmod"

_AMONG_PARENTS = {
    "verb": [_CLAUSE, _PURPOSE],
    "noun": [_OWNER, _SUBJECT, _OBJECT, _TIME, _RECIPIENT],
    "adjective": [_QUALITY],
}
_AMONG_CHILDREN = {
    "verb": [_SUBJECT, _OBJECT, _TIME, _RECIPIENT, _PURPOSE],
    "noun": [_OWNER, _CLAUSE, _QUALITY],
}
# A parent on one side and a child on the other. The empty class stands for every word.
_OPPOSITE = {
    "verb": [("cop csubj", "acomp"), ("csubj", "csubjpass")],
    "noun": [("nsubj", _QUALITY), (_OBJECT, _CLAUSE)],
    "adjective": [(_QUALITY, "nsubj"), ("acomp", "cop csubj")],
    "": [(label, label) for label in ("conj_and", "conj_or", "conj_nor")],
}


def _bits() -> dict[tuple[str, bool, str], list[int]]:
    """Map each word class, direction and label to the bits that it offers and accepts."""
    rules = [
        (word_class, (is_parent, group), (is_parent, group))
        for is_parent, table in ((True, _AMONG_PARENTS), (False, _AMONG_CHILDREN))
        for word_class, groups in table.items()
        for group in groups
    ]
    for word_class, opposites in _OPPOSITE.items():
        for parents, children in opposites:
            rules.append((word_class, (True, parents), (False, children)))
            rules.append((word_class, (False, children), (True, parents)))
    bits: dict[tuple[str, bool, str], list[int]] = defaultdict(lambda: [0, 0])
    for bit, (word_class, *sides) in enumerate(rules):
        for side, (is_parent, labels) in enumerate(sides):
            for label in labels.split():
                bits[word_class, is_parent, label][side] |= 1 << bit
    return dict(bits)


_BITS = _bits()


@lru_cache(maxsize=5_000)
def role(is_parent: bool, label: str, pos: str) -> tuple[int, int, int]:
    """Return a number for the label and direction, the bits offered, and the bits accepted."""
    offers, accepts = _BITS.get((WORD_CLASSES.get(pos, ""), is_parent, label), (0, 0))
    offers_anyway, accepts_anyway = _BITS.get(("", is_parent, label), (0, 0))
    return hash((is_parent, label)), offers | offers_anyway, accepts | accepts_anyway
