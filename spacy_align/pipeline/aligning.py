"""`pair`, `align` and `align_pairs`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..aligners import Cells
from ..aligners.prediction import Pair
from ..errors import AlignError, NotText, quote
from ..text.reading import PARSE
from .as_doc import DocPair, Text, as_doc, offset_of, rough_tokens
from .batching import in_batches, in_shares, pause_gc
from .component import MonolingualAligner, find_aligner
from .parsing import has_escapes, run_pipes
from .processes import in_processes, workers_for
from .results.alignment import Alignment
from .results.packed_docs import PackedDoc, pack_doc, packed
from .results.record import Record, mirrored, new_record, store_record

BATCH_SIZE = 256


def pair(nlp: Language, source: Text, target: Text) -> Doc:
    """Make a Doc of `source` that carries `target` as its partner, for `nlp` or `nlp.pipe`.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    source (str, list of str, Doc or Span): The first text. It is left untouched.
    target (str, list of str, Doc or Span): The second text, likewise.
    RETURNS (Doc): The source, not yet aligned.
    """
    docs = as_doc(nlp, source, "source", copy=True), as_doc(nlp, target, "target", copy=False)
    for _, pipe in nlp.components:
        if isinstance(pipe, MonolingualAligner):
            pipe.attach(nlp)
            pipe.check_lengths(docs)
    record = new_record(docs[0], pack_doc(docs[1]), (offset_of(source), offset_of(target)))
    if not all(map(docs[0].has_annotation, PARSE)) and has_escapes(docs[0]):
        record = {**record, "reparse": True}
    store_record(docs[0], record)
    return docs[0]


def align(nlp: Language, source: Text, target: Text) -> Alignment:
    """Align two texts. A Doc is parsed in place if need be, and gets the extensions.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    source (str, list of str, Doc or Span): The first text.
    target (str, list of str, Doc or Span): The second text.
    RETURNS (Alignment): The links, and all that follows from them.
    """
    return BatchAligner(nlp, copy=False)([(source, target)])[0]


def align_pairs(
    nlp: Language,
    pairs: Iterable[Sequence[Text]],
    *,
    batch_size: int | None = None,
    n_process: int = 1,
) -> Iterator[Alignment]:
    """Align many pairs, lazily and in order. The inputs are left untouched.

    nlp (Language): A pipeline with the component `monolingual_aligner`.
    pairs (Iterable): Each item is a source and a target, as `align` takes them.
    batch_size (int or None): The pairs in a batch. None is 256.
    n_process (int): The worker processes. -1 uses every core.
    YIELDS (Alignment): One result for each pair.
    """
    if batch_size is None:
        batch_size = BATCH_SIZE
    if batch_size < 1 or (n_process < 1 and n_process != -1):
        raise AlignError(
            f"batch_size is {batch_size} and n_process is {n_process}. Both must be at least 1; "
            "n_process may also be -1, for every core."
        )
    aligner = BatchAligner(nlp, copy=True)
    batches = in_shares(_checked(pairs), batch_size, rough_tokens, workers_for(n_process))
    if n_process == 1:
        return (result for batch in batches for result in aligner(batch))
    sent = ([(packed(source), packed(target)) for source, target in batch] for batch in batches)
    return (
        Alignment(partial(source.open, nlp.vocab), partial(target.open, nlp.vocab), record, cells)
        for batch in in_processes(aligner.in_worker, sent, n_process)
        for source, target, record, cells in batch
    )


def _checked(pairs: Iterable[Sequence[Text]]) -> Iterator[tuple[Text, Text]]:
    for number, item in enumerate(pairs):
        if isinstance(item, str | Doc | Span) or not hasattr(item, "__len__") or len(item) != 2:
            raise AlignError(
                f"Item {number} of the pairs is {quote(item)}. Each item must be a (source, "
                "target) tuple; use `align` for a single pair."
            )
        source, target = item
        for side, text in (("source", source), ("target", target)):
            if not hasattr(text, "__len__"):  # such as the NaN that pandas makes of an empty cell
                raise NotText(
                    f"Item {number} of the pairs has {quote(text)} as its {side}. Pass a string, "
                    "a list of tokens, a Doc or a Span; in pandas, use dropna or fillna('')."
                )
        yield source, target


class BatchAligner:
    """Does for the batches of one stream what `nlp.pipe` does, but parses nothing twice."""

    def __init__(self, nlp: Language, copy: bool) -> None:
        self.nlp, self.copy = nlp, copy
        self.aligner = find_aligner(nlp)
        self.parser = self.aligner.parser(nlp)

    def __call__(self, batch: Sequence[tuple[Text, Text]]) -> list[Alignment]:
        with pause_gc():
            pairs = [self.tokenised(*texts) for texts in batch]
        return self.aligned(pairs)

    def tokenised(self, source: Text, target: Text) -> DocPair:
        nlp, copy, given = self.nlp, self.copy, (Doc, Span, PackedDoc)
        docs = as_doc(nlp, source, "source", copy), as_doc(nlp, target, "target", copy)
        self.aligner.check_lengths(docs)
        is_new = not isinstance(source, given), not isinstance(target, given)
        return DocPair(docs, (offset_of(source), offset_of(target)), is_new)

    def aligned(self, pairs: Sequence[DocPair]) -> list[Alignment]:
        results = self.aligner.align_docs(pairs, self.parser)
        with pause_gc():
            for result in results:
                store_record(result.target, mirrored(result.record, pack_doc(result.source)))
                store_record(result.source, result.record)
        if after := self.aligner.neighbours(self.nlp)[1]:
            sources = run_pipes(after, [result.source for result in results])
            for index, (doc, result) in enumerate(zip(sources, results, strict=True)):
                if doc is not result.source:  # a pipe has made a new Doc
                    if doc.text != result.source.text:
                        raise AlignError(
                            "A pipe after the aligner changed the text, so the links no longer "
                            "fit it. Put that pipe before the aligner."
                        )
                    store_record(doc, result.record)
                    results[index] = Alignment(doc, result.target, result.record)
        return results

    def in_worker(
        self, batch: Sequence[tuple[Text, Text]]
    ) -> list[tuple[PackedDoc, PackedDoc, Record, Cells]]:
        return [(packed(r.source), packed(r.target), r.record, r.cells) for r in self(batch)]


def read_sentences(nlp: Language, pairs: Iterable[tuple[Text, Text]]) -> list[Pair]:
    """Return the pairs as the pipeline's model takes them."""
    aligner = find_aligner(nlp)
    parser, read = aligner.parser(nlp), aligner.predictor.read
    docs = (as_doc(nlp, text, "text", copy=True) for texts in pairs for text in texts)
    sentences = [read(doc) for batch in in_batches(docs, BATCH_SIZE, len) for doc in parser(batch)]
    return list(map(Pair, sentences[::2], sentences[1::2]))
