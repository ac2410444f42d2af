"""One side of a pair, in any of its forms, as a Doc."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..errors import AlignError, NotText, quote
from .results.packed_docs import PackedDoc

Text = str | Sequence[str] | Doc | Span | PackedDoc

_UNBROKEN = re.compile(r"(?<!\S)\S{1000,}")
_PIECE = 100  # characters
# Other tokenizers are for scripts without spaces. That of Japanese takes 48 kB at most.
_PASSAGE = re.compile(r".{1,10000}(?:\Z|[。\n](?=\S))|.{10000}", re.DOTALL)
_TOKEN = 5  # characters of an average token, with its space


class DocPair(NamedTuple):
    """Two texts as the component aligns them."""

    docs: tuple[Doc, Doc]
    offsets: tuple[int, int]  # where each starts in its parent Doc
    is_new: tuple[bool, bool]  # it holds nothing but its words


def _rough_length(text: Any) -> int:
    if isinstance(text, str):
        return len(text) // _TOKEN
    return text.length if isinstance(text, PackedDoc) else len(text)


def rough_tokens(texts: Iterable[Any]) -> int:
    """Estimate the tokens of some texts, before they are checked or tokenised."""
    return sum(_rough_length(text) for text in texts if hasattr(text, "__len__"))


def as_doc(nlp: Language, text: Text, side: str, copy: bool) -> Doc:
    """Turn a text in any form into a Doc. With `copy`, a Doc that is given is left untouched."""
    if isinstance(text, str):
        _check_encodable(text, side)
        if len(text) > nlp.max_length:
            raise AlignError(
                f"The {side} {quote(text)} has {len(text):,} characters, and the limit is"
                f" {nlp.max_length:,}. Split it, or raise nlp.max_length and the aligner's"
                " `max_tokens`."
            )
        return _tokenised(nlp, text)
    return from_tokens(nlp.vocab, text, side, copy)


def _tokenised(nlp: Language, text: str) -> Doc:
    """Tokenise a text.

    spaCy takes minutes for a long stretch of marks with no space, so that is cut first.
    """
    if nlp.lang == "en" or isinstance(nlp.tokenizer, Tokenizer):
        cuts = [i for match in _UNBROKEN.finditer(text) for i in range(*match.span(), _PIECE)[1:]]
    else:
        cuts = [match.start() for match in _PASSAGE.finditer(text)][1:]
    if not cuts:
        return nlp.make_doc(text)
    tokens = [t for a, b in pairwise([0, *cuts, len(text)]) for t in nlp.make_doc(text[a:b])]
    return Doc(nlp.vocab, [token.text for token in tokens], [bool(t.whitespace_) for t in tokens])


def from_tokens(vocab: Vocab, text: Text, side: str, copy: bool) -> Doc:
    """Make a Doc of a list of tokens, or raise an error that names the bad one."""
    if isinstance(text, PackedDoc):
        return text.open(vocab)
    if isinstance(text, Doc):
        return text.copy() if copy else text
    if isinstance(text, Span):
        return text.as_doc() if len(text) else Doc(text.doc.vocab)
    if isinstance(text, bytes | dict | set | Token) or not hasattr(text, "__len__"):
        raise NotText(
            f"The {side} is {quote(text)}, of type {type(text).__name__}. Pass a string, a list "
            "of tokens, a Doc or a Span."
        )
    words = [word.text if isinstance(word, Token) else word for word in text]
    for index, word in enumerate(words):
        if not isinstance(word, str) or not word:
            raise AlignError(
                f"Token {index} of the {side} is {quote(word)}. Each token must be a string that "
                "is not empty: remove it, or put a placeholder there."
            )
    _check_encodable("".join(words), side)
    spaces = [i < len(words) - 1 for i in range(len(words))]
    return Doc(vocab, words=list(map(str, words)), spaces=spaces)


def offset_of(text: Text) -> int:
    """Return the token at which a text starts in the Doc that it was cut from."""
    return text.start if isinstance(text, Span) else getattr(text, "offset", 0)


def _check_encodable(text: str, side: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise AlignError(
            f"The {side} holds {text[error.start]!a}, half of a surrogate pair, which spaCy cannot "
            "store. Decode the text with its true encoding, or with errors='replace'."
        ) from None
