"""Join each change of a lone small word to the change beside it, since both are one edit."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...meaning.changes import Change, Part, parts_of
from ...meaning.judge.verdicts import SAME, VERDICTS
from ...text.english.lookup import look_up_word
from ...text.english.tables import load_tables
from ...text.layout import PARAGRAPH
from ...text.shared_runs import Ranges, parts_at

_WORD = re.compile(r"\w+")
_MOST_SMALL = 2  # words on each side of a lone change
_MOST_BETWEEN = 3  # kept words between it and the change that it joins
_BREAK = re.compile(rf"[.!?;:]\s|{PARAGRAPH}")
_SMALL_TAGS = ("DT", "IN", "TO", "CC", "POS", "PRP", "PRP$", "WDT", "RP")
_SMALL_KINDS = {"grammar", "added", "dropped", "other"}  # any other kind is worth its own entry


def _is_small(change: Change, texts: Sequence[str]) -> bool:
    sides = [_WORD.findall(text.lower()) for text in parts_at(texts, change.spans)]
    if not set(change.kinds) <= _SMALL_KINDS or max(map(len, sides)) > _MOST_SMALL:
        return False
    words = (word for words in sides for word in words if word != "s")
    return all(look_up_word(word, load_tables()).tag in _SMALL_TAGS for word in words)


def _only_change(gap: Part) -> Change | None:
    """Return a gap's change, if it has just one and that can be joined."""
    change, *others = {*gap.removed, *gap.added} or [None]
    is_plain = change and change.op != "move" and not (change.label or change.texts)
    return change if change and is_plain and not (others or change.is_repeat) else None


def _union(first: Change, kept: Ranges, second: Change, small: Change) -> Change:
    spans = [
        [span for span in ranges if span[0] < span[1]]
        for ranges in zip(first.spans, kept, second.spans, strict=True)
    ]
    old, new = ((ranges[0][0], ranges[-1][1]) for ranges in spans)
    large = second if small is first else first
    gravest = max(large, small, key=lambda change: VERDICTS.index(change.verdict))
    kinds = [*gravest.kinds, *large.kinds, *small.kinds] if gravest.verdict != SAME else []
    return replace(gravest, op="substitute", old=old, new=new, kinds=list(dict.fromkeys(kinds)))


def join_small_words(whole: Change, texts: Sequence[str]) -> None:
    """Do so in the kept text and the changes of `whole`, and of each move in it."""
    parts = list(parts_of(whole))
    gone, changes = set(), dict.fromkeys(whole.changes)
    first = _only_change(parts[0])
    for kept, gap in zip(parts[1::2], parts[2::2], strict=True):
        second = _only_change(gap)
        if first and second:
            between = texts[1][kept.new[0] : kept.new[1] + 1]
            ends = (
                text[span[1] - 1 : span[1] + 1]
                for text, span in zip(texts, first.spans, strict=True)
                if span[0] < span[1]
            )
            is_near = len(_WORD.findall(between)) <= _MOST_BETWEEN
            is_near = is_near and not any(map(_BREAK.search, (between, *ends)))
            small = next((c for c in (second, first) if is_near and _is_small(c, texts)), None)
            if small:
                del changes[first], changes[second]
                changes[second := _union(first, kept[:2], second, small)] = None
                gone.add(kept[:2])
        first = second
    whole.kept, whole.changes = [both for both in whole.kept if both not in gone], list(changes)
    for move in (change for change in changes if change.op == "move"):
        join_small_words(move, texts)
