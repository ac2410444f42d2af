"""Gold links from spaCy's examples, in the form that a model trains on."""

from collections.abc import Sequence
from itertools import cycle

from spacy.tokens import Doc
from spacy.training import Example

from ..aligners import Gold
from ..aligners.tokens import to_words
from ..alignment import Alignment
from ..errors import AlignError, quote
from ..links import SURE, Cells
from ..links.cells import Link
from ..links.record import Outcome, cells_of, with_outcome
from ..sentence import read_doc
from .batching import in_batches
from .extensions import get_alignment
from .parsing import Parser
from .reordering import reordered_pairs

_LONGEST = 500
_MAKE_GOLD = (
    "Make the file with `spacy-align convert`; a DocBin of your own needs store_user_data=True."
)


def is_dummy(examples: Sequence[Example]) -> bool:
    """The one example that `nlp.initialize()` makes up when it is given none."""
    return (
        len(examples) == 1
        and examples[0].reference.text.split() == ["x", "y", "z"]
        and get_alignment(examples[0].reference) is None
    )


def gold_alignments(examples: Sequence[Example]) -> list[Alignment]:
    """The gold of every example, or none if no example has any."""
    found = [get_alignment(example.reference) for example in examples]
    gold = [alignment for alignment in found if alignment is not None]
    if gold and len(gold) < len(found):
        at = found.index(None)
        raise AlignError(
            f"Example {at + 1}, {quote(examples[at].reference.text)}, has no gold links, though "
            f"{len(gold)} of {len(found)} have. {_MAKE_GOLD} Leave gold_preproc and max_length off."
        )
    return gold


def reparse(
    gold: Sequence[Alignment], parser: Parser, lower: bool = False
) -> list[tuple[Doc, Doc]]:
    """The gold's own tokens, annotated by the pipeline that is being trained or scored."""
    blank = (
        Doc(
            parser.nlp.vocab,
            [_lower(t.text) if lower else t.text for t in doc],
            [bool(t.whitespace_) for t in doc],
        )
        for alignment in gold
        for doc in (alignment.source, alignment.target)
    )
    docs = [doc for batch in in_batches(blank, 512, len) for doc in parser(batch)]
    for doc in docs:
        doc.tensor = doc.tensor[:0].copy()  # most of a parsed Doc's memory
    return list(zip(docs[::2], docs[1::2], strict=True))


def _lower(word: str) -> str:
    """Of the same length, since links are stored by character offset."""
    return word.lower() if len(word.lower()) == len(word) else word


def read_gold(
    examples: Sequence[Example], parser: Parser, lower_case: bool, reordered: float
) -> list[Gold]:
    alignments = gold_alignments(examples)
    cased = [
        one
        for one in alignments
        if lower_case and one.convention and not (one.source.text + one.target.text).islower()
    ]
    gold: list[Gold] = []
    parsed: list[Doc] = []
    for some, lower in ((alignments, False), (cased, True)):
        for alignment, docs in zip(some, reparse(some, parser, lower), strict=True):
            source, target = map(read_doc, docs)
            parsed += docs if reordered and not lower else ()
            if max(len(source), len(target)) > _LONGEST:
                raise AlignError(
                    f"Example {len(gold) + 1}, {quote(docs[0].text)}, has a side of over {_LONGEST}"
                    " words. Aligners train on sentence pairs: split it."
                )
            links = to_words(cells_of(alignment.record, *docs), source, target)
            gold.append(Gold(source, target, links, *_convention(alignment)))
    if not any((pair.links.kind == SURE).any() for pair in gold):
        raise AlignError(
            f"None of the {len(examples)} training examples has gold links. {_MAKE_GOLD} To train "
            "only other pipes, list the aligner in training.frozen_components."
        )
    made = reordered_pairs(parsed, round(reordered * len(alignments)))
    return gold + _made_up(
        made, parser, sorted({pair.convention for pair in gold} - {"dense"}) or ["dense"]
    )


def _convention(alignment: Alignment) -> tuple[str, bool]:
    """The convention of the links, and whether a model made them."""
    if alignment.convention:
        return alignment.convention, False
    return "sparing" if "style:sparing" in alignment.signature.split("|") else "balanced", True


def _made_up(
    pairs: Sequence[tuple[list[str], list[str], list[Link]]], parser: Parser, conventions: list[str]
) -> list[Gold]:
    """Every convention agrees on these, so they teach each in turn."""
    sides = list(
        map(
            read_doc, parser([Doc(parser.nlp.vocab, words) for pair in pairs for words in pair[:2]])
        )
    )
    return [
        Gold(source, target, to_words(Cells.certain(links, (), "gold"), source, target), convention)
        for source, target, (_, _, links), convention in zip(
            sides[::2], sides[1::2], pairs, cycle(conventions)
        )
    ]


def on_gold_tokens(
    gold: Sequence[Alignment], pairs: Sequence[tuple[Doc, Doc]], outcomes: Sequence[Outcome]
) -> list[Alignment]:
    """The predictions as results on the gold's Docs, in case a pipe has merged tokens."""
    return [
        Alignment(
            alignment.source, alignment.target, with_outcome(alignment.record, outcome, *pair)
        )
        for alignment, pair, outcome in zip(gold, pairs, outcomes, strict=True)
    ]
