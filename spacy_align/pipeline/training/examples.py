"""Gold links from spaCy's examples, in the form that a model trains on."""

from collections.abc import Callable, Sequence
from itertools import cycle

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ...aligners import SURE, Cells, Gold
from ...aligners.tokens import to_words
from ...errors import AlignError, quote
from ...text import Sentence
from ..results.alignment import Alignment
from ..results.record import cells_of
from .made_up import changed_pairs, reordered_pairs

LONGEST = 500  # words
_BATCH = 256  # pairs
_MAKE_GOLD = (
    "Make the file with `spacy-align convert`; a DocBin of your own needs store_user_data=True."
)


def is_dummy(examples: Sequence[Example]) -> bool:
    """Tell whether this is the example that `nlp.initialize()` makes up when it is given none."""
    docs = [example.reference for example in examples[:2]]
    return [doc.text.split() for doc in docs] == [["x", "y", "z"]] and docs[0]._.alignment is None


def gold_alignments(examples: Sequence[Example]) -> list[Alignment]:
    """Return the gold of every example, or none if no example has any."""
    alignments = [example.reference._.alignment for example in examples]
    gold = [alignment for alignment in alignments if alignment is not None]
    if gold and len(gold) < len(alignments):
        index = alignments.index(None)
        raise AlignError(
            f"Example {index + 1}, {quote(examples[index].reference.text)}, has no gold links, "
            f"though {len(gold)} of {len(alignments)} have. {_MAKE_GOLD} Leave gold_preproc and "
            "max_length off."
        )
    return gold


def words_only(gold: Alignment, vocab: Vocab, lower: bool = False) -> tuple[Doc, Doc]:
    """The gold's own tokens, for the pipeline that is being trained or scored to annotate."""

    def copy(doc: Doc) -> Doc:
        words = [_lower(token.text) if lower else token.text for token in doc]
        return Doc(vocab, words, [bool(token.whitespace_) for token in doc])

    return copy(gold.source), copy(gold.target)


def _lower(word: str) -> str:
    """Lower a word's case if that keeps its length, since links are stored by character offset."""
    return word.lower() if len(word.lower()) == len(word) else word


def read_gold(
    examples: Sequence[Example],
    vocab: Vocab,
    parse: Callable[[list[Doc]], list[Doc]],
    read: Callable[[Doc], Sentence],
    lower_case: bool,
    reordered: float,
    changed: float,
) -> list[Gold]:
    """Turn spaCy's examples into training pairs, with their lower-cased and made-up variants."""
    alignments = gold_alignments(examples)
    marked = [pair for pair in alignments if pair.convention and pair.similarity is None]
    cased = [pair for pair in marked if not (pair.source.text + pair.target.text).islower()]
    versions = [(pair, False) for pair in alignments]
    versions += [(pair, True) for pair in cased if lower_case]
    gold: list[Gold] = []
    parsed: list[Doc] = []
    for start in range(0, len(versions), _BATCH):
        batch = versions[start : start + _BATCH]
        docs = parse([doc for pair, lower in batch for doc in words_only(pair, vocab, lower)])
        for (alignment, lower), *both in zip(batch, docs[::2], docs[1::2], strict=True):
            source, target = map(read, both)
            if max(len(source), len(target)) > LONGEST:
                raise AlignError(
                    f"Example {len(gold) + 1}, {quote(both[0].text)}, has a side of over {LONGEST}"
                    " words. Aligners train on sentence pairs: split it."
                )
            links = to_words(cells_of(alignment.record, *both), source, target)
            convention = alignment.convention or alignment.record["result"]["style"]
            rating = alignment.similarity if alignment.convention else None
            gold.append(Gold(source, target, links, convention, not alignment.convention, rating))
            # Where the pipeline has no parser, a teacher's Docs still come with their parse.
            trees = both if both[0].has_annotation("DEP") else (alignment.source, alignment.target)
            if (reordered or changed) and not lower:
                for doc in trees:
                    doc.tensor = doc.tensor[:0].copy()  # most of a parsed Doc's memory
                    parsed.append(doc)
    if not any((pair.links.kind == SURE).any() for pair in gold):
        raise AlignError(
            f"None of the {len(examples)} training examples has gold links. {_MAKE_GOLD} To train "
            "only other pipes, list the aligner in training.frozen_components."
        )
    count = sum(pair.rating is None for pair in gold[: len(alignments)])
    made = reordered_pairs(parsed, round(reordered * count))
    made += changed_pairs(parsed, round(changed * count))
    sides = list(map(read, parse([Doc(vocab, words) for pair in made for words in pair[:2]])))
    # Every convention agrees on the made-up pairs, so they teach each in turn.
    conventions = cycle(sorted({pair.convention for pair in gold} - {"dense"}) or ["dense"])
    for source, target, (_, _, sure) in zip(sides[::2], sides[1::2], made, strict=True):
        cells = to_words(Cells.certain(sure, (), "gold"), source, target)
        gold.append(Gold(source, target, cells, next(conventions)))
    return gold
