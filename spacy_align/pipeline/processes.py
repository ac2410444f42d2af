"""Align batches in worker processes.

`nlp.pipe(n_process=...)` would parse a parsed Doc again, and spends a good part of its time
serialising each Doc on its own.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.tokens.underscore import Underscore
from spacy.vocab import Vocab

from ..alignment import Alignment
from ..links.partner import pack_doc, unpack_doc
from ..links.record import KEY
from .inputs import Text, offset_of

Batch = Sequence[tuple[Text, Text]]
AlignBatch = Callable[[Batch], list[Alignment]]

_worker: tuple[AlignBatch, Vocab]


class _Parcel(NamedTuple):
    """A Doc without its vocabulary, which pickle would send along."""

    packed: dict[str, Any]
    user_data: dict
    cats: dict[str, float]
    spans: bytes | None
    tensor: Any

    @classmethod
    def of(cls, doc: Doc) -> "_Parcel":
        packed = pack_doc(doc)
        packed["strings"] = [
            text
            for group in doc.spans.values()
            for span in group
            for text in (span.label_, span.kb_id_, span.id_)
        ]
        return cls(
            packed, doc.user_data, doc.cats, doc.spans.to_bytes() if doc.spans else None, doc.tensor
        )

    def open(self, vocab: Vocab) -> Doc:
        doc = unpack_doc(self.packed, vocab)
        doc.user_data, doc.cats, doc.tensor = self.user_data, self.cats, self.tensor
        if self.spans is not None:
            for text in self.packed["strings"]:
                vocab.strings.add(text)
            doc.spans.from_bytes(self.spans)
        return doc


def _send(text: Text) -> Any:
    if isinstance(text, Span):
        text = text.as_doc() if len(text) else Doc(text.doc.vocab)
    if isinstance(text, list | tuple):
        return [getattr(token, "text", token) for token in text]
    return _Parcel.of(text) if isinstance(text, Doc) else text


def _start(align: AlignBatch, vocab: Vocab, extensions: Any) -> None:
    global _worker
    _worker = align, vocab
    Underscore.load_state(extensions)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # One thread each: the workers already fill the cores.
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    while not wait([parent.sentinel], timeout=1) and os.getppid() != 1:
        pass
    os._exit(1)


def _work(batch: list[list[Any]]) -> list[tuple[_Parcel, _Parcel]]:
    align, vocab = _worker
    opened = [[t.open(vocab) if isinstance(t, _Parcel) else t for t in texts] for texts in batch]
    results = align([(source, target) for source, target in opened])
    return [(_Parcel.of(result.source), _Parcel.of(result.target)) for result in results]


def _receive(future: Future, offsets: list[list[int]], vocab: Vocab) -> Iterator[Alignment]:
    for parcels, both in zip(future.result(), offsets, strict=True):
        for parcel, own in zip(parcels, (both, both[::-1]), strict=True):
            parcel.user_data[KEY] = {**parcel.user_data[KEY], "offsets": own}
        source, target = (parcel.open(vocab) for parcel in parcels)
        yield Alignment(source, target, parcels[0].user_data[KEY])


def in_processes(
    align: AlignBatch, vocab: Vocab, batches: Iterable[Batch], count: int
) -> Iterator[Alignment]:
    """Results come in order, and only two batches for each worker are under way at a time."""
    count = count if count > 0 else os.cpu_count() or 1
    pool = ProcessPoolExecutor(
        count, initializer=_start, initargs=(align, vocab, Underscore.get_state())
    )
    waiting: deque[tuple[Future, list[list[int]]]] = deque()
    stream = iter(batches)
    try:
        while True:
            try:
                batch = next(stream, None)
            except Exception:  # the pairs before a bad one still get their results
                while waiting:
                    yield from _receive(*waiting.popleft(), vocab)
                raise
            if batch is None:
                break
            future = pool.submit(_work, [[_send(text) for text in texts] for texts in batch])
            waiting.append((future, [[offset_of(text) for text in texts] for texts in batch]))
            if len(waiting) >= 2 * count:
                yield from _receive(*waiting.popleft(), vocab)
        while waiting:
            yield from _receive(*waiting.popleft(), vocab)
    finally:
        pool.shutdown(cancel_futures=True)
