"""The pipeline component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..about import __version__
from ..aligners.prediction import Pair, WordPair
from ..aligners.tokens import to_tokens, word_of
from ..errors import AlignError, quote
from ..meaning.judge.settings import STRICTNESS, Judge
from ..text.english.tables import LATEST_TABLES
from ..text.reading import PARSE
from .as_doc import DocPair, as_doc
from .batching import in_batches, pause_gc
from .extensions import set_extensions
from .model import Model, load_model
from .model.model_file import FILE_NAME
from .model_loader import ModelLoader
from .parsing import Parser, Pipes, require_annotations
from .results.alignment import Alignment
from .results.explanation import Explanation
from .results.packed_docs import FROM_TOKENIZER, pack_doc, unpack_doc
from .results.record import (
    SOURCE_AS_ALIGNED,
    Record,
    new_record,
    store_record,
    stored_record,
    with_result,
)
from .training import checks
from .training import examples as training

_UNPAIRED = {
    "tuples": "With as_tuples=True the second text is only a context, and nothing is aligned. For "
    "pairs, call spacy_align.align_pairs(nlp, pairs), or nlp.pipe(spacy_align.pair(nlp, a, b) for "
    "a, b in pairs).",
    "apply": "`spacy apply` reads one text from each row, so nothing is aligned. For rows with a "
    "source and a target, run `spacy-align align ROWS -o pairs.spacy`. Or give it a .spacy file of "
    "Docs from spacy_align.pair.",
    "benchmark speed": "`spacy benchmark speed` drops each Doc's partner, so nothing is aligned "
    "and this is not the aligner's speed. Time `spacy-align align PAIRS` instead.",
}


class MonolingualAligner(Pipe):
    """Aligns each Doc with its partner, and passes Docs without one through."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        loader: ModelLoader,
        *,
        max_tokens: int,
        scorer: Callable[..., dict[str, Any]] | None = None,
        strictness: float | None = None,
        entailment: str | None = None,
        copy_editing: bool = False,
    ) -> None:
        if strictness is not None and not 0 <= strictness <= 1:
            raise AlignError(f"strictness is {strictness}. Use a probability from 0 to 1.")
        set_extensions()
        self.strictness = STRICTNESS if strictness is None else strictness
        self.copy_editing = copy_editing
        self.entailment = entailment  # the model that `support` reads with, if not the default
        self.name = name
        self.options = loader.options
        self.max_tokens = max_tokens
        self.scorer = scorer
        self._hosts: list[Language] = []
        self._loader = loader
        self.attach(nlp)
        self._was_fitted = self._has_warned = False

    @property
    def predictor(self) -> Model:
        """Not called `model`, because spaCy reads that attribute as the pipe is added."""
        return self._loader.get()

    @predictor.setter
    def predictor(self, model: Model) -> None:
        self._loader.put(model)

    @property
    def judge(self) -> Judge:
        judge = self.predictor.judge
        return judge._replace(strictness=self.strictness, copy_editing=self.copy_editing)

    def attach(self, nlp: Language) -> None:
        """Make a pipeline known. `add_pipe(source=...)` moves a component without telling it."""
        if nlp.lang != self._loader.language:
            self.predictor.check(self.options, nlp.lang)
        if not self._hosts or self._hosts[0] is not nlp:
            self._hosts = [nlp, *(host for host in self._hosts[:3] if host is not nlp)]

    def neighbours(self, nlp: Language, frozen: Sequence[str] = ()) -> tuple[Pipes, Pipes]:
        """Return the enabled or frozen pipes before this one, and those after it; no aligners."""
        sides: tuple[list, list] = [], []
        passed = False
        for name, pipe in nlp.components:
            passed |= pipe is self
            is_active = name in frozen or name not in nlp.disabled
            if is_active and not isinstance(pipe, MonolingualAligner):
                sides[passed].append((name, pipe))
        return sides

    def parser(self, nlp: Language) -> Parser:
        return Parser(nlp, self.neighbours(nlp)[0], self.predictor.annotations)

    def signature(self, nlp: Language) -> str:
        fields = {
            "spacy-align": __version__,
            "model": f"{self.predictor.name}-{self.predictor.checksum}",
            "pipeline": f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}",
            "lexicon": self.predictor.lexicon.name,
            "similarity": self.predictor.scorer.scorer.removeprefix("spacy_align."),
            "style": self.options.style,
            "threshold": "default" if self.options.threshold is None else self.options.threshold,
            "judge": self.judge.version,
        }
        if self.strictness != STRICTNESS:
            fields["strictness"] = self.strictness
        if self.copy_editing:
            fields["copy_editing"] = "yes"
        if self.entailment:
            fields["entailment"] = Path(self.entailment).name
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def check_lengths(self, docs: tuple[Doc, Doc]) -> None:
        for side, doc in zip(("source", "target"), docs, strict=True):
            if len(doc) > self.max_tokens:
                raise AlignError(
                    f"The {side} {quote(doc[:8].text)} has {len(doc):,} tokens, and the limit is "
                    f"{self.max_tokens:,}. Split it, or raise `max_tokens` in the aligner's config."
                )

    def align_docs(self, pairs: Sequence[DocPair], parser: Parser) -> list[Alignment]:
        """Parse what needs it, predict, and make the records. Every result is made here."""
        docs = parser([d for p in pairs for d in p.docs], [new for p in pairs for new in p.is_new])
        model, signature, results = self.predictor, self.signature(parser.nlp), []
        style, judging = self.options.style, (self.judge, parser.nlp.lang)
        may_be_retokenised = bool(self.neighbours(parser.nlp)[1])
        with pause_gc():
            words = list(map(Pair, map(model.read, docs[::2]), map(model.read, docs[1::2])))
            for index, prediction in enumerate(model.predict(words, self.options)):
                source, target = both = docs[2 * index], docs[2 * index + 1]
                prediction = to_tokens(prediction, *words[index])
                record = new_record(source, pack_doc(target), pairs[index].offsets)
                record = with_result(record, prediction, both, signature, style, None, *judging)
                if may_be_retokenised:
                    record["result"][SOURCE_AS_ALIGNED] = pack_doc(source, with_additions=False)
                results.append(Alignment(source, target, record, prediction.cells))
            del words  # or the collector goes through them all
        return results

    def explain(self, result: Alignment, i: int, j: int) -> Explanation:
        """Say which groups of evidence speak for and against a link.

        result (Alignment): A result of this component.
        i (int): A token of the source.
        j (int): A token of the target.
        RETURNS (Explanation): The link's probability, and each group's weight.
        """
        docs = result.source, result.target
        for side, doc, token in zip(("source", "target"), docs, (i, j), strict=True):
            if not 0 <= token < len(doc):
                raise AlignError(f"The {side} has no token {token}. Use 0 to {len(doc) - 1}.")
            require_annotations(doc, self.predictor.annotations)
        source, target = map(self.predictor.read, docs)
        row, column = word_of(source).get(i), word_of(target).get(j)
        weights = {}
        if row is not None and column is not None:
            weights = self.predictor.explain(WordPair(source, target, row, column), self.options)
        cells = result.cells
        prob = cells.prob[(cells.source == i) & (cells.target == j)].max(initial=0)
        return Explanation.of(docs[0][i].text, docs[1][j].text, float(prob), weights)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        parsers: dict[int, Parser] = {}

        def annotated(docs: list[Doc]) -> list[Doc]:
            try:
                self.set_annotations(docs, self._predict(docs, parsers))
            except Exception as error:
                if len(docs) > 1:  # the error handler is to see the bad Docs alone
                    return [done for doc in docs for done in annotated([doc])]
                self.get_error_handler()(self.name, self, docs, error)
                return []
            return docs

        for docs in in_batches(stream, batch_size, len):
            yield from annotated(docs)

    def predict(self, docs: Iterable[Doc]) -> list[Record | None]:
        """Return what each Doc is to store. The Docs are not changed."""
        return self._predict(list(docs), {})

    def set_annotations(self, docs: Iterable[Doc], records: Iterable[Record | None]) -> None:
        for doc, record in zip(docs, records, strict=True):
            if record is not None:
                store_record(doc, record)

    def _predict(self, docs: list[Doc], parsers: dict[int, Parser]) -> list[Record | None]:
        records = list(map(stored_record, docs))
        self._warn_of_unpaired([doc for i, doc in enumerate(docs) if records[i] is None])
        paired = {i: record for i, record in enumerate(records) if record is not None}
        if paired:
            nlp = self._host(docs[min(paired)], paired.values())
            parser = parsers.get(id(nlp)) or parsers.setdefault(id(nlp), self.parser(nlp))
            pairs = [self._with_partner(nlp, docs[i], record) for i, record in paired.items()]
            for index, result in zip(paired, self.align_docs(pairs, parser), strict=True):
                records[index] = {**paired[index], **result.record}
        return records

    def _warn_of_unpaired(self, docs: Sequence[Doc]) -> None:
        """Say once that nothing is aligned, where the caller plainly meant it to be."""
        if self._has_warned or not docs:
            return
        # `as_tuples=True` makes a pair's second text a context, which may as well be an id.
        contexts = (doc._context for doc in docs)  # type: ignore[attr-defined]
        has_tuples = any(
            isinstance(context, Doc | Span) or (isinstance(context, str) and " " in context)
            for context in contexts
        )
        if message := _UNPAIRED.get("tuples" if has_tuples else checks.running_command()):
            self._has_warned = True
            warnings.warn(message, stacklevel=2)

    def _with_partner(self, nlp: Language, doc: Doc, record: Record) -> DocPair:
        require_annotations(doc, self.predictor.annotations)
        partner, again = record["partner"], bool(record.get("reparse"))
        if "text" in partner:
            target = as_doc(nlp, partner["text"], "partner", copy=False)
        else:
            target = unpack_doc(partner, nlp.vocab)
        if again:  # the pipeline has just parsed Treebank escapes as they stand
            words = {
                name: column for name, column in pack_doc(doc).items() if name in FROM_TOKENIZER
            }
            doc = unpack_doc(words, nlp.vocab)
        self.check_lengths((doc, target))
        is_new = again, partner.keys() <= {"text", *FROM_TOKENIZER}
        return DocPair((doc, target), tuple(record["offsets"]), is_new)

    def _host(self, doc: Doc, records: Iterable[Record]) -> Language:
        """The pipeline that this Doc is going through, whose pipes must parse the partners."""
        for nlp in self._hosts:
            if nlp.vocab is doc.vocab:
                return nlp
        if not self.predictor.annotations or all("deps" in record["partner"] for record in records):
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
        parse: bool | None = None,
        changed: float = 0.0,
        join_words: bool | None = None,
        any_language: bool = False,
        stop_list: bool | None = None,
    ) -> None:
        """Fit the model on all examples at once.

        get_examples (Callable): Returns examples whose references hold gold links.
        nlp (Language or None): The pipeline that parses them.
        adapt (bool): Go on from the present weights.
        lower_case (bool): Add a lower-cased copy of each cased pair.
        reordered (float): The made-up pairs with reordered phrases, for each real pair.
        similarity_from (str or None): A model whose fits of similarity and paraphrase are taken
            over, since links teach nothing about those.
        parse (bool or None): If false, words are looked up, and a blank pipeline will do.
        changed (float): The made-up pairs with changed values, for each real pair.
        join_words (bool or None): Align a number or a split word as one word, and mend the links
            of swapped values, swapped letters and acronyms.
        any_language (bool): The config's features need no English.
        stop_list (bool or None): Function words are those of the papers' list, not by their tags.
        """
        nlp = nlp or self._hosts[0]
        self.attach(nlp)
        examples = list(get_examples())
        if training.is_dummy(examples):
            return
        checks.check_config(nlp, self.name)
        start = self._loader.to_train(any_language)
        frozen = nlp.config["training"].get("frozen_components", ())
        before, _ = self.neighbours(nlp, frozen)
        if checks.running_command() == "debug data":
            checks.describe_gold(training.gold_alignments(examples))
            return
        if checks.were_reset(nlp, before, frozen):
            training.gold_alignments(examples)
            return
        if not (before or adapt) and parse is None and self._loader.named == "fast":
            warnings.warn(
                f"No pipe comes before `{self.name}`, so it is trained as the model `lite`, which "
                "needs no parse. For `fast`, train with `spacy-align config fast`.",
                stacklevel=2,
            )
            start = replace(load_model("lite"), lexicon=start.lexicon)
        if join_words is not None:
            start = replace(start, join_words=join_words, repairs=join_words, acronyms=join_words)
        if stop_list is not None:
            start = replace(start, stop_list=stop_list)
        if parse is not None:
            start = replace(start, annotations=PARSE if parse else ())
        if not adapt:
            start = replace(start, lexicon=replace(start.lexicon, version=LATEST_TABLES))
        if similarity_from is not None:
            start = replace(start, scorers=load_model(similarity_from).scorers)
        parser = Parser(nlp, before, start.annotations)
        variants = lower_case, reordered, changed
        gold = training.read_gold(examples, nlp.vocab, parser, start.read, *variants)
        self.predictor = start.fitted(gold, "trained", adapt)
        self._was_fitted = True

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Do nothing: fitting needs all examples at once, and happens in `initialize`."""
        if not self._was_fitted:
            checks.warn_of_unused_gold(examples, self.name)
        return kwargs.get("losses") or {}

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Predict on each reference's own tokens, since the predicted Doc has no partner."""
        gold = training.gold_alignments(list(examples))
        if self.scorer is None:
            return {}
        nlp = self._hosts[0]
        parser, predicted = self.parser(nlp), []
        for batch in in_batches(gold, 256, lambda pair: len(pair.source) + len(pair.target)):
            docs = (training.words_only(pair, nlp.vocab) for pair in batch)
            pairs = [DocPair(both, (0, 0), (False, False)) for both in docs]
            # On the gold's Docs, in case a pipe has merged tokens
            for pair, result in zip(batch, self.align_docs(pairs, parser), strict=True):
                predicted.append(Alignment(pair.source, pair.target, result.record))
        return self.scorer(predicted, gold)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._loader.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MonolingualAligner":
        self._loader.from_bytes(data)
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / FILE_NAME).write_bytes(data)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "MonolingualAligner":
        self._loader.from_file(Path(path) / FILE_NAME)
        return self


def find_aligner(nlp: Language) -> MonolingualAligner:
    """Return the first enabled aligner of a pipeline."""
    if not isinstance(nlp, Language):
        raise TypeError(f"The first argument must be a spaCy pipeline, not {quote(nlp)}.")
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, MonolingualAligner):
            pipe.attach(nlp)
            return pipe
    raise AlignError(
        f"This pipeline has no enabled aligner: {nlp.pipe_names}. Add one:"
        " nlp.add_pipe('monolingual_aligner')."
    )
