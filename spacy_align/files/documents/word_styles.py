"""What a Word file's styles and lists say of a paragraph's number, and of a run's formatting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .document import LOWERED, RAISED, STRUCK, UNSEEN
from .word_package import W, WordPackage, value_of
from .word_source import signature

_ROMAN = {
    1000: "m",
    900: "cm",
    500: "d",
    400: "cd",
    100: "c",
    90: "xc",
    50: "l",
    40: "xl",
    10: "x",
    9: "ix",
    5: "v",
    4: "iv",
    1: "i",
}
_LEVELS = 9
_SYMBOL_CHARSET = "02"
_SYMBOL_FONT = re.compile(r"(?i)^symbol|dings|dingbat|^MT Extra|^Marlett")
_SHIFTED = 3  # half points, beyond which a run is raised or lowered
_SMALLEST = 8  # half points that can still be read
HIDDEN, CAPITALS = "hidden", "capitals"
OFF = ("0", "false", "off", "none")
_LONGEST_CHAIN = 20  # styles, which ends a circle of them


def number_text(count: int, style: str) -> str:
    """Write a count in one of Word's formats. An unknown one gives digits."""
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for size, letters in _ROMAN.items():
            times, count = divmod(count, size)
            text += letters * times
    else:
        text = "" if style == "none" else f"{count:02}" if style == "decimalZero" else str(count)
    return text.upper() if style.startswith("upper") else text


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\d{1,6}", text) else default


def _by_id(root: Any, tag: str, attribute: str) -> dict[str, Any]:
    return {} if root is None else {e.get(W + attribute): e for e in root.iter(W + tag)}


class WordStyles:
    """A Word file's styles and lists, with inheritance resolved."""

    def __init__(self, package: WordPackage) -> None:
        numbering = package.related("numbering")
        self.styles = _by_id(package.related("styles"), "style", "styleId")
        self.lists = _by_id(numbering, "num", "numId")
        self.abstract_lists = _by_id(numbering, "abstractNum", "abstractNumId")
        # Runs without a style of their own get the default paragraph's, and then the document's.
        self.defaults = [
            style
            for style in self.styles.values()
            if style.get(W + "type") == "paragraph" and style.get(W + "default", "0") not in OFF
        ]
        styles, fonts = package.related("styles"), package.related("fontTable")
        self.defaults += [] if styles is None else styles.iter(W + "rPrDefault")
        charsets = {n: value_of(f, "charset") for n, f in _by_id(fonts, "font", "name").items()}
        self.symbol_fonts = {name for name in charsets if charsets[name] == _SYMBOL_CHARSET}
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)  # by abstract list and level
        self._telling: dict[tuple, list[str]] = {}
        self.begun: set[tuple[str, int]] = set()

    def chain(self, style: str | None) -> Iterator[Any]:
        """Yield a style, and those that it is based on."""
        for _ in range(_LONGEST_CHAIN):
            if style not in self.styles:
                return
            yield self.styles[style]
            style = value_of(self.styles[style], "basedOn")

    def inherited(self, paragraph: Any, *path: str) -> Any:
        holders = paragraph, *self.chain(value_of(paragraph, "pPr", "pStyle"))
        return next(filter(None, (value_of(holder, "pPr", *path) for holder in holders)), None)

    def telling_styles(self, run: Any, paragraph: Any) -> list[str]:
        """Name the formatting of a run that can alter what it says. All other is its look."""
        run_style, outer = value_of(run, "rPr", "rStyle"), value_of(paragraph, "pPr", "pStyle")
        key = run_style, outer, signature(run.find(W + "rPr"), None)
        if key not in self._telling:
            self._telling[key] = self._resolve([run, *self.chain(run_style), *self.chain(outer)])
        return self._telling[key]

    def _resolve(self, holders: list[Any]) -> list[str]:
        def setting(name: str, attribute: str = "val") -> str:
            settings = (holder.find(f"{W}rPr/{W}{name}") for holder in (*holders, *self.defaults))
            default = "1" if attribute == "val" else ""
            values = (e.get(W + attribute, default) for e in settings if e is not None)
            return next(filter(None, values), "0")

        colour = {"0": "000000", "AUTO": "000000"}.get(colour := setting("color").upper(), colour)
        is_covered = setting("shd", "fill").upper() == colour or setting("highlight") == "black"
        font, position = setting("rFonts", "ascii"), setting("position")
        below = position.partition("-")[2]
        styles = {
            HIDDEN: setting("vanish") not in OFF,
            CAPITALS: setting("caps") not in OFF,
            STRUCK: setting("strike") not in OFF or setting("dstrike") not in OFF,
            RAISED: setting("vertAlign") == "superscript" or _integer(position, 0) > _SHIFTED,
            LOWERED: setting("vertAlign") == "subscript" or _integer(below, 0) > _SHIFTED,
            UNSEEN: colour == "FFFFFF" or is_covered or 0 < _integer(setting("sz"), 0) < _SMALLEST,
            "in a symbol font": font in self.symbol_fonts or bool(_SYMBOL_FONT.search(font)),
        }
        return [name for name, holds in styles.items() if holds]

    def is_heading(self, paragraph: Any) -> bool:
        style = value_of(paragraph, "pPr", "pStyle", default="")
        is_outline = _integer(self.inherited(paragraph, "outlineLvl"), _LEVELS) < _LEVELS
        return is_outline or style.lower().startswith(("heading", "title"))

    def abstract_id(self, list_id: str) -> str:
        """Find a list's definition. One that names a style has the definition of that style's."""
        own_id = value_of(self.lists[list_id], "abstractNumId")
        style = self.styles.get(value_of(self.abstract_lists.get(own_id), "numStyleLink"))
        linked = self.lists.get(value_of(style, "pPr", "numPr", "numId"))
        return value_of(linked, "abstractNumId", default=own_id)

    def depth(self, paragraph: Any) -> int:
        """Return the level of a list's item, from 0."""
        is_listed = self.inherited(paragraph, "numPr", "numId") in self.lists
        level = _integer(self.inherited(paragraph, "numPr", "ilvl"), 0)
        return min(level, _LEVELS - 1) if is_listed else 0

    def _level(self, list_id: str, level: int) -> tuple[Any, int | None]:
        """Return a level's definition, and the count that this list restarts it at."""
        instance = self.lists[list_id]
        override = _by_id(instance, "lvlOverride", "ilvl").get(str(level))
        abstract = self.abstract_lists.get(self.abstract_id(list_id))
        definitions = _by_id(abstract, "lvl", "ilvl") | _by_id(override, "lvl", "ilvl")
        restart = value_of(override, "startOverride")
        return definitions.get(str(level)), None if restart is None else _integer(restart, 1)

    def label(self, paragraph: Any) -> str:
        """Count a paragraph, and return its automatic number or bullet. Call it in order."""
        if (list_id := self.inherited(paragraph, "numPr", "numId")) not in self.lists:
            return ""
        level = self.depth(paragraph)
        definition, restart = self._level(list_id, level)
        if definition is None:
            return ""
        counts = self.counts[self.abstract_id(list_id)]
        if restart is not None and (list_id, level) not in self.begun:
            counts[level] = restart - 1
        self.begun.add((list_id, level))
        for index in range(level + 1):
            first = _integer(value_of(self._level(list_id, index)[0], "start"), 1)
            counts[index] = counts.get(index, first - (index == level)) + (index == level)
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if value_of(definition, "numFmt") == "bullet":
            return "•"

        def written(match: re.Match) -> str:
            referenced = int(match[1]) - 1
            style = value_of(self._level(list_id, referenced)[0], "numFmt", default="decimal")
            is_legal = value_of(definition, "isLgl")
            return number_text(counts.get(referenced, 1), "decimal" if is_legal else style)

        return re.sub(r"%([1-9])", written, value_of(definition, "lvlText", default="")).strip()
