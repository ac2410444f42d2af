"""A LaTeX file with the files that it includes from its own folder."""

import re
from pathlib import Path

from ...errors import AlignError
from ...text.lines import read_text
from .document import Attachment, Document, digest
from .numbering import plain_document

_INCLUDED = re.compile(
    r"(?<!\\)%.*|\\(?:input|include|subfile)\s*\{(?P<text>[^{}]+)\}|\\input +(?P<bare>[^\s{}\\%]+)"
    r"|\\(?:includegraphics|includepdf|bibliography|addbibresource|lstinputlisting)"
    r"\*?(?:\[[^]]*\])?\{(?P<other>[^{}]+)\}"
)
_COMMENT = re.compile(r"(?<!\\)%(.*)")
_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".bib")
_MOST_FILES, _MOST_CHARACTERS = 2000, 50_000_000


def file_beside(document: Path, name: str, suffixes: tuple[str, ...] = ("",)) -> Path | None:
    """Find a file that a document names. One outside the document's folder is never read."""
    folder = document.parent.resolve()
    try:
        paths = [(folder / (name.strip() + suffix)).resolve() for suffix in suffixes]
        return next((p for p in paths if p.is_relative_to(folder) and p.is_file()), None)
    except (OSError, ValueError):  # it is no name of a file
        return None


class _Expansion:
    def __init__(self, main: Path, encoding: str | None) -> None:
        self.main, self.encoding = main, encoding
        self.parts: list[str] = []
        self.size = self.files = 0
        self.attachments: list[Attachment] = []
        self.missing: list[str] = []
        self.line_starts = [0]  # an included file counts as the line that includes it

    def _add(self, text: str, is_main: bool) -> None:
        if is_main:
            self.line_starts += (self.size + end.end() for end in re.finditer("\n", text))
        self.parts.append(text)
        self.size += len(text)

    def read(self, chain: list[Path]) -> None:
        self.files += 1
        if self.files > _MOST_FILES or self.size > _MOST_CHARACTERS:
            raise AlignError(
                f"{self.main}: includes over {_MOST_FILES:,} files, or too much text. Split it."
            )
        text, last = read_text(chain[-1], self.encoding), 0
        for match in _INCLUDED.finditer(text):
            if not (name := match["text"] or match["bare"] or match["other"]):
                continue
            path = file_beside(self.main, name, _SUFFIXES if match["other"] else (".tex", ""))
            if path is None or path in chain:
                self.missing.append(f"{name}, which is not in its folder or includes itself")
                continue
            self._add(text[last : match.end()], len(chain) == 1)
            last = match.end()
            if match["other"]:
                content = digest(path.read_bytes())
                self.attachments.append(Attachment(self.size, f"file {name}", content, False))
            else:
                self._add("\n\n", False)
                self.read([*chain, path])
        self._add(text[last:], len(chain) == 1)


def read_latex(path: Path, encoding: str | None) -> Document:
    """Read a LaTeX file, with each included file in its place."""
    expansion = _Expansion(path, encoding)
    expansion.read([path.resolve() if path.exists() else path])
    document = plain_document(path.name, "".join(expansion.parts))
    document.starts, document.attachments = expansion.line_starts, expansion.attachments
    for index, source in enumerate(document.sources):  # a line's end ends a comment
        comments = _COMMENT.findall(document.text, source.start, source.end)
        sizes = "".join(f" a comment of {len(comment.split())} words" for comment in comments)
        document.sources[index] = source._replace(unread=sizes)
    document.left_out = list(dict.fromkeys(expansion.missing))
    return document
