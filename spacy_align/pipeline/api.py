"""`pair`, `align` and `align_pairs`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..alignment import Alignment
from ..errors import AlignError, quote
from ..links import Cells
from ..links.partner import pack_doc
from ..links.record import Record, mirrored, new_record, store_record, with_outcome
from ..models.prediction import Pair
from ..sentence import read_doc
from .batching import collecting_later, in_batches, in_shares
from .component import MonolingualAligner, find_aligner
from .inputs import Text, as_doc, offset_of
from .parcels import Parcel, receive, send
from .parsing import has_escapes, is_annotated, run_pipes
from .processes import in_processes, workers_for

BATCH_SIZE = 128


def pair(nlp: Language, source: Text, target: Text) -> Doc:
    """A Doc of `source` that carries `target` as its partner, for `nlp` or `nlp.pipe`.

    Each side is a string, a list of tokens, a Doc or a Span, and is left untouched.
    """
    docs = as_doc(nlp, source, "source", copy=True), as_doc(nlp, target, "target", copy=False)
    for _, pipe in nlp.components:
        if isinstance(pipe, MonolingualAligner):
            pipe.attach(nlp)
            pipe.check_length(docs[0], "source")
            pipe.check_length(docs[1], "target")
    record = new_record(docs[0], pack_doc(docs[1]), (offset_of(source), offset_of(target)))
    if not is_annotated(docs[0]) and has_escapes(docs[0]):
        record = {**record, "reparse": True}
    store_record(docs[0], record)
    return docs[0]


def align(nlp: Language, source: Text, target: Text) -> Alignment:
    """Align two texts, each a string, a list of tokens, a Doc or a Span.

    A Doc is parsed in place if it needs to be, and gets the extensions from its own side.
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

    `n_process=-1` uses every core. A batch has 256 pairs unless `batch_size` says otherwise.
    """
    if batch_size is None:
        batch_size = 2 * BATCH_SIZE
    if batch_size < 1 or (n_process < 1 and n_process != -1):
        raise AlignError(
            f"batch_size is {batch_size} and n_process is {n_process}. Both must be at least 1; "
            "n_process may also be -1, for every core."
        )
    aligner = BatchAligner(nlp, copy=True)
    batches = in_shares(_checked(pairs), batch_size, rough_tokens, workers_for(n_process))
    if n_process == 1:
        return (result for batch in batches for result in aligner(batch))
    sent = ([(send(source), send(target)) for source, target in batch] for batch in batches)
    return (
        Alignment(partial(source.open, nlp.vocab), partial(target.open, nlp.vocab), record, cells)
        for batch in in_processes(aligner.parcels, sent, n_process)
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
        yield source, target


def rough_tokens(texts: tuple[Any, Any]) -> int:
    sized = (text.packed["words"] if isinstance(text, Parcel) else text for text in texts)
    return sum(
        len(t) // 5 if isinstance(t, str) else len(t) for t in sized if hasattr(t, "__len__")
    )


class BatchAligner:
    """Runs a pipeline on the batches of one stream, without parsing what is already parsed."""

    def __init__(self, nlp: Language, copy: bool) -> None:
        self.nlp, self.copy = nlp, copy
        self.aligner = find_aligner(nlp)
        self.parser = self.aligner.parser(nlp)

    def __call__(
        self, batch: Sequence[tuple[Text, Text]], offsets: Sequence[int] | None = None
    ) -> list[Alignment]:
        texts = [text for both in batch for text in both]
        docs = []
        with collecting_later():
            for at, text in enumerate(texts):
                side = ("source", "target")[at % 2]
                docs.append(as_doc(self.nlp, text, side, self.copy))
                self.aligner.check_length(docs[-1], side)
        is_new = [not isinstance(text, Doc | Span) for text in texts]
        return self.docs(docs, is_new, offsets or list(map(offset_of, texts)))

    def parcels(
        self, batch: Sequence[tuple[Any, Any]]
    ) -> list[tuple[Parcel, Parcel, Record, Cells]]:
        """The same in a worker process."""
        offsets = [
            sent.offset if isinstance(sent, Parcel) else 0 for both in batch for sent in both
        ]
        results = self(
            [(receive(a, self.nlp.vocab), receive(b, self.nlp.vocab)) for a, b in batch], offsets
        )
        return [
            (Parcel.of(r.source), Parcel.of(r.target, r.record["partner"]), r.record, r.cells)
            for r in results
        ]

    def docs(
        self, docs: Sequence[Doc], is_new: Sequence[bool], offsets: Sequence[int]
    ) -> list[Alignment]:
        """Sources and targets alternate. A Doc that `is_new` holds nothing but its words."""
        docs = self.parser(docs, is_new)
        results = self._stored(docs, offsets)
        sources = [doc for doc, new in zip(docs[::2], is_new[::2], strict=True) if new]
        run_pipes(self.aligner.neighbours(self.nlp)[1], sources)
        return results

    @collecting_later()
    def _stored(self, docs: Sequence[Doc], offsets: Sequence[int]) -> list[Alignment]:
        pairs = list(zip(docs[::2], docs[1::2], strict=True))
        results = []
        for at, ((source, target), outcome) in enumerate(
            zip(pairs, self.aligner.outcomes(self.nlp, pairs), strict=True)
        ):
            packed = pack_doc(source)
            record = new_record(packed, pack_doc(target), (offsets[2 * at], offsets[2 * at + 1]))
            record = with_outcome(record, outcome, source, target)
            store_record(target, mirrored(record, packed))
            store_record(source, record)
            results.append(Alignment(source, target, record, outcome.cells))
        return results


def read_sentences(nlp: Language, pairs: Iterable[tuple[Text, Text]]) -> list[Pair]:
    """The pairs as a model takes them."""
    parser = find_aligner(nlp).parser(nlp)
    docs = (as_doc(nlp, text, "text", copy=True) for texts in pairs for text in texts)
    sentences = [
        read_doc(doc) for batch in in_batches(docs, 2 * BATCH_SIZE, len) for doc in parser(batch)
    ]
    return list(zip(sentences[::2], sentences[1::2], strict=True))
