"""A result in which no token is half a character, as spaCy makes of flags and joined emoji."""

from spacy.tokens import Doc

from ..results.alignment import Alignment
from ..revisions.units import cut_characters


def with_whole_characters(result: Alignment) -> Alignment:
    source, target = map(_merged, (result.source, result.target))
    is_same = source is result.source and target is result.target
    return result if is_same else Alignment(source, target, result.record)


def _merged(doc: Doc) -> Doc:
    if runs := set(cut_characters(doc).values()):
        doc = doc.copy()
        with doc.retokenize() as retokenizer:
            for start, end in runs:
                retokenizer.merge(doc[start:end])
    return doc
