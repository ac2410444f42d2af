"""Where the sentences of a long text start.

The parser misses many full stops in lower-cased or tokenised text, and gives a quotation mark to
either neighbour. Two versions of a text should be cut alike, so marks decide where there are any.
"""

from collections.abc import Iterator
from itertools import pairwise

from .layout import ABBREVIATED
from .sentence import FUNCTION, PUNCTUATION, Sentence

STOPS = tuple(".!?。؟۔।")
_LONGEST_QUOTATION = 200  # words


def has_several(text: Sentence) -> bool:
    """Test quickly for more than one sentence, by marks and layout."""
    return any(map(text.forms[:-2].__contains__, STOPS)) or any(text.starts_block)


def sentence_starts(
    text: Sentence, by_parser: bool = True, by_capitals: bool = False
) -> Iterator[int]:
    """Yield each sentence's first word. With `by_capitals`, a stray "The" starts one too."""
    words = [i for i, kind in enumerate(text.kinds) if kind != PUNCTUATION]
    start, count = 0, 0
    yield start
    for before, after in pairwise(words):
        count += 1
        marks = range(before + 1, after)
        if blocks := [i for i in (*marks, after) if text.starts_block[i]]:
            cut: int | None = blocks[-1]
        elif count == 1 and len(text.forms[before]) < 4 and text.forms[before].isdigit():
            continue  # the number of an item in a list
        elif text.forms[before:after] == ["no", "."] and text.forms[after][:1].isdigit():
            continue  # "No. 5", with its full stop as a token
        elif not by_parser and text.forms[before] != "no" and _is_abbreviated(text, before, after):
            continue
        elif stops := [i for i in marks if text.forms[i] in STOPS]:
            cut = _after_stop(text, start, stops[-1], after)
        elif by_capitals and count > 2 and _is_stray_capital(text, after):
            cut = after
        else:
            cut = next((i for i in (*marks, after) if by_parser and text.starts_sentence[i]), None)
        if cut is not None:
            start, count = cut, 0
            yield start


def _is_stray_capital(text: Sentence, index: int) -> bool:
    """Tell whether a small word has a capital that no title or quotation explains."""
    return (
        (text.kinds[index] == FUNCTION or text.pos[index] == "ADV")
        and len(text.texts[index]) > 1
        and text.texts[index].istitle()
        and index + 2 < len(text)
        and not (text.texts[index + 1].istitle() or text.texts[index - 1].istitle())
        and text.forms[index - 1] not in tuple("\"'([:")
    )


def _is_abbreviated(text: Sentence, word: int, following: int) -> bool:
    """Tell whether a full stop belongs to its word. The tokenizer knows only some such words."""
    written = "".join(text.texts[word : word + 2])
    return following == word + 2 and bool(ABBREVIATED.fullmatch(written))


def _after_stop(text: Sentence, start: int, stop: int, word: int) -> int | None:
    """The start of the next sentence, whose first word is `word`; None if this one goes on."""
    cut = stop + 1
    while cut < word and _closes(text, start, cut):
        cut += 1
    is_quoted = text.forms[stop] != "." and cut == word > stop + 1 and _touches_next(text, stop)
    goes_on = text.forms[cut] in (",", ";") or (is_quoted and text.texts[word].islower())
    return None if goes_on else cut


def _closes(text: Sentence, start: int, mark: int) -> bool:
    """Tell whether a mark after a stop still belongs to the sentence that begins at `start`."""
    if text.forms[mark] in tuple("「『《【") or text.texts[mark - 1 : mark + 1] == ["。", "“"]:
        return False
    if text.forms[mark] in (")", "]") or _touches_next(text, mark - 1):
        return text.forms[mark] not in (",", ";", "(", "[")
    if text.forms[mark] != '"' or text.forms[mark - 1] == '"' or _touches_next(text, mark):
        return False
    before = text.forms[max(start, mark - _LONGEST_QUOTATION) : mark]
    return text.forms[mark + 1] == '"' or before.count('"') % 2 == 1


def _touches_next(text: Sentence, mark: int) -> bool:
    return not text.spaces[mark] and text.first_tokens[mark + 1] == text.first_tokens[mark] + 1
