"""Rules for links that the corpora hardly teach: values or letters that swap, and acronyms."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain

from ..text import CONTENT, FUNCTION, PUNCTUATION, Sentence
from ..text.english.values import value_class
from ..text.spelling import WORDS_CACHED, hyphen_parts
from .anchoring import SEPARATORS, path_to_value
from .cells import ACRONYM, SURE, Cells, Link
from .prediction import Pair

_REACH = 9  # words from a value to the word that says whose it is
_LONGEST = 30  # letters of a word in which a swap is looked for
SPELT_OUT = 0.9  # the probability that is given to an acronym's links
_ACRONYM = re.compile(r"((?:[A-Z]\.?){2,7})s?")


def repaired(pair: Pair, cells: Cells, is_english: bool) -> Cells:
    """Mend the links of swapped values and letters in a short pair."""
    if is_english and _has_several_values(pair):
        cells = _with_links(cells, _values_in_place(pair, cells), "value in place")
    source, target = (set(text.forms) for text in pair)
    if not (source - target).isdisjoint(chain.from_iterable(map(_swaps, target - source))):
        cells = _with_links(cells, _swapped_letters(pair, cells), "swapped letters")
    return cells


def _with_links(cells: Cells, links: dict[Link, float], origin: str) -> Cells:
    """Add sure links with their probabilities, and drop the other cells of their words."""
    if not links:
        return cells
    new = Cells.certain(links, (), origin)
    new.prob[:] = [links[link] for link in sorted(links)]
    return cells.replaced_by(new)


def _sure_links(cells: Cells) -> dict[Link, float]:
    return dict(zip(cells.links(SURE), cells.prob[cells.kind == SURE].tolist(), strict=True))


def _has_several_values(pair: Pair) -> bool:
    """Tell whether the texts have enough values for a swap.

    A value can only take another's place if there are three between the two texts.
    """
    counts = [len(list(filter(None, map(value_class, text.forms)))) for text in pair]
    return all(counts) and sum(counts) > 2


def _values_in_place(pair: Pair, cells: Cells) -> dict[Link, float]:
    """Link the values that the same words lead to, where one was linked to its equal elsewhere."""
    source, target = pair
    sure = _sure_links(cells)
    values = (i for i, form in enumerate(source.forms) if value_class(form))
    paths = [_path(pair, sure, value) for value in values if not _is_listed(source, value)]
    ends = {path[-1]: path for path in paths if path}
    by_source, by_target = ({end[side]: path for end, path in ends.items()} for side in (0, 1))
    in_place: dict[Link, float] = {}
    for i, j in sure.keys() - ends.keys():
        if source.forms[i] == target.forms[j] and i in by_source and j in by_target:
            for anchor, *links in (by_source[i], by_target[j]):
                in_place |= dict.fromkeys(links, sure[anchor])
    return in_place


def _path(pair: Pair, sure: dict[Link, float], value: int) -> list[Link]:
    source = pair.source

    def is_anchor(i: int) -> bool:
        is_word = source.kinds[i] == CONTENT and not value_class(source.forms[i])
        return is_word and all(text.lemmas.count(source.lemmas[i]) == 1 for text in pair)

    def partners(anchor: int) -> list[int]:
        return [j for i, j in sure if i == anchor]

    may_replace = partial(_may_replace, pair)
    return path_to_value(source.forms, value, _REACH, is_anchor, partners, may_replace)


def _is_listed(text: Sentence, value: int) -> bool:
    """Tell whether a value is in a list such as "March and July", whose order is free."""
    return any(
        0 <= value + 2 * step < len(text)
        and text.forms[value + step] in SEPARATORS
        and value_class(text.forms[value + 2 * step]) == value_class(text.forms[value])
        for step in (-1, 1)
    )


def _may_replace(pair: Pair, i: int, j: int) -> bool:
    source, target = pair
    if not 0 <= j < len(target):
        return False
    kind = value_class(source.forms[i])
    return source.lemmas[i] == target.lemmas[j] or kind == value_class(target.forms[j]) != ""


@lru_cache(maxsize=WORDS_CACHED)
def _swaps(word: str) -> tuple[str, ...]:
    """List the word with each two neighbouring letters swapped."""
    places = range(len(word) - 1) if word.isalpha() and len(word) <= _LONGEST else ()
    return tuple(word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in places)


def _swapped_letters(pair: Pair, cells: Cells) -> dict[Link, float]:
    """Link two unlinked words that are one swap apart, and stand beside the same linked word."""
    sure = _sure_links(cells)
    linked = [{link[side] for link in sure} for side in (0, 1)]
    return {
        (i, j): prob
        for i, j, prob in _beside_links(pair, sure)
        if i not in linked[0]
        and j not in linked[1]
        and pair.source.kinds[i] != PUNCTUATION
        and pair.source.forms[i] in _swaps(pair.target.forms[j])
    }


def _beside_links(pair: Pair, links: dict[Link, float]) -> Iterator[tuple[int, int, float]]:
    for (i, j), prob in sorted(links.items(), key=lambda link: link[1]):
        for step in (-1, 1):
            if 0 <= i + step < len(pair.source) and 0 <= j + step < len(pair.target):
                yield i + step, j + step, prob


def with_acronyms(pair: Pair, cells: Cells) -> Cells:
    """Link each acronym that one text lacks with all the words that it stands for there."""
    for is_source, short, long in ((True, *pair), (False, *pair[::-1])):
        for letters in dict.fromkeys(filter(None, map(_acronym, short.texts))):
            is_lacking = letters not in long.texts and f"{letters}s" not in long.texts
            if is_lacking and (runs := list(_long_forms(letters.replace(".", "").lower(), long))):
                oriented = cells if is_source else cells.mirrored()
                links = _spelt_out(letters, runs, short, long, _sure_links(oriented))
                oriented = _with_links(oriented, links, ACRONYM)
                cells = oriented if is_source else oriented.mirrored()
    return cells


@lru_cache(maxsize=WORDS_CACHED)
def _acronym(word: str) -> str:
    """Return the capitals of an acronym, which may be in the plural. Any other word has none."""
    return acronym[1] if (acronym := _ACRONYM.fullmatch(word)) else ""


def _spelt_out(
    letters: str, long_forms: list[range], short: Sentence, long: Sentence, sure: dict[Link, float]
) -> dict[Link, float]:
    """Pair an acronym's mentions in order with its long forms, if neither is linked elsewhere."""
    mentions = [i for i, text in enumerate(short.texts) if text.removesuffix("s") == letters]
    links: dict[Link, float] = {}
    for words in long_forms:
        partners = {i for i, j in sure if j in words and long.kinds[j] == CONTENT}
        is_free = [all(j in words for i, j in sure if i == mention) for mention in mentions]
        free = [i for i, flag in zip(mentions, is_free, strict=True) if flag and partners <= {i}]
        if free:
            mentions.remove(free[0])
            links |= {(free[0], j): max(sure.get((free[0], j), 0), SPELT_OUT) for j in words}
    return links


def _long_forms(letters: str, text: Sentence) -> Iterator[range]:
    """Yield the runs of words with these initials. Function words within a run may have none."""
    for start, form in enumerate(text.forms):
        if form[0] != letters[0]:
            continue
        end, rest = start, letters
        while rest and end < len(text):
            parts = hyphen_parts(text.forms[end]) or [text.forms[end]]
            spellings = "".join(part[0] for part in parts), parts[0][0]
            if initials := next(filter(rest.startswith, spellings), ""):
                rest = rest.removeprefix(initials)
            elif text.kinds[end] != FUNCTION and text.forms[end] != "&":
                break
            end += 1
        if not rest and text.kinds[start] == text.kinds[end - 1] == CONTENT:
            yield range(start, end)
