"""`compare`: two versions of a document, and what `diff` says of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language

from ...aligners.cells import Range
from ...aligners.documents.long_texts import PARAPHRASED_SHARE
from ...errors import AlignError, NotText, quote
from ...files.documents.any_format import read_document
from ...files.documents.document import Document
from ...files.documents.numbering import plain_document
from ...meaning.changes import Change, Versions
from ...meaning.judge.verdicts import SAME, worst
from ...pipeline.component import find_aligner
from ...text.layout import PARAGRAPH
from ...text.shared_runs import between, equal_runs
from . import non_text_changes
from .capitals import recased
from .clause_pairs import pair_clauses
from .defined_terms import judge_item_letters, judge_references, judge_terms, judge_titles
from .masking import Reference, drawn_in_place, find_references, masked, tidied
from .non_text_changes import KeptCharacters
from .outline import Clause, Outline
from .small_words import join_small_words
from .source_changes import Correspondence, source_changes
from .text_changes import TextComparer

FORMAT_VERSION = 1


class Fields(dict[str, Any]):
    """An object of the JSON. Its keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcome of `compare`. `docs/diff.md` describes its JSON."""

    _versions: Versions
    _outlines: Sequence[Outline]
    _pairs: dict[Clause, Clause]
    ignored: int = 0  # the changes that `ignore` hid

    @property
    def _documents(self) -> list[Document]:
        return [outline.document for outline in self._outlines]

    @cached_property
    def changes(self) -> list[Fields]:
        """Each has `op`, `kind`, `verdict`, `reason`, `place`, `count`, `old` and `new`."""
        return list(map(self._fields, self._versions.every_change()))

    @property
    def verdict(self) -> str:
        """The gravest of the changes' verdicts."""
        return worst(change.verdict for change in self._versions.every_change())

    def _place(self, change: Change) -> str:
        side = int(change.op != "delete")
        outline, (start, end) = self._outlines[side], change.spans[side]
        return outline.place(start, is_row=outline.at(start).end < end)

    def _side(self, change: Change, side: int) -> Fields:
        document, span = self._documents[side], change.spans[side]
        text = document.text[slice(*span)].replace(PARAGRAPH, "\n")
        text = change.texts[side] if change.texts else text
        start, end = document.as_read(span)
        return Fields(text=text, at=document.number(span[0]), start=start, end=end)

    def _fields(self, change: Change) -> Fields:
        return Fields(
            op=change.op,
            kind=change.kind,
            differences=list(change.kinds),
            verdict=change.verdict,
            reason=change.reason,
            place=self._place(change),
            count=1 + len(change.repeats),
            old=self._side(change, 0),
            new=self._side(change, 1),
        )

    def _clause_of(self, change: Change) -> Clause:
        """Return a change's clause in the new version, or in the old one if it is gone."""
        if change.op != "delete":
            return self._outlines[1].at(change.new[0])
        return self._pairs.get(clause := self._outlines[0].at(change.old[0]), clause)

    @cached_property
    def _clause_names(self) -> dict[Clause, str]:
        return {c: outline.name(c) for outline in self._outlines for c in outline.clauses}

    @cached_property
    def clauses(self) -> dict[str, list[str]]:
        """The names of the clauses that were `added`, `removed`, `moved` and `changed`."""
        by_fate: dict[str, dict] = {name: {} for name in ("added", "removed", "moved", "changed")}
        paired, new = set(self._pairs.values()), set(self._outlines[1].clauses)
        for change in (*self._versions.in_text(), *self._versions.beside):
            clause = self._clause_of(change)
            if change.kind == "form" or not self._clause_names[clause]:
                continue
            if clause in paired or clause.cell:
                is_moved = change.op == "move" and change.verdict == SAME
                is_moved = is_moved and self._starts_clause(change.new[0])
                by_fate["moved" if is_moved else "changed"][self._clause_names[clause]] = None
            else:
                by_fate["added" if clause in new else "removed"][self._clause_names[clause]] = None
                was = self._outlines[0].at(change.old[0])
                if change.op in ("substitute", "move") and was not in self._pairs and was.name:
                    by_fate["removed"][was.name] = None
        return {name: list(names) for name, names in by_fate.items()}

    def _starts_clause(self, offset: int) -> bool:
        document = self._documents[1]
        return document.blocks[document.block_at(self._outlines[1].at(offset).start)].body >= offset

    def _to_dict(self, kinds: Collection[str] | None) -> dict[str, Any]:
        old, new = (
            {"name": document.name, "unit": document.unit, "not_compared": list(document.left_out)}
            for document in self._documents
        )
        changes = self._versions.every_change(kinds)
        return {
            "format_version": FORMAT_VERSION,
            "old": old,
            "new": new,
            "counts": self._versions.counts(kinds),
            "verdicts": dict(Counter(change.verdict for change in changes)),
            "clauses": self.clauses,
            "ignored": self.ignored,
            "changes": list(map(self._fields, changes)),
        }

    def to_dict(self) -> dict[str, Any]:
        """Return what `spacy-align diff --format json` writes."""
        return self._to_dict(None)

    def __repr__(self) -> str:
        return f"Comparison({self._versions.counts()})"


def compile_patterns(patterns: Iterable[str | re.Pattern] | str) -> list[re.Pattern]:
    """Compile the patterns to ignore, or raise an error that names the bad one."""
    compiled = []
    for pattern in [patterns] if isinstance(patterns, str | re.Pattern) else patterns:
        try:
            compiled.append(re.compile(pattern, re.MULTILINE if isinstance(pattern, str) else 0))
        except re.error as error:
            raise AlignError(
                f"The pattern to ignore, {quote(pattern)}, is no regular expression ({error}). "
                "Put a backslash before a bracket or other sign that is meant as it is."
            ) from None
    return compiled


def _as_document(version: Any, name: str) -> Document:
    if isinstance(version, str):
        return plain_document(name, version)
    if isinstance(version, PathLike):
        return read_document(Path(version))
    raise NotText(f"The {name} version is {quote(version)}. Pass a Path, or the text as a string.")


def compare(
    nlp: Language, old: Path | str, new: Path | str, ignore: Iterable[str | re.Pattern] = ()
) -> Comparison:
    """Compare two versions of a document, as `spacy-align diff` does.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    old (Path or str): A file, or the text itself.
    new (Path or str): Its other version.
    ignore (Iterable): Regular expressions. What they match is left out of both.
    RETURNS (Comparison): The changes, each with its verdict.
    """
    documents = [_as_document(old, "old"), _as_document(new, "new")]
    return compare_documents(nlp, documents, compile_patterns(ignore))


def _ignored(
    documents: Sequence[Document], patterns: Sequence[re.Pattern]
) -> tuple[list[list[Range]], int]:
    """Return the ranges that the patterns match, and in how many the versions differ."""
    texts = [document.text.replace(PARAGRAPH, "\n") for document in documents]
    spans = [sorted(m.span() for p in patterns for m in p.finditer(text) if m[0]) for text in texts]
    old, new = ([texts[n][slice(*span)].split() for span in spans[n]] for n in (0, 1))
    gaps = between(equal_runs(map(tuple, old), map(tuple, new)), ((0, len(old)), (0, len(new))))
    return spans, sum(max(b - a, d - c) for (a, b), (c, d) in gaps)


def _symbols(
    references: Sequence[Sequence[Reference]],
    outlines: Sequence[Outline],
    pairs: dict[Clause, Clause],
) -> list[list[tuple[Range, int]]]:
    """Number the clauses that are referred to. Paired ones, or two of one title, share a number."""
    titles = [Counter(c.title for c in outline.by_number.values()) for outline in outlines]
    numbers: dict[Clause | str, int] = {}

    def number(clause: Clause) -> int:
        is_named = clause.title and titles[0][clause.title] == titles[1][clause.title] == 1
        key = clause.title if is_named else pairs.get(clause, clause)
        return numbers.setdefault(key, len(numbers))

    return [[(r.span, number(r.target)) for r in of_side] for of_side in references]


def _check_sizes(nlp: Language, documents: Sequence[Document]) -> None:
    limit = find_aligner(nlp).max_tokens
    for name, document in zip(("old", "new"), documents, strict=True):
        if (size := len(document.text.split())) > limit:
            raise AlignError(
                f"The {name} text has {size:,} words, and the limit is {limit:,} tokens. "
                "Split it, or raise `max_tokens` (--max-tokens)."
            )


def compare_documents(
    nlp: Language, given: Sequence[Document], patterns: Sequence[re.Pattern] = ()
) -> Comparison:
    """Compare two documents that have been read."""
    _check_sizes(nlp, given)
    originals = [document.text for document in given]
    documents, edits = zip(*(tidied(document, originals) for document in given), strict=True)
    formats = [document.format for document in documents]
    outlines = [Outline(document, not {"pdf", "text"} & {*formats}) for document in documents]
    pairs = pair_clauses(outlines)
    references = [list(find_references(outline)) for outline in outlines]
    blank, ignored = _ignored(documents, patterns)
    if sorted(formats) == ["pdf", "word"]:
        word = formats.index("word")
        in_word, in_pdf = drawn_in_place(documents[word], documents[1 - word])
        blank[word] += in_word
        blank[1 - word] += in_pdf
    titles = ([*blank[n], *(reference.title for reference in references[n])] for n in (0, 1))
    symbols = _symbols(references, outlines, pairs)
    texts, capitals = recased(list(map(masked, documents, titles, symbols)), pairs)

    comparer = TextComparer(nlp, texts, outlines, pairs)
    in_text = comparer.compare()
    every = [inner for change in in_text.changes for inner in change.with_inner()]
    every.sort(key=lambda change: change.new)
    judge_item_letters(every, texts)
    judge_titles(every, outlines)
    judge_terms(every, texts)
    judge_references(every, references)

    kept = KeptCharacters(texts, [*in_text.kept, *(both for c in every for both in c.kept)])
    links = Correspondence(kept, every, pairs)
    blocks = links.groups([[block.start for block in document.blocks] for document in documents])
    notes = {a.title: b.title for a, b in pairs.items() if a.kind == "note"}
    attached = non_text_changes.attachment_changes(documents, kept, notes, blocks)
    others = [
        *(non_text_changes.form_change(both, "capitals") for both in capitals),
        *non_text_changes.without_implied(attached, documents, every),
        *non_text_changes.style_changes(documents, kept, references),
        *non_text_changes.label_changes(documents, links.block_starts(documents, blocks)),
        *non_text_changes.reference_changes(kept, references),
        *non_text_changes.invisible_changes(documents, edits, kept),
        *non_text_changes.break_changes(documents, kept),
    ]
    if formats[0] == formats[1]:
        others += source_changes(documents, links, every + others, blank if ignored else [[], []])
    ranges = (0, len(texts[0])), (0, len(texts[1]))
    whole = Change("substitute", *ranges, (), in_text.kept, in_text.changes)
    if nlp.lang == "en":
        join_small_words(whole, texts)
    changes = list(whole.changes)
    size = max(sum(len("".join(text.split())) for text in texts), 1)
    versions = Versions(
        (documents[0].text, documents[1].text),
        whole.kept,
        changes,
        max(1 - comparer.unlike / size, 0),
        1 - comparer.unparaphrased / size >= PARAPHRASED_SHARE,
        sorted(others, key=lambda change: change.new),
    )
    # Only now has each deletion its place.
    changes.sort(key=lambda change: (change.new, change.old))
    return Comparison(versions, outlines, pairs, ignored)
