"""Markdown as it is rendered. Its markup becomes styles, and its links become attachments.

Whatever else the source holds, such as text that the parser drops, is a block's unread source.
"""

import html
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...text.markdown_blocks import line_starts, parse_markdown
from .document import TELLING_TAGS, Attachment, Block, Cell, Document, Source, Style, digest
from .latex import file_beside
from .numbering import text_blocks, with_labels

_FRONT_MATTER = re.compile(r"---\n.*?\n---(?:\n|\Z)", re.DOTALL)
_HTML = re.compile(r"<!--.*?-->|</?[a-zA-Z][^<>]*>", re.DOTALL)
_TAG = re.compile(r"</?([a-zA-Z][\w-]*)")
_HARMLESS_TAGS = frozenset(
    """span a b i em strong u mark small big code kbd abbr font div p center section ul ol
    li h1 h2 h3 h4 h5 h6 blockquote pre br hr table thead tbody tr td th""".split()  # noqa: SIM905
)
_BREAKING_TAGS = ("br", "hr", "p", "div", "li", "tr", "td", "th")
# The attributes and rules of style that only name an element or alter its look
_LOOKS = re.compile(
    r"""(?x) \b(?:id|name|href|class|align|width|height|target|rel|lang|face)
    =(?:"[^"]*"|'[^']*'|[^\s>]+) | \bstyle= | \b(?:color[:=]\W*(?!white|\#?fff|transparent)
    | (?:font-(?:weight|style)|text-align|margin[\w-]*|padding[\w-]*|width)\s*:)[^;"'>]*"""
)
_MARKUP = re.compile(r"(?m)&#?\w+;|^[\s>*+-]*\d+[.)](?!\S)|[*_#>=+|:`~\\\[\]()!<\"'-]")
_LINK_END = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)|\]\[[^][]*\]")
_DEFINITION = re.compile(r"(?m)^ {0,3}\[[^][]+\]:\s*<?([^\s>]+).*")
_TOKEN = re.compile(r"[^\W_]+|\S")
_FIGURE = re.compile(r"[-+]\s+\W?\d")


class _Rendering:
    def __init__(self, source: str, path: Path | None) -> None:
        self.source, self.path, self.lines = source, path, line_starts(source)
        self.parts: list[str] = []
        self.size = self.cursor = self.limit = 0  # in the rendered text, and in the source
        self.origins = [(0, 0)]
        self.blocks: list[Block] = []
        self.styles: list[Style] = []
        self.attachments: list[Attachment] = []
        self.unread: dict[int, str] = {}  # by block: its depth, or the layout of its code
        self.targets: set[str] = set()
        self.open: list[tuple[str, str, int]] = []  # each tag, its style, and where it started

    def add(self, text: str, is_in_source: bool = True) -> None:
        for line in text.splitlines(keepends=True):
            offset = self.source.find(line, self.cursor, self.limit) if is_in_source else -1
            self.origins.append((self.size, max(offset, self.cursor)))
            self.cursor = offset + len(line) if offset >= 0 else self.cursor
            self.parts.append(line)
            self.size += len(line)

    def _attach(self, what: str, value: str, is_readable: bool = True) -> None:
        self.attachments.append(Attachment(self.size, what, value, is_readable))

    def _close(self, tag: str) -> None:
        for index in reversed(range(len(self.open))):
            if self.open[index][0] == tag:
                _, name, start = self.open.pop(index)
                self.styles.append(Style(start, self.size, name, tag not in TELLING_TAGS))
                return

    def _html(self, markup: str) -> None:
        last = 0
        for match in _HTML.finditer(markup):
            self.add(html.unescape(markup[last : match.start()]))
            self._tag(match[0])
            last = match.end()
        self.add(html.unescape(markup[last:]))

    def _tag(self, markup: str) -> None:
        end = self.source.find(markup, self.cursor, self.limit) + len(markup)
        self.cursor = max(end, self.cursor)
        if not (named := _TAG.match(markup)):
            self._attach("comment", markup[4:-3].strip())
            return
        tag = named[1].lower()
        self.add(" " if tag in _BREAKING_TAGS else "", False)
        if markup.startswith("</"):
            self._close(tag)
        elif tag in TELLING_TAGS:
            self.open.append((tag, TELLING_TAGS[tag], self.size))
        elif tag in _HARMLESS_TAGS and not re.search(r"\w", _LOOKS.sub("", markup[named.end() :])):
            self.open.append((tag, re.sub(r' (?:id|href)="[^"]*"', "", markup), self.size))
            for target in re.findall(r"href=[\"']?([^\"' >]+)", markup):
                self._attach("link", target)
            if tag == "td":
                self._attach("cell of an HTML table", "", False)
        else:
            self._attach(f"HTML <{tag}>", digest(markup.encode()), False)

    def inline(self, token: Any) -> None:
        for child in token.children or ():
            if child.type in ("text", "code_inline"):
                if child.tag == "code":
                    self.styles.append(Style(self.size, self.size + len(child.content), "code"))
                self.add(child.content)
            elif child.type in ("softbreak", "hardbreak"):
                self.add("\n")
            elif child.type == "html_inline":
                self._tag(child.content)
            elif child.type == "image":
                target = str(child.attrs["src"])
                file = self.path and file_beside(self.path, unquote(target))
                self.targets.add(unquote(target))
                self._attach("image's source", f"{child.content}: {target}")
                if file:
                    self._attach("image", digest(file.read_bytes()), False)
            elif child.nesting > 0:
                self.open.append((child.tag, TELLING_TAGS.get(child.tag, child.tag), self.size))
                if child.type == "link_open":
                    given = (child.attrs[key] for key in ("href", "title") if key in child.attrs)
                    self._attach("link", " ".join(map(str, given)))
                    self.targets.add(unquote(str(child.attrs["href"])))
            else:
                self._close(child.tag)

    def _go_to(self, lines: list[int]) -> None:
        """Start a block, after as many line breaks as the source has, up to two."""
        start = self.lines[lines[0]]
        breaks = min(self.source.count("\n", self.cursor, start) or 1, 2)
        self.add("\n" * breaks if self.size else "", False)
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
            indents = (len(line) - len(line.lstrip()) for line in token.content.splitlines())
            self.unread[len(self.blocks)] = f"lines indented by {', '.join(map(str, indents))}"
        blocks = list(text_blocks("".join(self.parts[first_part:])))
        for index, block in enumerate(blocks):
            first, end = body + block.start, body + block.end
            whole = Block(first, end) if index else Block(start, end, kind, first, number)
            self.blocks.append(whole)

    def render(self) -> None:
        front = _FRONT_MATTER.match(self.source)
        if front:
            self.limit = front.end()
            self.add(front[0].rstrip())
            self.blocks += text_blocks(front[0])
        rest = "\n" * front[0].count("\n") + self.source[front.end() :] if front else self.source
        counts: list[int | None] = []  # of each open list; None for bullets
        label, number, kind, cell = "", "", "paragraph", Cell(-1, 0, 0)
        tokens, quotes = parse_markdown(rest), 0
        for index, token in enumerate(tokens):
            if token.tag == "blockquote":
                quotes += token.nesting
            elif token.type.endswith("list_open"):
                counts.append(int(token.attrs.get("start", 1)) - 1 if token.tag == "ol" else None)
            elif token.type.endswith("list_close"):
                counts.pop()
            elif token.type == "list_item_open":
                count = counts[-1] = None if counts[-1] is None else counts[-1] + 1
                label = "- " if count is None else f"{count}. "
                number = "" if count is None else ".".join(str(n) for n in counts if n is not None)
                before = tokens[index - 1]
                is_alone = before.type.endswith("list_open") and before.map == token.map
                if is_alone and _FIGURE.match(self.source, self.lines[token.map[0]]):
                    self.unread[len(self.blocks)] = f"the sign {token.markup}"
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
                if len(counts) > 1 or quotes:
                    level = f"list level {len(counts)}" if len(counts) > 1 else ""
                    self.unread[len(self.blocks)] = level + " quoted" * quotes
                self._text_block(token, label, number, kind)
                label, number, kind = "", "", "paragraph"
            elif token.type == "hr":
                self._attach("layout", "rule")


def _residue(source: str, text: str, targets: set[str]) -> str:
    """Return what a block's source holds beside its text, its links and its markup."""
    source = _DEFINITION.sub(lambda line: "" if unquote(line[1]) in targets else line[0], source)
    source = re.sub(r"!\[[^][]*(?=\])", "", source)  # an image's description is an attachment
    letters = Counter(text)
    residue = []
    for token in _TOKEN.findall(_MARKUP.sub(" ", _HTML.sub(" ", _LINK_END.sub("]", source)))):
        if token in text and all(letters[letter] >= token.count(letter) for letter in token):
            letters.subtract(token)
        else:
            residue.append(token)
    return " ".join(residue)


def _sources(document: Document, rendering: _Rendering) -> Iterator[Source]:
    """Cut the source where its blocks start. What the parser drops goes with the block before."""
    blocks = document.blocks or [Block(0, 0)]
    cuts = [0, *(document.as_read((block.start,) * 2)[0] for block in blocks[1:]), None]
    for index, (block, (start, end)) in enumerate(zip(blocks, pairwise(cuts), strict=True)):
        source, text = rendering.source[start:end], document.text[block.body : block.end]
        unread = rendering.unread.get(index, ""), _residue(source, text, rendering.targets)
        # The marks of a quotation's further lines are part of its wrapping.
        whole = re.sub(r"(?<=\S)  +\n(?=.)", "\\\\\n", source)
        whole = " ".join(re.sub(r"(?<=[^\s>])\n[ >]+(?=[^\s>])", "\n", whole).split())
        yield Source(block.start, block.end, whole, " ".join(filter(None, unread)))


def markdown_document(name: str, source: str, path: Path | None = None) -> Document:
    """Read Markdown as it is rendered."""
    rendering = _Rendering(source, path)
    rendering.render()
    origins = sorted(dict(rendering.origins).items())
    in_source = [origin for _, origin in origins]
    firsts = (bisect_left(in_source, start) for start in rendering.lines[:-1])
    starts = [origins[i][0] if i < len(origins) else rendering.size + 1 for i in firsts]
    text = "".join(rendering.parts)
    document = Document(name, text, "line", starts, rendering.blocks, "markdown", origins=origins)
    document.attachments, document.styles = rendering.attachments, rendering.styles
    document.sources = list(_sources(document, rendering))
    return with_labels(document)
