"""The result."""

from collections.abc import Callable, Sequence
from math import floor
from typing import Any, ClassVar

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, Token

from ...aligners import POSSIBLE, SURE, Cells
from ...aligners.cells import Link
from ...errors import AlignError, printable, quote, require_english
from ...meaning.changes import Change, Locate, find_changes
from ...meaning.judge.judged_pair import Difference, JudgedPair
from ...meaning.judge.settings import Judge
from ...meaning.revisions.edits import Edit, find_edits
from ...meaning.revisions.grouping import Reviser
from ...meaning.revisions.linked_phrases import find_phrases
from ...text.shared_runs import Ranges
from ..model.model_file import load_entailment
from .json_fields import FORMAT_VERSION, change_fields, edit_fields, split_fields, text_and_tokens
from .packed_docs import unpack_doc
from .record import SOURCE_AS_ALIGNED, Record, cells_of, sentences_of
from .span_projection import confidence, project
from .splits import Split, find_splits

# A Doc, or what builds it on first use: the links and scores of a worker process need no Docs.
LazyDoc = Doc | Callable[[], Doc]


class Alignment:
    """Which tokens of `source` and `target` mean the same. Indices are 0-based, source first.

    Indices always refer to the Docs' present tokens, so they follow merges and splits.
    """

    # Notebooks ask the result itself for a view. `views` comes later in the flow, and sets this.
    _repr_html_: ClassVar[Callable[["Alignment"], str]]

    def __init__(
        self, source: LazyDoc, target: LazyDoc, record: Record, cells: Cells | None = None
    ) -> None:
        """Read a stored record. `cells` are the record's, where they are at hand."""
        self._sides: dict[int, Doc] = {}
        self._given, self.record = (source, target), record
        self._tokens: dict[int, bytes] = {}  # of each side, when `_cells` were decoded
        self._cells = cells
        self._compared: tuple[Cells, JudgedPair] | None = None
        for side, given in enumerate(self._given):
            if isinstance(given, Doc):
                self._doc(side)

    def _doc(self, side: int) -> Doc:
        if side not in self._sides:
            given = self._given[side]
            doc = given if isinstance(given, Doc) else given()
            self._tokens.setdefault(side, _tokenisation(doc))
            self._sides.setdefault(side, doc)
        return self._sides[side]

    @property
    def source(self) -> Doc:
        """The first text."""
        return self._doc(0)

    @property
    def target(self) -> Doc:
        """The second text."""
        return self._doc(1)

    @property
    def cells(self) -> Cells:
        """Every stored cell, linked or not, sorted by position."""
        now = {side: _tokenisation(doc) for side, doc in self._sides.copy().items()}
        if self._cells is None or now != self._tokens:
            self._cells = cells_of(self.record, self.source, self.target)
            self._tokens |= now
        return self._cells

    @property
    def _sure(self) -> Cells:
        cells = self.cells
        return cells[cells.kind == SURE]

    @property
    def pairs(self) -> list[Link]:
        """The sure links, sorted."""
        return self.cells.links(SURE)

    @property
    def probs(self) -> list[float]:
        """The probability of each of `pairs`. The model `rules` gives word similarity."""
        return self._sure.prob.tolist()

    @property
    def origins(self) -> list[str]:
        """The stage or rule that made each of `pairs`."""
        return self._sure.origin.tolist()

    @property
    def possible(self) -> list[Link]:
        """Further, weaker links, sorted. None of them is in `pairs`."""
        return self.cells.links(POSSIBLE)

    @property
    def matrix(self) -> np.ndarray:
        """The probabilities, of shape (len(source), len(target)). 0 below 0.01."""
        cells, (n, m) = self.cells, (len(self.source), len(self.target))
        try:
            matrix = np.zeros((n, m), np.float32)
        except MemoryError:
            raise AlignError(
                f"A matrix of {n:,} by {m:,} tokens takes {n * m / 2.5e8:.0f} GB, which there is "
                "no memory for. Use `pairs` and `probs`, which hold the links alone."
            ) from None
        matrix[cells.source, cells.target] = cells.prob
        return matrix

    @property
    def unaligned_source(self) -> list[Token]:
        """The source's tokens without a sure link, whitespace aside."""
        return _others(self.source, self._sure.source)

    @property
    def unaligned_target(self) -> list[Token]:
        """The target's tokens without a sure link, whitespace aside."""
        return _others(self.target, self._sure.target)

    @property
    def sentences(self) -> list[tuple[Span, Span]]:
        """The sentences that correspond. One that was split or merged is in several pairs."""
        ranges = sentences_of(self.record, self.source, self.target)
        return [(self.source[a:b], self.target[c:d]) for (a, b), (c, d) in ranges]

    @property
    def splits(self) -> list[Split]:
        """Each sentence of the source that became several, with those of the target."""
        return find_splits(self.sentences if self._has_sentences else ())

    @property
    def merges(self) -> list[Split]:
        """Each sentence of the target that was several, with those of the source."""
        return find_splits((b, a) for a, b in (self.sentences if self._has_sentences else ()))

    @property
    def _has_sentences(self) -> bool:
        return np.size(self.record["result"]["source"]["sentences"]) > 2

    @property
    def phrases(self) -> list[tuple[Span, Span]]:
        """The sure links, grouped into pairs of Spans, in the source's order."""
        return [(self.source[a:b], self.target[c:d]) for (a, b), (c, d) in find_phrases(self.pairs)]

    @property
    def edits(self) -> list[Edit]:
        """How the source becomes the target, in the target's order."""
        return find_edits(self.source, self.target, self.pairs)

    @property
    def revisions(self) -> list[Edit]:
        """The changes as a person would mark them, in the target's order. Layout is no change."""
        return [edit for edit in self._revised() if edit.op != "keep"]

    def _revised(self, stretches: Sequence[Ranges] | None = None) -> list[Edit]:
        if self.language == "en":
            links = self._judged.with_values_in_place(self.pairs)
            network = self._judged.network("revisions")
        else:
            links, network = self.pairs, Judge().network("revisions", "unparsed")
        revising = Reviser(self.source, self.target, links, self.cells, stretches)
        return revising.revisions(network)

    def _changes(
        self, stretches: Sequence[Ranges], locate: Sequence[Locate]
    ) -> tuple[list[Ranges], list[Change]]:
        """Return what is kept within some stretches of characters, and the judged changes."""
        judged = self._judged if self.language == "en" else None
        return find_changes(self._revised(stretches), judged, locate)

    @property
    def _judged(self) -> JudgedPair:
        """Made on first use, and again after retokenisation."""
        require_english(self.language, "Judging differences in meaning")
        docs, cells = (self.source, self.target), self.cells
        if self._compared is None or self._compared[0] is not cells:
            judge = Judge.from_record(self.record["result"])
            entail = load_entailment() if judge.entailment else None
            aligned, aligned_cells = docs, cells
            packed = self.record["result"].get(SOURCE_AS_ALIGNED)
            if packed and list(packed["words"]) != [token.text for token in self.source]:
                aligned = unpack_doc(packed, self.source.vocab), self.target
                aligned_cells = cells_of(self.record, *aligned)
            self._compared = cells, JudgedPair(aligned, aligned_cells, judge, entail, docs)
        return self._compared[1]

    @property
    def same_meaning(self) -> float:
        """The probability that nothing that matters differs."""
        return floor(self._judged.judgement.same_meaning * 1e4) / 1e4

    @property
    def verdict(self) -> str:
        """Either "same", which needs evidence for every change, or "unsure" or "changed"."""
        return self._judged.judgement.verdict

    @property
    def differences(self) -> list[Difference]:
        """What changes the meaning or may, in the target's order. Empty for "same"."""
        return list(self._judged.differences)

    @property
    def token_differences(self) -> tuple[np.ndarray, np.ndarray]:
        """For each side's tokens: 0 where the other text says the same, 1 where nothing like it."""
        return self._judged.token_differences()

    def relation(self, source: Span, target: Span) -> str:
        """Say what a Span of the target is to one of the source.

        source (Span): Of `self.source`.
        target (Span): Of `self.target`.
        RETURNS (str): "same", "more specific", "less specific", "similar", "related",
            "opposite" or "none".
        """
        sides = [
            ("source", source, self.source, self.source_offset),
            ("target", target, self.target, self.target_offset),
        ]
        tokens = []
        for name, span, doc, offset in sides:
            if not isinstance(span, Span):
                raise TypeError(f"`relation` takes Spans, such as doc[2:4], not {quote(span)}.")
            if (local := _within(span, doc, offset)) is None:
                raise AlignError(
                    f"The Span {quote(span.text)} is not from this result's {name}. Pass a Span of "
                    "result.source, and then one of result.target."
                )
            tokens.append(range(local.start, local.end))
        return self._judged.relation(*tokens)

    def project(self, span: Span) -> Span | None:
        """Find the Span on the other side that says the same.

        span (Span): From either side, or from the Doc that a side was copied or cut from.
        RETURNS (Span or None): It has the same label. None if the content is absent.
        """
        return self.project_with_confidence(span)[0]

    def project_with_confidence(self, span: Span) -> tuple[Span | None, float]:
        """Project a Span, and say how sure that is.

        span (Span): As for `project`.
        RETURNS (tuple): The Span and the probability that just these are its tokens, or (None, 0).
        """
        cells = self.cells
        sides = [
            (self.source, self.source_offset, self.target, cells),
            (self.target, self.target_offset, self.source, cells.at(cells.target, cells.source)),
        ]
        if not isinstance(span, Span):
            raise TypeError(f"`project` takes a Span, such as doc[2:4], not {quote(span)}.")
        for doc, offset, other, links in sorted(sides, key=lambda side: side[0] is not span.doc):
            if (local := _within(span, doc, offset)) is not None:
                if (ends := project(local, other, links[links.kind == SURE])) is None:
                    return None, 0.0
                projected = Span(other, *ends, span.label_, kb_id=span.kb_id_, span_id=span.id_)
                return projected, confidence(local, projected, links)
        raise AlignError(
            f"The Span {quote(span.text)} is from neither text of this result. Take it from "
            "result.source or result.target."
        )

    @property
    def source_offset(self) -> int:
        """Where the source starts in its parent Doc, if it was given as a Span; else 0."""
        return self.record["offsets"][0]

    @property
    def target_offset(self) -> int:
        """Where the target starts in its parent Doc, if it was given as a Span; else 0."""
        return self.record["offsets"][1]

    @property
    def similarity(self) -> float:
        """How alike the two texts are, from 0 to 1. None on gold links."""
        return self.record["result"]["similarity"]

    @property
    def is_paraphrase(self) -> bool:
        """None on gold links."""
        return self.record["result"]["is_paraphrase"]

    @property
    def signature(self) -> str:
        """The version, model, pipeline and settings that made this result."""
        return self.record["result"]["signature"]

    @property
    def language(self) -> str:
        """The code of the texts' language. Differences in meaning are judged only for "en"."""
        return self.record["result"].get("language", "en")

    @property
    def convention(self) -> str | None:
        """How freely gold links were drawn. None on a prediction."""
        return self.record["result"]["convention"]

    def to_dict(self, *, edits: bool = False, differences: bool = False) -> dict[str, Any]:
        """Return the row of JSON Lines that `spacy-align align` writes.

        edits (bool): Also the edits.
        differences (bool): Also `same_meaning`, the verdict, the differences and the revisions.
        RETURNS (dict): Plain data, as `docs/formats.md` describes it.
        """
        return self._fields(edits, differences)

    def _fields(self, edits: bool, differences: bool, exact: tuple | None = None) -> dict[str, Any]:
        """Build the row. `exact` holds the two texts as the file had them, before tidying."""
        source, target = map(text_and_tokens, (self.source, self.target), exact or (None, None))
        row: dict[str, Any] = {
            "source": source[0],
            "target": target[0],
            "source_tokens": source[1],
            "target_tokens": target[1],
            "source_offsets": source[2],
            "target_offsets": target[2],
            "links": list(map(list, self.pairs)),
            "probs": self.probs,
            "possible": list(map(list, self.possible)),
            "similarity": self.similarity,
            "is_paraphrase": self.is_paraphrase,
            "splits": split_fields(self.splits),
            "merges": split_fields(self.merges),
        }
        if edits:
            row["edits"] = edit_fields(self.edits)
        if differences:
            row["same_meaning"], row["verdict"] = self.same_meaning, self.verdict
            row["differences"] = [
                change_fields(d) | {"prob": d.prob, "verdict": d.verdict, "reason": d.reason}
                for d in self.differences
            ]
            row["revisions"] = edit_fields(self.revisions)
        return {**row, "format_version": FORMAT_VERSION}

    def __str__(self) -> str:
        rows = [
            (f"{i}-{j}", printable(self.source[i].text), printable(self.target[j].text), prob)
            for (i, j), prob in zip(self.pairs, self.probs, strict=True)
        ]
        widths = [max((len(row[column]) for row in rows), default=0) for column in range(3)]  # type: ignore[arg-type]
        lines = [
            f"{link:>{widths[0]}}  {in_source:<{widths[1]}}  {in_target:<{widths[2]}}  {prob:.2f}"
            for link, in_source, in_target, prob in rows
        ]
        for side, tokens in (("source", self.unaligned_source), ("target", self.unaligned_target)):
            words = " ".join(printable(token.text) for token in tokens)
            lines.append(f"unaligned in {side}: {words or '(none)'}")
        return "\n".join(lines)

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return Alignment, (self.source, self.target, self.record)


def _tokenisation(doc: Doc) -> bytes:
    return doc.to_array(IDX).tobytes()


def _within(span: Span, doc: Doc, offset: int) -> Span | None:
    """The same tokens in `doc`, if that is the Span's Doc or was taken from it at `offset`."""
    if span.doc is doc:
        return span
    span_words = span.doc.to_array("ORTH")
    for start in (0, offset):
        inside = start <= span.start and span.end <= start + len(doc)
        whole = start == offset or len(span_words) == len(doc)
        words = span_words[start : start + len(doc)]
        if inside and whole and np.array_equal(words, doc.to_array("ORTH")):
            return doc[span.start - start : span.end - start]
    return None


def _others(doc: Doc, linked: np.ndarray) -> list[Token]:
    taken = set(linked.tolist())
    return [token for token in doc if token.i not in taken and not token.is_space]
