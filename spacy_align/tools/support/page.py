"""The answer as its reader saw it, in which each word lights up its evidence."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from spacy.tokens import Span

from ...meaning.claims.asides import blanked, find_markup
from ...meaning.claims.claim import Claim, Claims
from ...text.english.framing import other_words
from ...views.templates import Mark, macros
from .wording import named_evidence, remarks, summary

TEMPLATE = "tools/support/page.html"
# A word, or a character that Markdown must not see: a control, or the bracket of a stand-in
_PIECE = re.compile(
    r"[^\W_]+(?:[.,'’][^\W_]+)*|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ue000]"
)
_markdown: Any = MarkdownIt("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"]).disable(["image", "autolink", "reference"])
for _rule in ("link_open", "link_close"):  # the page leads nowhere
    _markdown.add_render_rule(_rule, lambda *_: "")


def _roles(claims: Claims) -> dict[int, tuple[int, str]]:
    """Map each token that is shown apart to the number of its claim and its role."""
    roles: dict[int, tuple[int, str]] = {}
    for number, claim in enumerate(claims):
        unbacked = [token for token in claim.span if claim.checked and other_words(token.text)]
        said = {word.lower() for word in re.findall(r"\w+", claim.statement)}
        by_role = {
            "unbacked": [token for token in unbacked if token.lower_ in said or token.like_num],
            "linked": [word for _, word in claim.links],
            "lone": [token for span in (*claim.unsupported, *claim.miscitations) for token in span],
        }
        roles |= {token.i: (number, role) for role, tokens in by_role.items() for token in tokens}
    return roles


def _word(text: str, keys: Iterable[int], claim: int, role: str) -> Mark:
    """Mark a word that lights up with the answer's tokens `keys`."""
    attributes = {"class": role, "data-keys": " ".join(map(str, keys)) or " ", "data-claim": claim}
    return Mark(text, "span", attributes)


def _answer(claims: Claims) -> Markup:
    """Render the Markdown with a stand-in for each word, and then put in the marked words."""
    doc, roles, pieces, done = claims[0].span.doc, _roles(claims), [], 0
    parts: list[str] = []
    text, starts = doc.text, [token.idx for token in doc]
    for piece in _PIECE.finditer(blanked(text, find_markup(text))):
        token = bisect_right(starts, piece.start()) - 1
        mark = _word(piece[0], [token], *roles[token]) if token in roles else Mark(piece[0])
        pieces.append(macros("views/common.html").marked([mark]))
        parts += text[done : piece.start()], f"\ue000{len(pieces) - 1}\ue000"
        done = piece.end()
    html = _markdown.render("".join([*parts, text[done:]]))
    return Markup(re.sub(r"\ue000(\d+)\ue000", lambda stand_in: pieces[int(stand_in[1])], html))


def _evidence(claim: Claim, number: int, span: Span) -> Iterator[Mark]:
    keys = defaultdict(list)
    differing = (link for d in claim.differences for link in product(d.source, d.target))
    for said, claimed in (*claim.links, *differing):
        keys[said.doc is span.doc, said.i].append(claimed.i)
    marked = {token.i for d in claim.differences if d.source.doc is span.doc for token in d.source}
    for token in span:
        text = " " if token.is_space else token.text
        role = "lone" if token.i in marked else "linked"
        is_marked = keys[True, token.i] or role == "lone"
        yield _word(text, keys[True, token.i], number, role) if is_marked else Mark(text)
        yield Mark(token.whitespace_)


def answer_section(place: str, claims: Claims, problem: str | None) -> str:
    """Render one answer with its claims and their evidence."""
    cards = []
    for number, claim in enumerate(claims):
        evidence = [(name, _evidence(claim, number, span)) for name, span in named_evidence(claim)]
        if claim.checked:
            cards.append((number, claim, remarks(claim), evidence))
    answer = _answer(claims) if claims else ""
    return str(macros(TEMPLATE).section(place, problem or summary(claims), answer, cards))
