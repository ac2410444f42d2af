"""A Word paragraph as a row of items: words, and things that are only ever tracked whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...files.documents.word_package import W, WordPackage, local_name
from ...files.documents.word_source import signature

_ONE_WORD = re.compile(r"\w\w")
_WORD = re.compile(r"\w+|\W")
# These mark places, show nothing, and are taken from the new version alone.
_MARKERS = frozenset(
    """bookmarkStart bookmarkEnd proofErr permStart permEnd commentRangeStart commentRangeEnd
    commentReference lastRenderedPageBreak""".split()  # noqa: SIM905
)


@dataclass(eq=False)
class Item:
    """A word, another child of a run, a whole field, or a child of the paragraph such as a link."""

    key: str  # equal for items that are the same, but for formatting; empty for a marker
    parts: list[tuple[Any, str | None]]  # each element, with its share of the text if it is a `w:t`
    offset: int | None = None  # in the document's text

    @property
    def text(self) -> str:
        return "".join(text or "" for _, text in self.parts)


def is_marker(element: Any) -> bool:
    """Tell whether an element only marks a place, as a bookmark does."""
    return not isinstance(element.tag, str) or local_name(element) in _MARKERS


def content_key(element: Any, package: WordPackage) -> str:
    """Describe what an element shows and does, whatever its runs and their formatting."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name in ("rPr", "sdtEndPr") or is_marker(element):
        return ""
    if name == "r":
        return "".join(content_key(child, package) for child in element)
    if name == "instrText":
        return "".join(f"\0{c}" for c in element.text or "")
    if name in ("hyperlink", "fldSimple", "sdt", "sdtContent", "smartTag", "customXml"):
        shell = element.makeelement(element.tag, element.attrib)
        inner = "".join(content_key(child, package) for child in element)
        return f"{signature(shell, package.part_of(element))}{inner}</>"
    return signature(element, package.part_of(element))


def _leaves(paragraph: Any) -> Iterator[Any]:
    for child in paragraph:
        if child.tag == W + "r":
            yield from (leaf for leaf in child if leaf.tag != W + "rPr")
        elif child.tag != W + "pPr":
            yield child


def _field_ends(leaves: list[Any]) -> dict[int, int]:
    """Return the last leaf of each field that ends in this paragraph, by its first."""
    ends, opened = {}, []
    for index, leaf in enumerate(leaves):
        kind = leaf.get(W + "fldCharType") if leaf.tag == W + "fldChar" else None
        if kind == "begin":
            opened.append(index)
        elif kind == "end" and opened:
            ends[opened.pop()] = index
    return ends


def items_of(
    paragraph: Any, package: WordPackage, offsets: dict[Any, int], keys: dict[Any, str]
) -> list[Item]:
    """Cut a paragraph into items.

    `keys` are added to those of some elements, such as the references of paired notes.
    """
    leaves = list(_leaves(paragraph))
    items: list = []
    ends, index = _field_ends(leaves), 0
    while index < len(leaves):
        leaf, end = leaves[index], ends.get(index, index) + 1
        offset = next((offsets[inner] for inner in leaf.iter() if inner in offsets), None)
        if leaf.tag == W + "t":
            for word in _WORD.finditer(leaf.text or ""):
                last = items[-1] if items and not word.start() else None
                if last and last.key == last.text and _ONE_WORD.match(last.key[-1:] + word[0][0]):
                    last.key += word[0]  # a word that goes on in another run
                    last.parts.append((leaf, word[0]))
                else:
                    start = None if offset is None else offset + word.start()
                    items.append(Item(word[0], [(leaf, word[0])], start))
        else:
            whole = leaves[index:end]
            key = "".join(content_key(member, package) for member in whole)
            key += "".join(keys.get(inner, "") for leaf in whole for inner in leaf.iter())
            items.append(Item(key, [(member, None) for member in whole], offset))
        index = end
    return items
