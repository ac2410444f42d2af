"""A result in the M2 format of grammatical error correction, as ERRANT reads it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from spacy.tokens import Span

from ..errors import printable
from ..meaning.revisions.annotations import annotation_of, language_of
from ..meaning.revisions.pieces import Piece, in_order, joined, size
from ..meaning.revisions.substitutions import kind_of
from ..pipeline.results.alignment import Alignment
from ..text.spreadsheet import tokens_cell

_REST = "|||REQUIRED|||-NONE-|||0"
_NO_EDIT = f"A -1 -1|||noop|||-NONE-{_REST}"
EMPTY = f"S \n{_NO_EDIT}\n"
_REORDERED = 6  # tokens, within which words that change places are one edit
_BY_KIND = {"case": "ORTH", "spelling": "SPELL", "inflection": "MORPH"}
_BY_POS = {
    **{pos: pos for pos in ("ADJ", "ADV", "DET", "NOUN", "PART", "PRON", "PUNCT", "VERB")},
    "ADP": "PREP",
    "AUX": "VERB",
    "CCONJ": "CONJ",
    "SCONJ": "PREP",
    "PROPN": "NOUN",
}


def _words(span: Span) -> list[str]:
    return [token.text for token in span if not token.is_space]


def _line(words: Sequence[str]) -> str:
    return printable(tokens_cell(words)).replace("|", "\\u007c")


def _changes(result: Alignment) -> Iterator[Piece]:
    """Yield the changed ranges, in order on both sides.

    M2 has no moves, so what moved is deleted and inserted.
    """
    paired = sorted(
        Piece((e.source.start, e.source.end), (e.target.start, e.target.end), e.op == "keep")
        for e in result.edits
        if e.op in ("keep", "substitute")
    )
    n, m = len(result.source), len(result.target)
    ends = Piece((0, 0), (0, 0), True), Piece((n, n), (m, m), True)
    for a, b in pairwise([ends[0], *sorted(in_order(paired)), ends[1]]):
        yield Piece((a.source[1], b.source[0]), (a.target[1], b.target[0]), False)
        if not b.same:
            yield b


def _spans(result: Alignment, piece: Piece) -> tuple[Span, Span]:
    return result.source[slice(*piece.source)], result.target[slice(*piece.target)]


def _is_reordered(source: Span, target: Span) -> bool:
    in_source, in_target = ([word.lower() for word in _words(span)] for span in (source, target))
    return in_source != in_target and sorted(in_source) == sorted(in_target)


def _error_type(source: Span, target: Span) -> str:
    in_source, in_target = _words(source), _words(target)
    tokens = [token for token in (*source, *target) if not token.is_space]
    is_tagged = language_of(source.doc) == "en" or tokens[0].pos
    classes = {_BY_POS.get(annotation_of(token).pos, "OTHER") for token in tokens}
    name = classes.pop() if len(classes) == 1 and (is_tagged or "PUNCT" in classes) else "OTHER"
    if not (in_source and in_target):
        return f"{'U' if in_source else 'M'}:{name}"
    if "".join(in_source).lower() == "".join(in_target).lower():
        return "R:ORTH"
    if _is_reordered(source, target):
        return "R:WO"
    is_closed = name in ("PUNCT", "DET", "PRON", "PREP")
    return f"R:{name if is_closed else _BY_KIND.get(kind_of(source, target), name)}"


def m2_block(result: Alignment) -> str:
    """Write a result's edits in M2. Offsets count the source's tokens without whitespace."""
    changes: list[Piece] = []
    for piece in _changes(result):
        in_source, in_target = map(_words, _spans(result, piece))
        if in_source != in_target:
            changes.append(piece)
            for count in (2, 3):
                whole = joined(changes[-count:])
                if size(whole.source) <= _REORDERED and _is_reordered(*_spans(result, whole)):
                    changes[-count:] = [whole]
    offsets = list(accumulate((not token.is_space for token in result.source), initial=0))
    lines = []
    for piece in changes:
        (source, target), (start, end) = _spans(result, piece), piece.source
        kind, correction = _error_type(source, target), _line(_words(target))
        lines.append(f"A {offsets[start]} {offsets[end]}|||{kind}|||{correction}{_REST}")
    return "\n".join([f"S {_line(_words(result.source[:]))}", *(lines or [_NO_EDIT]), ""])
