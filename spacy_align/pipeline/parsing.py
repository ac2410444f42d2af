"""Annotate Docs with the pipes that come before the aligner."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..errors import AlignError, quote
from ..text.spelling import TREEBANK_ESCAPES
from .batching import in_batches
from .results.packed_docs import apply_annotations, pack_doc

# What each annotation is called, and what makes it in spaCy's English pipelines
_MAKERS = {
    "DEP": ("dependency parse", "`parser`"),
    "ENT_IOB": ("named entities", "the entity recogniser `ner`"),
    "POS": ("parts of speech", "`tagger` and `attribute_ruler`"),
    "LEMMA": ("lemmas", "`lemmatizer`"),
}
_ESCAPES = frozenset(map(StringStore().add, TREEBANK_ESCAPES))
_ASSIGNED_AS = {"DEP": "token.dep", "TAG": "token.tag", "LEMMA": "token.lemma"}

_WORDS: list[int | str] = ["ORTH", "SPACY", "NORM"]  # all that a tokenizer sets
_AT_ONCE = 30_000  # tokens; spaCy takes about 20 kB for each

Pipes = Sequence[tuple[str, Callable[[Doc], Doc]]]


def require_annotations(doc: Doc, annotations: Sequence[str]) -> None:
    """Refuse a Doc that lacks some annotations.

    spaCy does not enforce `requires`, and without these the aligner would be silently worse.
    """
    missing = [_MAKERS[name] for name in annotations if not doc.has_annotation(name)]
    if missing and not doc.text.isspace():
        names, makers = zip(*missing, strict=True)
        raise AlignError(
            f"The text {quote(doc.text)} reached the aligner with no {', no '.join(names)}. The "
            f"pipeline needs {', '.join(makers)} before the aligner, and not disabled. Start from "
            "spacy.load('en_core_web_sm'), which `python -m spacy download en_core_web_sm` "
            'installs. Or use config={"model": "lite"}, which needs no parse.'
        )


def has_escapes(doc: Doc) -> bool:
    """Tell whether a Doc has Treebank escapes such as -LRB-."""
    return not _ESCAPES.isdisjoint(doc.to_array("ORTH").tolist())


def run_pipes(pipes: Pipes, docs: Sequence[Doc]) -> list[Doc]:
    """Run some pipes on Docs, in order."""
    stream: Iterable[Doc] = docs
    for _, pipe in pipes:
        batched: Any = getattr(pipe, "pipe", None)
        stream = map(pipe, stream) if batched is None else batched(stream, batch_size=256)
    done = list(stream)
    if len(done) != len(docs):
        raise AlignError("A pipe dropped a text of a pair. Let its error handler raise.")
    return done


def _pieces(doc: Doc) -> list[Doc]:
    """Cut a very long Doc into parts, which end with a paragraph or a sentence where they can."""
    cuts = [0]
    while (end := cuts[-1] + _AT_ONCE) < len(doc):
        tail = doc[end - _AT_ONCE // 3 : end]
        cuts.append(max(tail, key=lambda t: (t.text.count("\n") > 1, t.text == ".", t.i)).i + 1)
    return [doc[a:b].as_doc() for a, b in pairwise([*cuts, len(doc)])] if cuts[1:] else [doc]


def _whole(pieces: Iterable[Doc]) -> Doc:
    return Doc.from_docs(list(pieces), ensure_whitespace=False, exclude=["tensor", "user_data"])  # type: ignore[call-arg]


class Parser:
    """Annotates the Docs of one stream, batch by batch.

    A text that recurs from batch to batch, such as one reference with many candidates, is
    parsed once.
    """

    def __init__(self, nlp: Language, pipes: Pipes, annotations: Sequence[str]) -> None:
        """Parse with some `pipes`, for a model that needs these `annotations`."""
        self.nlp, self.pipes, self.annotations = nlp, pipes, annotations
        self._recent: dict[bytes, Doc] = {}

    def __call__(self, docs: Sequence[Doc], shared: Sequence[bool] | None = None) -> list[Doc]:
        """Annotate in place, except that a Doc marked as `shared` may be replaced by its twin.

        Mark only Docs that hold nothing but their words.
        """
        done, is_shared = list(docs), shared or [False] * len(docs)
        todo = [
            i
            for i, doc in enumerate(docs)
            if not all(map(doc.has_annotation, self.annotations))
            or (self.pipes and is_shared[i] and len(doc))
        ]
        keys = {i: docs[i].to_array(_WORDS).tobytes() for i in todo if is_shared[i]}
        firsts: dict[bytes, int] = {}
        by_pipes: dict[tuple[str, ...], list[int]] = {}
        for index in todo:
            key = keys.get(index)
            if key is None or (key not in self._recent and firsts.setdefault(key, index) == index):
                by_pipes.setdefault(self._already_run(docs[index]), []).append(index)
        for skipped, group in by_pipes.items():
            pipes = [(name, pipe) for name, pipe in self.pipes if name not in skipped]
            parsed = self._annotate(pipes, [docs[i] for i in group])
            for index, doc in zip(group, parsed, strict=True):
                require_annotations(doc, self.annotations)
                done[index] = doc
        recent = {}
        for index, key in keys.items():
            if firsts.get(key) != index:
                if key not in recent:
                    recent[key] = done[firsts[key]].copy() if key in firsts else self._recent[key]
                done[index] = recent[key].copy()
        self._recent = recent
        return done

    def _already_run(self, doc: Doc) -> tuple[str, ...]:
        """Return the pipes that would overwrite annotations that the Doc came with."""
        present = {name for label, name in _ASSIGNED_AS.items() if doc.has_annotation(label)}
        meta = self.nlp.get_pipe_meta
        return tuple(name for name, _ in self.pipes if present.intersection(meta(name).assigns))

    def _annotate(self, pipes: Pipes, docs: list[Doc]) -> list[Doc]:
        stand_ins = [self._stand_in(doc) for doc in docs]
        given = [docs[i] if other is None else other for i, other in enumerate(stand_ins)]
        pieces = list(map(_pieces, given))
        batches = in_batches(chain.from_iterable(pieces), len(docs), len)
        parsed = chain.from_iterable(run_pipes(pipes, batch) for batch in batches)
        done = [next(parsed) if len(p) == 1 else _whole(islice(parsed, len(p))) for p in pieces]
        for index, (doc, other) in enumerate(zip(docs, stand_ins, strict=True)):
            if other is not None:
                if len(done[index]) == len(doc):
                    apply_annotations(pack_doc(done[index]), doc)
                    done[index] = doc
                else:  # a pipe merges tokens, which cannot be carried over
                    done[index] = run_pipes(pipes, [doc])[0]
        return done

    def _stand_in(self, doc: Doc) -> Doc | None:
        """A Doc to parse in this one's place, if it is long, escaped, or of another vocabulary.

        spaCy takes `-LRB-` for a proper noun. The user's Doc keeps its words.
        """
        if doc.vocab is self.nlp.vocab and len(doc) <= _AT_ONCE and not has_escapes(doc):
            return None
        packed = pack_doc(doc)
        words = [TREEBANK_ESCAPES.get(word, word) for word in packed["words"]]
        stand_in = Doc(self.nlp.vocab, words=words, spaces=list(map(bool, packed["spaces"])))
        apply_annotations(packed, stand_in)
        return stand_in
