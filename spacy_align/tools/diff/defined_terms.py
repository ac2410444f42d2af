"""Changes that only the whole document explains: defined terms, and cross-references."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ...aligners.cells import Range
from ...meaning.changes import Change
from ...meaning.judge.verdicts import CHANGED, SAME, UNSURE, VERDICTS
from ...text.shared_runs import parts_at
from .masking import Reference
from .outline import Outline

_DEFINED = re.compile(
    r'"([A-Z][^"\u2029]{0,60}?)[,.]?"|(?:^|(?<=\u2029)) *([A-Z][\w -]{0,60}?) (?:shall )?means?\b'
)
_CAPITALS_BEFORE = re.compile(r"(?:\b[A-Z][\w-]* +)+$")
_CAPITALS_AFTER = re.compile(r"(?: +[A-Z][\w-]*)*")
_TERM = re.compile(r"[A-Z][\w-]*(?: [A-Z][\w-]*)*")
_SENTENCE_END = re.compile(r'\u2029|(?<=[.;])"? +(?=["A-Z])')
_ITEM_LETTER = re.compile(r"\(?(?:[a-z]|[ivx]+)\)?")
# In characters: how far a definition may reach before and after its term, and the longest term
_BEFORE, _AFTER, _LONGEST_TERM = 600, 3000, 80


def judge_references(changes: Sequence[Change], references: Sequence[Sequence[Reference]]) -> None:
    """Mark each change that holds a reference, which then leads to another clause or to none."""
    ends = [[reference.span[1] for reference in side_references] for side_references in references]

    def within(side: int, span: Range) -> Sequence[Reference]:
        """Return the references in a range. The symbol of a reference is its last character."""
        first, last = (bisect_left(ends[side], offset + 1) for offset in span)
        return references[side][first:last]

    for change in (change for change in changes if change.op != "move"):
        held = within(0, change.old), within(1, change.new)
        change.old, change.new = (
            (min([start, *(reference.span[0] for reference in side)]), end)
            for side, (start, end) in zip(held, change.spans, strict=True)
        )
        if any(held) and change.is_judged:
            old, new = (", ".join(r.target.name for r in side) or "no clause" for side in held)
            reason = f"the reference led to {old}, and now leads to {new}"
            if change.op == "substitute":
                change.judge(CHANGED, reason, "value")
            elif change.verdict != CHANGED:
                change.judge(CHANGED, reason, "added" if change.op == "insert" else "dropped")


def judge_titles(changes: Sequence[Change], outlines: Sequence[Outline]) -> None:
    """Doubt a change that is within a numbered clause's title, which only names what follows."""
    for change in (c for c in changes if c.verdict == CHANGED and c.op != "move"):
        spans = zip(outlines, change.spans, strict=True)
        ends = [(outline.at(start), end) for outline, (start, end) in spans if start < end]
        is_title = all(c.number and end <= c.title_end < c.end - 2 for c, end in ends)
        if is_title and not {"value", "negation", "opposite"} & set(change.kinds):
            change.judge(UNSURE, "the clause has another title", *change.kinds)


def judge_item_letters(changes: Sequence[Change], texts: Sequence[str]) -> None:
    """Take a new, lost or changed "(b)" as form, where it numbers a list within a sentence."""
    for change in (change for change in changes if change.op in ("insert", "delete")):
        side = int(change.op == "insert")
        text, (start, end) = texts[side], change.spans[side]
        is_label = re.fullmatch(r"\((?:[a-z]|[ivx]+)\)", text[start:end])
        if is_label and text[start - 1 : start].isspace() and not _is_cited(text, start):
            change.judge(SAME, "numbering").label = "form"
    for change in (change for change in changes if change.op == "substitute"):
        sides = list(zip(texts, change.spans, strict=True))
        if all(
            _ITEM_LETTER.fullmatch(text, *span)
            and re.search(r" \(\w+\) ", text[max(span[0] - 2, 0) : span[1] + 2])
            for text, span in sides
        ) and not _is_cited(texts[1], change.new[0]):
            change.judge(SAME, "numbering").label = "form"


def _is_cited(text: str, start: int) -> bool:
    before = text[max(start - 20, 0) : start]
    return bool(re.search(r"(?i)\b(?:section|clause|paragraph|item|under|in)s? \(?$", before))


def _definitions(text: str) -> dict[str, str]:
    """Return each defined term with the first sentence that defines it."""
    by_term: dict[str, str] = {}
    for term in _DEFINED.finditer(text):
        before = _SENTENCE_END.split(text[max(term.start() - _BEFORE, 0) : term.start()])[-1]
        after = _SENTENCE_END.split(text[term.start() : term.start() + _AFTER])[0]
        name = " ".join((term[1] or term[2]).split())
        by_term.setdefault(name, " ".join((before + after).split()))
    return by_term


def _whole_term(text: str, span: Range) -> str:
    """Return the words with capitals that a range is part of. Leave out an article."""
    before = _CAPITALS_BEFORE.search(text[max(span[0] - _LONGEST_TERM, 0) : span[0]])
    start, end = span[0] - (len(before[0]) if before else 0), span[1]
    after = _CAPITALS_AFTER.match((" " if span[0] == end else "") + text[end : end + _LONGEST_TERM])
    words = " ".join((text[start:end] + (after[0] if after else "")).split())
    words = re.sub(r"^(?:The|An?|Each|Any|All) |'s$", "", words)
    return words if _TERM.fullmatch(words) else ""


def judge_terms(changes: Sequence[Change], texts: Sequence[str]) -> None:
    """Fold a term that is replaced throughout into one change, judged by its definition."""
    groups, definitions = defaultdict(list), None
    for change in (c for c in changes if c.op != "move" and c.is_judged and not c.label):
        old, new = (" ".join(text.split()) for text in parts_at(texts, change.spans))
        terms = _whole_term(texts[0], change.old), _whole_term(texts[1], change.new)
        if all(terms) and terms[0] != terms[1]:
            groups[(*terms, True)].append(change)
        elif change.op == "substitute":
            groups[old, new, False].append(change)
    for (old, new, is_term), occurrences in groups.items():
        definitions = definitions or list(map(_definitions, texts))
        first = max(occurrences, key=lambda change: VERDICTS.index(change.verdict))
        is_defined = old in definitions[0] or new in definitions[1]
        if is_term and is_defined:
            is_renamed = new not in definitions[0] and old not in definitions[1]
            renamed_definition = definitions[0].get(old, "").replace(old, new)
            if is_renamed and renamed_definition == definitions[1].get(new):
                first.judge(SAME, "a defined term is renamed, and its definition is the same")
            else:
                first.judge(CHANGED, "another defined term, or another definition", "name")
        elif first.verdict == SAME and ((is_term and len(occurrences) > 1) or is_defined):
            first.judge(UNSURE, "it may be a defined term", "name")
        for change in occurrences:  # one replacement has one verdict throughout
            change.judge(first.verdict, first.reason, *first.kinds)
        if is_term and len(occurrences) > 1:
            occurrences[0].texts, occurrences[0].repeats = (old, new), occurrences[1:]
            for change in occurrences[1:]:
                change.is_repeat = True
