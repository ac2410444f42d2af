"""What a Word file's styles and lists say of a paragraph: its number and heading level."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .word_package import W, WordPackage, value_of

_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)
_LEVELS = 9
OFF = ("0", "false", "off", "none")


def number_text(count: int, style: str) -> str:
    """Write a count in one of Word's formats. An unknown one gives digits."""
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for size, letters in _ROMAN:
            times, count = divmod(count, size)
            text += letters * times
    else:
        text = "" if style == "none" else f"{count:02}" if style == "decimalZero" else str(count)
    return text.upper() if style.startswith("upper") else text


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\d{1,6}", text) else default


def _by_id(root: Any, tag: str, attribute: str) -> dict[str, Any]:
    return {} if root is None else {one.get(W + attribute): one for one in root.iter(W + tag)}


class WordStyles:
    def __init__(self, package: WordPackage) -> None:
        numbering = package.related("numbering")
        self.styles = _by_id(package.related("styles"), "style", "styleId")
        self.lists = _by_id(numbering, "num", "numId")
        self.abstract_lists = _by_id(numbering, "abstractNum", "abstractNumId")
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)  # by abstract list and level
        self.begun: set[tuple[str, int]] = set()

    def chain(self, style: str | None) -> Iterator[Any]:
        """Yield a style, and those that it is based on."""
        for _ in range(20):
            if style not in self.styles:
                return
            yield self.styles[style]
            style = value_of(self.styles[style], "basedOn")

    def inherited(self, paragraph: Any, *path: str) -> Any:
        holders = paragraph, *self.chain(value_of(paragraph, "pPr", "pStyle"))
        return next(filter(None, (value_of(one, "pPr", *path) for one in holders)), None)

    def is_heading(self, paragraph: Any) -> bool:
        style = value_of(paragraph, "pPr", "pStyle", default="")
        is_outline = _integer(self.inherited(paragraph, "outlineLvl"), _LEVELS) < _LEVELS
        return is_outline or style.lower().startswith(("heading", "title"))

    def _level(self, list_id: str, level: int) -> tuple[Any, int | None]:
        """Return a level's definition, and the count that this list restarts it at."""
        instance = self.lists[list_id]
        override = _by_id(instance, "lvlOverride", "ilvl").get(str(level))
        abstract = self.abstract_lists.get(value_of(instance, "abstractNumId"))
        definitions = _by_id(abstract, "lvl", "ilvl") | _by_id(override, "lvl", "ilvl")
        restart = value_of(override, "startOverride")
        return definitions.get(str(level)), None if restart is None else _integer(restart, 1)

    def label(self, paragraph: Any) -> str:
        """Count a paragraph, and return its automatic number or bullet. Call it in order."""
        if (list_id := self.inherited(paragraph, "numPr", "numId")) not in self.lists:
            return ""
        level = min(_integer(self.inherited(paragraph, "numPr", "ilvl"), 0), _LEVELS - 1)
        definition, restart = self._level(list_id, level)
        if definition is None:
            return ""
        counts = self.counts[value_of(self.lists[list_id], "abstractNumId")]
        if restart is not None and (list_id, level) not in self.begun:
            counts[level] = restart - 1
        self.begun.add((list_id, level))
        for at in range(level + 1):
            first = _integer(value_of(self._level(list_id, at)[0], "start"), 1)
            counts[at] = counts.get(at, first - (at == level)) + (at == level)
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if value_of(definition, "numFmt") == "bullet":
            return "•"

        def written(found: re.Match) -> str:
            at = int(found[1]) - 1
            style = value_of(self._level(list_id, at)[0], "numFmt", default="decimal")
            return number_text(
                counts.get(at, 1), "decimal" if value_of(definition, "isLgl") else style
            )

        return re.sub(r"%([1-9])", written, value_of(definition, "lvlText", default="")).strip()
