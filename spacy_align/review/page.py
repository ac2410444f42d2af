"""The page on which two documents are reviewed. A row holds the blocks that correspond."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from markupsafe import Markup

from ..aligners.cells import Range
from ..display.marking import MarkedText, Marking, excerpts_of, summary
from ..display.pages import asset, macros
from ..display.text import escape, escape_lines
from ..results.changes import HARMLESS, Change, Part, Versions, first_visible, parts_of
from ..text.document import Document
from ..text.layout import block_starts

_TAGS = {"old": "del", "new": "ins", "move": "a", "gone": "a"}
_EXCERPT = 44  # characters of each side in the list
_CONTROLS = """<div id="controls">
<button id="previous" title="Previous change (p)">↑ Previous</button>
<button id="next" title="Next change (n)">↓ Next</button><span id="place" role="status"></span>
<label><input type="checkbox" id="meaning"> Hide rewording</label>
<label><input type="checkbox" id="unfold"> Whole text</label>
<select id="view" aria-label="View"><option value="sides">Side by side</option>
<option value="inline">Inline</option></select>
<input type="search" id="search" placeholder="Search (/)" aria-label="Search the texts">
<span id="found" role="status"></span></div>"""
_LEGEND = """<p id="key"><del>removed</del> <ins>added</ins> <a class="move">moved</a>
<ins class="matters" data-label="kind">alters the meaning</ins>
<span class="keys">Keys: <kbd>n</kbd> next, <kbd>p</kbd> previous.
Click a move to follow it.</span></p>"""


def _cuts(text: str, blocks: Sequence[int], span: Range) -> dict[int, int]:
    """Where blocks start within some text, by the count of visible characters before them."""
    inner = blocks[bisect_left(blocks, span[0] + 1) : bisect_left(blocks, span[1])]
    sizes = (len("".join(text[a:b].split())) for a, b in pairwise([span[0], *inner]))
    return dict(zip(accumulate(sizes), inner, strict=True))


def _rows(versions: Versions) -> Iterator[list[Part]]:
    """Cut wherever both texts start a block."""
    texts = versions.texts
    blocks = [[*block_starts(text), len(text)] for text in texts]
    starts, row, has_text = list(map(set, blocks)), [], False  # type: ignore[var-annotated]
    for whole in parts_of(versions):
        parts = [whole]
        if not (whole.removed or whole.added):
            ours, theirs = map(_cuts, texts, blocks, whole[:2])
            inner = [(ours[count], theirs[count]) for count in ours if count in theirs]
            ends = (whole.old[0], whole.new[0]), *inner, (whole.old[1], whole.new[1])
            parts = [Part((a, b), (c, d)) for (a, c), (b, d) in pairwise(ends)]
        for part in parts:
            firsts = list(map(first_visible, texts, part[:2]))
            if has_text and firsts[0] in starts[0] and firsts[1] in starts[1]:
                yield row
                row, has_text = [], False
            row.append(part)
            has_text = has_text or firsts[0] < part.old[1] or firsts[1] < part.new[1]
    yield from [row] * has_text


class _Page:
    def __init__(
        self, versions: Versions, documents: Sequence[Document], kinds: Collection[str] | None
    ) -> None:
        self.marking, self.documents = Marking(versions, kinds, reflow=True), documents
        self.numbers = {change: at for at, change in enumerate(versions.every_change(kinds))}

    def _marked(self, runs: Iterable[MarkedText], labels: bool = True) -> str:
        """The last run of a change that matters bears its kinds."""
        found = [run for run in runs if run.text]
        last = {run.change: at for at, run in enumerate(found)}
        parts = []
        for at, run in enumerate(found):
            text, change = str(escape_lines(run.text)), run.change
            if change in self.numbers and change:
                tag, kinds = _TAGS[run.role], ", ".join(change.kinds)
                has_label = kinds and last[change] == at and (labels or change.op == "delete")
                text = (
                    f'<{tag} class="{run.role}{" matters" * bool(kinds)}"'
                    f' data-change="{self.numbers[change]}" title="{self._title(change, run.role)}"'
                    + f' data-label="{kinds}"' * bool(has_label)
                    + ' href="#"' * (tag == "a")
                    + f">{text}</{tag}>"
                )
            parts.append(text)
        return "".join(parts).strip()

    def _title(self, change: Change, role: str) -> str:
        if change.op != "move":
            return ", ".join(change.kinds) or change.kind
        if role == "gone":
            return f"moved to {self.documents[1].place(change.new[0])}"
        return f"moved from {self.documents[0].place(change.old[0])}"

    def row(self, parts: Sequence[Part]) -> str:
        marking = self.marking
        cells = {
            "before": self._marked((r for p in parts for r in marking.old_side(p)), labels=False),
            "after": self._marked(run for part in parts for run in marking.new_side(part)),
        }
        old, new = (
            str(one.number(first_visible(one.text, span))) * bool(cell)
            for one, span, cell in zip(self.documents, parts[0][:2], cells.values(), strict=True)
        )
        if is_changed := any(part.removed or part.added for part in parts):
            cells["both"] = self._marked(run for part in parts for run in marking.inline(part))
        numbers = {"before": old, "after": new, "both": new}
        inner = "".join(
            f'<p class="{name}" data-number="{numbers[name]}" dir="auto">{cell}</p>'
            for name, cell in cells.items()
        )
        return f'<div class="row{" changed" * is_changed}">{inner}</div>\n'

    def listing(self) -> str:
        groups = []
        for kind, count in self.marking.versions.counts(self.marking.kinds).items():
            items = (self._item(change) for change in self.numbers if change.kind == kind)
            groups.append(
                f"<details{' open' * (kind not in HARMLESS)} class={kind}><summary>{kind} "
                f"<b>{count}</b></summary><ol>{''.join(items)}</ol></details>"
            )
        return "".join(groups)

    def _item(self, change: Change) -> str:
        old, new = map(escape, excerpts_of(change, self.marking.versions.texts, _EXCERPT))
        number = self.documents[1].number(change.new[0])
        sides = f"<del>{old}</del> " * bool(old) + f"<ins>{new}</ins>" * bool(new)
        link = f'<a href="#" data-go="{self.numbers[change]}"><small>{number}</small> {sides}</a>'
        return f"<li>{link}</li>"


def review_page(
    versions: Versions, documents: Sequence[Document], kinds: Collection[str] | None = None
) -> str:
    page, script = _Page(versions, documents, kinds), Markup(asset("review/page.js"))
    title = " → ".join(one.name for one in documents)
    notes = "".join(
        f'<p class="note">Not compared in {escape(one.name)}: {", ".join(one.left_out)}.</p>'
        for one in documents
        if one.left_out
    )
    names = "".join(f"<span>{escape(one.name)}, by {one.unit}</span>" for one in documents)
    classes = "review" if versions.is_judged else "review unjudged"
    return f"""{macros("display/head.html").head(title, script, ["review/page.css"])}<body class="{classes}">
<header><h1>{escape(title)}</h1>{_CONTROLS}</header>
<aside><p id="summary">{summary(versions)}</p>{notes}{_LEGEND * bool(versions.changes)}
<nav aria-label="Changes by kind">{page.listing()}</nav></aside>
<main><div id="names">{names}</div>
{"".join(map(page.row, _rows(versions)))}</main><script>{script}</script></body></html>
"""
