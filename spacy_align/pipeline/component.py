"""The pipeline component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..about import __version__
from ..aligners.tokens import to_token_ranges, to_tokens, word_of
from ..alignment import Alignment
from ..errors import AlignError, quote
from ..links.partner import pack_doc, unpack_doc
from ..links.record import Outcome, Record, store_record, stored_record, whole, with_outcome
from ..models import Model, load_model
from ..models.files import FILE_NAME
from ..sentence import read_doc
from ..uses.explanation import Explanation
from . import training
from .batching import collecting_later, in_batches
from .inputs import as_doc
from .parsing import FACTORY, Parser, Pipes, require_annotations
from .slot import ModelSlot
from .training_checks import check_config, warn_of_unused_gold


class MonolingualAligner(Pipe):
    """Aligns each Doc with its partner, and passes Docs without one through."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        slot: ModelSlot,
        *,
        max_tokens: int,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.name = name
        self.options = slot.options
        self.max_tokens = max_tokens
        self.scorer = scorer
        self._hosts: list[Language] = []
        self.attach(nlp)
        self._slot = slot
        self._was_fitted = False

    @property
    def predictor(self) -> Model:
        """Not called `model`, because spaCy reads that attribute as the pipe is added."""
        return self._slot.get()

    @predictor.setter
    def predictor(self, model: Model) -> None:
        self._slot.put(model)

    def attach(self, nlp: Language) -> None:
        """Make a pipeline known. `add_pipe(source=...)` moves a component without telling it."""
        if nlp.lang != "en":
            raise AlignError(
                f"spacy-align aligns English, and this pipeline's language is {nlp.lang!r}. "
                "Start from an English one: spacy.load('en_core_web_sm')."
            )
        if not self._hosts or self._hosts[0] is not nlp:
            self._hosts = [nlp, *(host for host in self._hosts[:3] if host is not nlp)]

    def neighbours(self, nlp: Language, frozen: Sequence[str] = ()) -> tuple[Pipes, Pipes]:
        """The enabled or frozen pipes before this one, and those after it; no aligners."""
        sides: tuple[list, list] = [], []
        passed = False
        for name, pipe in nlp.components:
            passed |= pipe is self
            if not isinstance(pipe, MonolingualAligner) and (
                name in frozen or name not in nlp.disabled
            ):
                sides[passed].append((name, pipe))
        return sides

    def parser(self, nlp: Language, frozen: Sequence[str] = ()) -> Parser:
        return Parser(nlp, self.neighbours(nlp, frozen)[0])

    def signature(self, nlp: Language) -> str:
        fields = {
            "spacy-align": __version__,
            "model": f"{self.predictor.name}-{self.predictor.checksum}",
            "pipeline": f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}",
            "lexicon": self.predictor.lexicon.name,
            "similarity": self.predictor.judge.scorer.removeprefix("spacy_align."),
            "style": self.options.style,
            "threshold": "default" if self.options.threshold is None else self.options.threshold,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def check_length(self, doc: Doc, side: str) -> None:
        if len(doc) > self.max_tokens:
            raise AlignError(
                f"The {side} {quote(doc[:8].text)} has {len(doc):,} tokens, and the limit is "
                f"{self.max_tokens:,}. Split it, or raise `max_tokens` in the aligner's config."
            )

    @collecting_later()
    def outcomes(self, nlp: Language, pairs: Sequence[tuple[Doc, Doc]]) -> list[Outcome]:
        """Align annotated Docs."""
        sentences = [(read_doc(source), read_doc(target)) for source, target in pairs]
        signature = self.signature(nlp)
        return [
            Outcome(
                to_tokens(found.cells, *words),
                signature,
                found.similarity,
                found.is_paraphrase,
                (
                    whole(source, target)
                    if found.sentences is None
                    else to_token_ranges(found.sentences, *words)
                ),
            )
            for (source, target), words, found in zip(
                pairs, sentences, self.predictor.predict(sentences, self.options), strict=True
            )
        ]

    def explain(self, result: Alignment, i: int, j: int) -> Explanation:
        """Which groups of evidence speak for and against the link of the tokens i and j."""
        docs = result.source, result.target
        for side, doc, at in zip(("source", "target"), docs, (i, j), strict=True):
            if not 0 <= at < len(doc):
                raise AlignError(
                    f"The {side} has no token {at}. Its tokens are 0 to {len(doc) - 1}."
                )
            require_annotations(doc)
        source, target = map(read_doc, docs)
        row, column = word_of(source).get(i), word_of(target).get(j)
        weights = (
            {}
            if row is None or column is None
            else self.predictor.explain(source, target, row, column, self.options)
        )
        cells = result.cells
        prob = cells.prob[(cells.source == i) & (cells.target == j)].max(initial=0)
        return Explanation.of(docs[0][i].text, docs[1][j].text, float(prob), weights)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        parsers: dict[int, Parser] = {}
        for docs in in_batches(stream, batch_size, len):
            try:
                self.set_annotations(docs, self._predict(docs, parsers))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[Record | None]:
        """What each Doc is to store. The Docs are not changed."""
        return self._predict(list(docs), {})

    def set_annotations(self, docs: Iterable[Doc], records: Iterable[Record | None]) -> None:
        for doc, record in zip(docs, records, strict=True):
            if record is not None:
                store_record(doc, record)

    def _predict(self, docs: list[Doc], parsers: dict[int, Parser]) -> list[Record | None]:
        records = [stored_record(doc) for doc in docs]
        paired = [(at, docs[at], record) for at, record in enumerate(records) if record is not None]
        if not paired:
            return records
        nlp = self._host(paired[0][1], [record for _, _, record in paired])
        sides = []
        for _, doc, record in paired:
            self.check_length(doc, "source")
            require_annotations(doc)
            partner = record["partner"]
            target = (
                as_doc(nlp, partner["text"], "partner", copy=False)
                if "text" in partner
                else unpack_doc(partner, nlp.vocab)
            )
            self.check_length(target, "partner")
            # The pipeline has just parsed Treebank escapes as they stand.
            again = record.get("reparse")
            words = {name: pack_doc(doc)[name] for name in ("words", "spaces")} if again else None
            sides += [(doc, False) if words is None else (unpack_doc(words, nlp.vocab), True)]
            sides += [(target, partner.keys() <= {"text", "words", "spaces"})]
        parser = parsers.get(id(nlp)) or parsers.setdefault(id(nlp), self.parser(nlp))
        parsed = parser([doc for doc, _ in sides], [shared for _, shared in sides])
        pairs = list(zip(parsed[::2], parsed[1::2], strict=True))
        for (at, _, record), pair, outcome in zip(
            paired, pairs, self.outcomes(nlp, pairs), strict=True
        ):
            records[at] = with_outcome({**record, "partner": pack_doc(pair[1])}, outcome, *pair)
        return records

    def _host(self, doc: Doc, records: list[Record]) -> Language:
        """The pipeline that this Doc is going through, whose pipes must parse the partners."""
        for nlp in self._hosts:
            if nlp.vocab is doc.vocab:
                return nlp
        if all("deps" in record["partner"] for record in records):
            return self._hosts[0]
        raise AlignError(
            f"This Doc is not from the pipeline that `{self.name}` was made in, as after"
            " add_pipe(source=...), so its partner would be parsed by other pipes. Make the Doc"
            f" with spacy_align.pair(nlp, ...), or call nlp.get_pipe({self.name!r}).attach(nlp)"
            " once."
        )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        adapt: bool = False,
        lower_case: bool = False,
        reordered: float = 0.0,
        similarity_from: str | None = None,
    ) -> None:
        """Fit on all examples at once. With `adapt`, go on from the present weights.

        `lower_case` adds a lower-cased copy of each cased pair, and `reordered` that many
        made-up pairs for each real one.

        Links teach nothing about similarity and paraphrase, so `similarity_from` names a model
        whose fits are taken over.
        """
        nlp = nlp or self._hosts[0]
        self.attach(nlp)
        examples = list(get_examples())
        if training.is_dummy(examples):
            return
        check_config(nlp, self.name)
        parser = self.parser(nlp, nlp.config["training"].get("frozen_components", ()))
        gold = training.read_gold(examples, parser, lower_case, reordered)
        start = self._slot.to_train()
        if similarity_from is not None:
            start = replace(start, judges=load_model(similarity_from).judges)
        self.predictor = start.fitted(gold, "trained", adapt)
        self._was_fitted = True

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Changes nothing: fitting needs all examples at once, and happens in `initialize`."""
        if not self._was_fitted:
            warn_of_unused_gold(examples, self.name)
        return kwargs.get("losses") or {}

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Predicts from each reference's own tokens: the predicted Doc has no partner."""
        gold = training.gold_alignments(list(examples))
        if self.scorer is None:
            return {}
        nlp = self._hosts[0]
        pairs = training.reparse(gold, self.parser(nlp))
        return self.scorer(training.on_gold_tokens(gold, pairs, self.outcomes(nlp, pairs)), gold)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._slot.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MonolingualAligner":
        self._slot.from_bytes(data)
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / FILE_NAME).write_bytes(data)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "MonolingualAligner":
        self._slot.from_file(Path(path) / FILE_NAME)
        return self


def find_aligner(nlp: Language) -> MonolingualAligner:
    """The first enabled aligner of a pipeline."""
    if not isinstance(nlp, Language):
        raise TypeError(f"The first argument must be a spaCy pipeline, not {quote(nlp)}.")
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, MonolingualAligner):
            pipe.attach(nlp)
            return pipe
    raise AlignError(
        f"This pipeline has no enabled aligner: {nlp.pipe_names}. Add one:"
        f" nlp.add_pipe({FACTORY!r})."
    )
