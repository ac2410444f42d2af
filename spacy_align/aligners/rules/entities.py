"""Stage 4: named entities."""

from collections import Counter
from itertools import product
from typing import NamedTuple

from ...text import CONTENT, Sentence
from ...text.spelling import bare
from .state import PairState

# The method knows three types.
_TYPES = {"GPE": "LOC", "FAC": "LOC", "NORP": "LOC"}


class Entity(NamedTuple):
    """A named entity, as the indices and forms of its words."""

    words: range
    forms: tuple[str, ...]
    type: str


def named_entities(state: PairState) -> None:
    """Link the named entities of the two sentences, and their acronyms."""
    entities = [[_entity(s, name, s.labels[name[0]]) for name in s.names] for s in state.sentences]
    if not any(entities):
        return
    sides = [
        _with_learned(state.sentences[s], entities[s], state.sentences[1 - s], entities[1 - s])
        for s in (0, 1)
    ]
    done: tuple[set[Entity], set[Entity]] = set(), set()

    counts = [Counter(entity.forms for entity in side) for side in sides]
    for in_source, in_target in product(*sides):
        is_unique = counts[0][in_source.forms] == counts[1][in_source.forms] == 1
        if is_unique and in_source.forms == in_target.forms:
            for link in zip(in_source.words, in_target.words, strict=True):
                if state.is_free(*link):
                    state.link(*link)
            done[0].add(in_source)
            done[1].add(in_target)

    across = [(side, *both) for side in (0, 1) for both in product(sides[side], sides[1 - side])]
    for side, short, long in across:
        text, other = state.sentences[side].texts[short.words[0]], state.sentences[1 - side]
        is_free = all(state.is_free(short.words[0], j, side) for j in long.words)
        if is_free and len(short.words) == 1 and _abbreviates(text, other, long):
            for j in long.words:
                state.link(short.words[0], j, side)

    for side, short, long in across:
        is_within = len(short.words) < len(long.words) and set(short.forms) <= set(long.forms)
        is_open = short not in done[side] and long not in done[1 - side]
        if is_within and is_open and short.type == long.type:
            _link_mentions(state, side, short, long, sides[side])


def _link_mentions(
    state: PairState, side: int, short: Entity, long: Entity, beside_short: list[Entity]
) -> None:
    """Link two mentions of one entity.

    Equal words link, and the longer mention's other words link to the whole of the shorter.
    """
    shared = False
    for i, j in product(short.words, long.words):
        if state.sentences[side].forms[i] == state.sentences[1 - side].forms[j]:
            if state.is_free(i, j, side):
                state.link(i, j, side)
            shared |= ((j, i) if side else (i, j)) in state.links
    elsewhere = {form for entity in beside_short for form in entity.forms}
    for j, form in zip(long.words, long.forms, strict=True):
        if shared and j not in state.taken[1 - side] and form not in elsewhere:
            for i in short.words:
                state.link(i, j, side)


def _entity(sentence: Sentence, words: range, label: str) -> Entity:
    return Entity(words, tuple(sentence.forms[words.start : words.stop]), _TYPES.get(label, label))


def _with_learned(
    sentence: Sentence, in_source: list[Entity], other: Sentence, in_target: list[Entity]
) -> list[Entity]:
    """Add the entities that the other sentence reveals.

    A capitalised word takes the type of an entity on the other side that holds or spells it.
    """
    learned: list[Entity] = []
    last_teacher = None
    for i, text in enumerate(sentence.texts):
        teacher = None
        if text[0].isupper() and not sentence.is_name[i] and sentence.kinds[i] == CONTENT:
            form = sentence.forms[i]
            fitting = (e for e in in_target if form in e.forms or _abbreviates(text, other, e))
            teacher = next(fitting, None)
        if teacher is not None:
            start = learned.pop().words.start if teacher is last_teacher else i
            learned.append(_entity(sentence, range(start, i + 1), teacher.type))
        last_teacher = teacher
    return sorted(in_source + learned, key=lambda entity: entity.words.start)


def _abbreviates(text: str, sentence: Sentence, entity: Entity) -> bool:
    is_spelt = bare(text.lower()) in sentence.initials(entity.words)
    return is_spelt and text.isupper() and len(entity.words) > 1
