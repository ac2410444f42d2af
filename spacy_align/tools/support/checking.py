"""Find each claim's evidence, and compare the two. `scoring` then weighs what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ...aligners import SURE
from ...aligners.prediction import Pair
from ...aligners.tokens import to_tokens, token_range
from ...meaning.claims.answers import AnswerPart, read_answer
from ...meaning.claims.contradictions import ClaimComparison
from ...meaning.claims.premises import Question
from ...meaning.claims.retrieval import search_words
from ...meaning.claims.word_features import Facts, claim_features
from ...meaning.judge.judged_pair import JudgedPair
from ...pipeline.batching import in_batches
from ...pipeline.component import find_aligner
from .excerpts import Excerpt
from .sources import Sources

_BATCH = 64  # claims
_ITEM = 3  # words


@dataclass(eq=False)
class Check:
    """One part of an answer. Without evidence, it has only its first four fields."""

    part: AnswerPart
    span: Span
    sources: Sources
    asked: frozenset[str]  # the words of the question
    sentences: Sequence[int] = ()  # of the sources, best first
    cover: float = 0.0  # the share of the claim's words in those
    is_copy: bool = False  # of a whole sentence, so that no model need read it
    claim: Excerpt = None  # type: ignore[assignment]
    evidence: Excerpt = None  # type: ignore[assignment]
    comparison: ClaimComparison = None  # type: ignore[assignment]
    links: Sequence[tuple[int, int]] = ()  # of the tokens of `evidence` and `claim`

    @cached_property
    def term_spans(self) -> list[Span | None]:
        """Each term of the claim in the answer; None for one of its context."""
        side, doc = self.comparison.claim, self.claim.doc
        ranges = (token_range(side.text, term[:2]) for term in side.terms)
        return [self.claim.span(doc[start:end]) for start, end in ranges]

    @cached_property
    def is_own(self) -> np.ndarray:
        return np.array([span is not None for span in self.term_spans])

    @cached_property
    def is_open(self) -> Callable[[np.ndarray], np.ndarray]:
        """A filter of the sentences that may speak of this claim."""
        return self.sources.items.open_to(self.part.statement)

    @property
    def facts(self) -> Facts:
        """What the word model and the exact checks read."""
        sources, comparison, is_own = self.sources, self.comparison, self.is_own
        evidence = {number: sources.sentences[number].field for number in self.sentences}
        columns = claim_features(comparison, sources.index, sources.items, evidence, is_own)
        terms = comparison.claim.terms
        is_asked = np.array([self.asked.issuperset(search_words(term.word.form)) for term in terms])
        return Facts(columns, is_own, is_asked, comparison.altered_in_copy(), self.part)

    def search(self, source: int | None = None) -> tuple[list[int], float]:
        """Find the sentences that cover most of the claim, in all sources or in one."""
        part, index = self.part, self.sources.index

        def is_allowed(rows: np.ndarray) -> np.ndarray:
            return self.is_open(rows) & (source is None or index.sources[rows] == source)

        # A short item or cell is about what its lead-in or its headers name.
        is_item = len(search_words(part.claimed)) <= _ITEM
        words = f"{part.context if is_item else ''} {part.claimed}"
        sentences, cover = index.search(words, part.context, is_allowed)
        return sentences or index.search(part.context, "", is_allowed)[0], cover

    def original_links(self) -> list[tuple[Token, Token]]:
        """List the links between words of the sources and words of the answer."""
        said, claimed = self.evidence, self.claim
        offsets = ((said.doc[i].idx, claimed.doc[j].idx) for i, j in self.links)
        links = ((said.origin(i), claimed.origin(j)) for i, j in offsets)
        return [(a, b) for a, b in dict.fromkeys(links) if a is not None and b is not None]

    def question(self) -> Question:
        index = self.sources.index
        statement = index.reworded(self.part.statement)
        # What the context names may stand in another source.
        named = index.search(self.part.context, "", self.is_open)[0][:1]
        wider = np.array(index.widened([*dict.fromkeys([*self.sentences, *named])], statement))
        premises = sorted(self.sentences), wider[self.is_open(wider)]
        return Question(statement, [" ".join(map(self.sources.statement, p)) for p in premises])


def _copies(check: Check, before: Check | None) -> bool:
    """Tell whether a claim is its best evidence word for word, and any pronoun means the same."""
    best, sentences = check.sentences[0], check.sources.sentences
    is_cut = any(sentence.continues for sentence in sentences[best : best + 2])
    if check.part.context and not (before and before.is_copy and before.sentences[0] == best - 1):
        return False
    claimed = " ".join(check.sources.index.reworded(check.part.claimed).split())
    said = check.sources.statement(best).replace("’", "'")
    return not is_cut and claimed.replace(" .", ".") == said


def find_evidence(sources: Sources, doc: Doc, question: str | None = None) -> list[Check]:
    """Cut an answer into its parts, and search the sources for each claim."""
    checks: list[Check] = []
    offsets = doc.to_array("IDX").astype(int)
    asked = frozenset(search_words((question or "").lower()))
    for part in read_answer(doc.text, sources.given_names, question):
        start, end = np.searchsorted(offsets, (part.start, part.end)).tolist()
        check = Check(part, doc[start:end], sources, asked)
        if part.claimed and len(check.span):
            check.sentences, check.cover = check.search()
            check.is_copy = bool(check.sentences) and _copies(check, checks[-1] if checks else None)
        checks.append(check)
    return checks


def compare_with_evidence(nlp: Language, checks: Sequence[Check]) -> None:
    """Parse and align the claims that have evidence, and fill in their `Check`s."""
    aligner = find_aligner(nlp)
    model, parser = aligner.predictor.for_support, aligner.parser(nlp)
    judge = aligner.judge._replace(entailment=False, calibration=None)
    for batch in in_batches((check for check in checks if check.sentences), _BATCH, lambda _: 0):
        evidence = [list(map(check.sources.excerpt, sorted(check.sentences))) for check in batch]
        for check in batch:
            part = check.part
            check.claim = Excerpt.of(nlp, check.span.doc, part.start, part.claimed, part.context)
        excerpts = [*dict.fromkeys(chain(*evidence)), *(check.claim for check in batch)]
        for excerpt, parsed in zip(excerpts, parser([e.doc for e in excerpts]), strict=True):
            excerpt.doc = parsed
            parsed.tensor = parsed.tensor[:0].copy()  # most of a parsed Doc's memory
        for check, pieces in zip(batch, evidence, strict=True):
            check.evidence = Excerpt.join(pieces)
        pairs = [Pair(model.read(c.evidence.doc), model.read(c.claim.doc)) for c in batch]
        predictions = model.predict(pairs, aligner.options)
        for check, pair, prediction in zip(batch, pairs, predictions, strict=True):
            cells, docs = to_tokens(prediction, *pair).cells, (check.evidence.doc, check.claim.doc)
            check.links = cells.links(SURE)
            check.comparison = ClaimComparison(JudgedPair(docs, cells, judge))
