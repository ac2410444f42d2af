"""Carry all the labels of a Doc onto its paraphrase."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ...meaning.same_name import is_name, name_problem, whole_name
from ...pipeline.results.alignment import Alignment

ENTITIES = "ents"
LAYER = "spacy_align.layer"  # in a span group's `attrs`: its spans must not overlap
CONFIDENCES = "spacy_align.confidences"  # in `user_data`: a list for each group
LOW_CONFIDENCE = "its confidence is below --min-confidence"


class Outcome(NamedTuple):
    """What became of one span."""

    group: str  # "ents", or "spans:KEY"
    span: Span
    projected: Span | None  # on the paraphrase
    confidence: float
    problem: str | None  # why it is left out


def group_name(key: str | None) -> str:
    """Name a span group, or for None the entities, as the report does."""
    return ENTITIES if key is None else f"spans:{key}"


def carried(outcomes: Iterable[Outcome]) -> list[tuple[int, Span, Outcome]]:
    """Return those of one group that were carried, in order: each with its old place and span."""
    kept = [(i, o.projected, o) for i, o in enumerate(outcomes) if o.projected and not o.problem]
    return sorted(kept, key=lambda placed: placed[1].start * (placed[2].group == ENTITIES))


def words_only(doc: Doc) -> Doc:
    """Copy a Doc's words without any labels.

    The user's labels would mislead the aligner, and the pipeline's must not be output.
    """
    return Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])


@dataclass(frozen=True)
class Carrier:
    """The names are checked in entities, and with `check_groups` in span groups too."""

    min_confidence: float = 0.0
    check_names: bool = True
    check_groups: bool = False

    def __call__(self, doc: Doc, result: Alignment | None) -> tuple[Doc, list[Outcome]]:
        """Carry a Doc's labels onto its paraphrase.

        `result.source` has the tokens of `doc`. There is no result if the text is the same.
        """
        new, outcomes = words_only(doc if result is None else result.target), []
        confidences = new.user_data[CONFIDENCES] = {}

        def kept(group: str, group_outcomes: list[Outcome]) -> list[Span]:
            outcomes.extend(group_outcomes)
            moved = carried(group_outcomes)
            confidences[group] = [outcome.confidence for _, _, outcome in moved]
            return [_on(new, span) for _, span, _ in moved]

        if doc.has_annotation("ENT_IOB"):
            entities = kept(ENTITIES, _apart(self._outcome(ENTITIES, s, result) for s in doc.ents))
            # Where an entity was lost, or the original is partly annotated, the rest is unknown.
            is_whole = len(entities) == len(doc.ents)
            is_whole &= doc.has_annotation("ENT_IOB", require_complete=True)
            new.set_ents(entities, default="outside" if is_whole else "missing")
        for key, group in doc.spans.items():
            of_group = [self._outcome(group_name(key), span, result) for span in group]
            spans = kept(group_name(key), _apart(of_group) if group.attrs.get(LAYER) else of_group)
            new.spans[key] = SpanGroup(new, name=group.name, attrs=group.attrs, spans=spans)
        new.cats = dict(doc.cats)
        return new, outcomes

    def _outcome(self, group: str, span: Span, result: Alignment | None) -> Outcome:
        if result is None:
            return Outcome(group, span, span, 1.0, None)
        source_span = _on(result.source, span)
        projected, confidence = result.project_with_confidence(source_span)
        if projected is None:
            return Outcome(group, span, None, 0.0, "the paraphrase has nothing linked to it")
        problem = None
        if group == ENTITIES or self.check_groups:
            if is_name(source_span):
                taken = {j for i, j in result.pairs if not source_span.start <= i < source_span.end}
                projected = whole_name(source_span, projected, taken)
            problem = name_problem(source_span, projected) if self.check_names else None
        if not problem and confidence < self.min_confidence:
            problem = LOW_CONFIDENCE
        return Outcome(group, span, projected, confidence, problem)


def _on(doc: Doc, span: Span) -> Span:
    return Span(doc, span.start, span.end, span.label_, kb_id=span.kb_id_, span_id=span.id_)


def _apart(entities: Iterable[Outcome]) -> list[Outcome]:
    """Reject the projected entities that overlap a better one.

    One that kept its words is best, and then the one that changed least in length.
    """
    outcomes, taken = list(entities), set[int]()
    spans = [(i, o.span, o.projected) for i, o in enumerate(outcomes) if o.projected]
    spans.sort(key=lambda s: (s[1].text != s[2].text, abs(len(s[1]) - len(s[2]))))
    for index, _, projected in (entry for entry in spans if not outcomes[entry[0]].problem):
        if taken.isdisjoint(range(projected.start, projected.end)):
            taken.update(range(projected.start, projected.end))
        else:
            outcomes[index] = outcomes[index]._replace(problem="it would overlap another entity")
    return outcomes
