"""Entities as one tag for each token: IOB, BILUO and its other spelling, IOBES."""

import re
from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import biluo_tags_to_spans, biluo_to_iob, iob_to_biluo
from spacy.training.iob_utils import doc_to_biluo_tags

from .item import tokenise

TAG = re.compile(r"O|[BILUES]-\S.*")
_TO_BILUO, _TO_IOBES = {"E": "L", "S": "U"}, {"L": "E", "U": "S"}


def scheme_of(tags: Iterable[str]) -> str:
    starts = {tag[0] for tag in tags}
    return "iobes" if starts & set("ES") else "biluo" if starts & set("LU") else "iob2"


def tagged_doc(nlp: Language, words: Sequence[str], tags: Sequence[str], place: str) -> Doc:
    """An I- that follows no entity starts one, as in IOB1."""
    doc = tokenise(nlp, words, place)
    iob = biluo_to_iob([_TO_BILUO.get(tag[0], tag[0]) + tag[1:] for tag in tags])
    doc.set_ents(biluo_tags_to_spans(doc, iob_to_biluo(iob)), default="outside")
    return doc


def words_and_tags(doc: Doc, scheme: str) -> tuple[list[str], list[str]]:
    """Whitespace is no token in these formats, and they have no tag for "unknown"."""
    tags = doc_to_biluo_tags(doc, missing="O")
    if scheme == "iob2":
        tags = biluo_to_iob(tags)
    elif scheme == "iobes":
        tags = [_TO_IOBES.get(tag[0], tag[0]) + tag[1:] for tag in tags]
    words = [token for token in doc if not token.is_space]
    return [token.text for token in words], [tags[token.i] for token in words]
