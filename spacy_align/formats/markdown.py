"""Markdown as it is rendered. Its markup becomes styles, and its links become attachments."""

import html
import re
from bisect import bisect_left
from pathlib import Path
from typing import Any

from ..text.markdown import line_starts, parse_markdown
from .document import STRUCK, Attachment, Block, Cell, Document, Style, digest
from .latex import file_beside
from .numbering import text_blocks, with_labels

_FRONT_MATTER = re.compile(r"---\n.*?\n---(?:\n|\Z)", re.DOTALL)
_HTML = re.compile(r"<!--.*?-->|</?[a-zA-Z][^<>]*>", re.DOTALL)
_TAG = re.compile(r"</?([a-zA-Z][\w-]*)")
_HARMLESS_TAGS = frozenset(
    """span a b i em strong u mark small big sub sup code kbd abbr font div p center section ul ol
    li h1 h2 h3 h4 h5 h6 blockquote pre br hr table thead tbody tr td th""".split()  # noqa: SIM905
)
_STRUCK_TAGS = ("s", "del", "strike")
_BREAKING_TAGS = ("br", "hr", "p", "div", "li", "tr", "td", "th")
_HIDING = re.compile(r"\bhidden\b|display\s*:|visibility\s*:|opacity\s*:|line-through")


class _Rendering:
    def __init__(self, source: str, path: Path | None) -> None:
        self.source, self.path, self.lines = source, path, line_starts(source)
        self.parts: list[str] = []
        self.size = self.cursor = self.limit = 0  # in the rendered text, and in the source
        self.origins = [(0, 0)]
        self.blocks: list[Block] = []
        self.styles: list[Style] = []
        self.attachments: list[Attachment] = []
        self.open: list[tuple[str, str, int]] = []  # each tag, its style, and where it started

    def add(self, text: str, is_in_source: bool = True) -> None:
        for line in text.splitlines(keepends=True):
            at = self.source.find(line, self.cursor, self.limit) if is_in_source else -1
            self.origins.append((self.size, max(at, self.cursor)))
            self.cursor = at + len(line) if at >= 0 else self.cursor
            self.parts.append(line)
            self.size += len(line)

    def _close(self, tag: str) -> None:
        for at in reversed(range(len(self.open))):
            if self.open[at][0] == tag:
                _, name, start = self.open.pop(at)
                self.styles.append(Style(start, self.size, name))
                return

    def _html(self, markup: str) -> None:
        last = 0
        for found in _HTML.finditer(markup):
            self.add(html.unescape(markup[last : found.start()]))
            self._tag(found[0])
            last = found.end()
        self.add(html.unescape(markup[last:]))

    def _tag(self, markup: str) -> None:
        self.cursor = max(
            self.source.find(markup, self.cursor, self.limit) + len(markup), self.cursor
        )
        if not (named := _TAG.match(markup)):
            self.attachments.append(Attachment(self.size, "comment", markup[4:-3].strip()))
            return
        tag = named[1].lower()
        self.add(" " * (tag in _BREAKING_TAGS), False)
        if markup.startswith("</"):
            self._close(tag)
        elif tag in _STRUCK_TAGS:
            self.open.append((tag, STRUCK, self.size))
        elif tag in _HARMLESS_TAGS and not _HIDING.search(markup):
            self.open.append((tag, re.sub(r' (?:id|href)="[^"]*"', "", markup), self.size))
            for target in re.findall(r"href=[\"']?([^\"' >]+)", markup):
                self.attachments.append(Attachment(self.size, "link", target))
            if tag == "td":
                self.attachments.append(Attachment(self.size, "cell of an HTML table", "", False))
        else:
            self.attachments.append(
                Attachment(self.size, f"HTML <{tag}>", digest(markup.encode()), False)
            )

    def inline(self, token: Any) -> None:
        for child in token.children or ():
            if child.type in ("text", "code_inline"):
                self.styles += [Style(self.size, self.size + len(child.content), "code")] * (
                    child.tag == "code"
                )
                self.add(child.content)
            elif child.type in ("softbreak", "hardbreak"):
                self.add("\n")
            elif child.type == "html_inline":
                self._tag(child.content)
            elif child.type == "image":
                target = str(child.attrs["src"])
                file = self.path and file_beside(self.path, target)
                self.attachments.append(
                    Attachment(self.size, "image's source", f"{child.content}: {target}")
                )
                self.attachments += (
                    [Attachment(self.size, "image", digest(file.read_bytes()), False)]
                    if file
                    else []
                )
            elif child.nesting > 0:
                self.open.append((child.tag, STRUCK if child.tag == "s" else child.tag, self.size))
                if child.type == "link_open":
                    target = " ".join(
                        str(child.attrs[key]) for key in ("href", "title") if key in child.attrs
                    )
                    self.attachments.append(Attachment(self.size, "link", target))
            else:
                self._close(child.tag)

    def _go_to(self, lines: list[int]) -> None:
        """Start a block, after as many line breaks as the source has, up to two."""
        start = self.lines[lines[0]]
        self.add(
            "\n" * min(self.source.count("\n", self.cursor, start) or 1, 2) * bool(self.size), False
        )
        self.cursor, self.limit = max(self.cursor, start), self.lines[lines[1]]

    def _text_block(self, token: Any, label: str, number: str, kind: str) -> None:
        self._go_to(token.map)
        start = self.size
        self.add(label, False)
        body, first_part = self.size, len(self.parts)
        if token.type == "inline":
            self.inline(token)
        elif token.type == "html_block":
            self._html(token.content.rstrip())
        else:
            self.add(token.content.rstrip())
        blocks = list(text_blocks("".join(self.parts[first_part:])))
        for at, block in enumerate(blocks):
            first, end = body + block.start, body + block.end
            self.blocks.append(Block(first, end) if at else Block(start, end, kind, first, number))

    def render(self) -> None:
        front = _FRONT_MATTER.match(self.source)
        if front:
            self.limit = front.end()
            self.add(front[0].rstrip())
            self.blocks += text_blocks(front[0])
        rest = "\n" * front[0].count("\n") + self.source[front.end() :] if front else self.source
        counts: list[int | None] = []  # of each open list; None for bullets
        label, number, kind, cell = "", "", "paragraph", Cell(-1, 0, 0)
        for token in parse_markdown(rest):
            if token.type.endswith("list_open"):
                counts.append(int(token.attrs.get("start", 1)) - 1 if token.tag == "ol" else None)
            elif token.type.endswith("list_close"):
                counts.pop()
            elif token.type == "list_item_open":
                count = counts[-1] = None if counts[-1] is None else counts[-1] + 1
                label = "- " if count is None else f"{count}. "
                number = "" if count is None else ".".join(str(n) for n in counts if n is not None)
            elif token.type == "heading_open":
                kind, label = "heading", label or "#" * int(token.tag[1]) + " "
            elif token.type == "table_open":
                cell = Cell(cell.table + 1, -1, 0)
            elif token.type == "tr_open":
                cell = Cell(cell.table, cell.row + 1, -1)
                self._go_to(token.map)
            elif token.type in ("th_open", "td_open"):
                cell, kind = cell._replace(column=cell.column + 1), "cell"
            elif token.type == "inline" and kind == "cell":
                start, kind = self.size, "paragraph"
                self.add(" | " if cell.column else "| ", False)
                body = self.size
                self.inline(token)
                self.blocks.append(Block(start, self.size, "cell", body, cell=cell))
            elif token.type in ("inline", "html_block", "fence", "code_block"):
                self._text_block(token, label, number, kind)
                label, number, kind = "", "", "paragraph"
            elif token.type == "hr":
                self.attachments.append(Attachment(self.size, "layout", "rule"))


def markdown_document(name: str, source: str, path: Path | None = None) -> Document:
    rendering = _Rendering(source, path)
    rendering.render()
    origins = sorted(dict(rendering.origins).items())
    in_source = [origin for _, origin in origins]
    firsts = (bisect_left(in_source, start) for start in rendering.lines[:-1])
    starts = [origins[at][0] if at < len(origins) else rendering.size + 1 for at in firsts]
    text = "".join(rendering.parts)
    return with_labels(
        Document(
            name,
            text,
            "line",
            starts,
            rendering.blocks,
            "markdown",
            rendering.attachments,
            rendering.styles,
            [],
            origins,
        )
    )
