"""Warn of a text that the pipeline's language does not fit."""

import warnings
from collections.abc import Iterable
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ...text.english.detection import is_foreign
from ...text.scripts import is_mostly_unspaced

_ADVICE = "It will be aligned badly as English. Name its language, as in --lang de."
_TEXTS, _CHARACTERS = 200, 20_000  # that are looked at
_LONGEST_MEAN_WORD = 6  # characters; a text with longer ones has not been cut into words


def check_language(nlp: Language, place: str, texts: Iterable[Any], advice: str = _ADVICE) -> None:
    """Look at some strings, lists of tokens or Docs."""
    beginnings = [
        text if isinstance(text, str) else " ".join(map(str, text[:_CHARACTERS]))
        for text in islice(texts, _TEXTS)
    ]
    sample = "\n".join(text[: _CHARACTERS // len(beginnings)] for text in beginnings)
    if nlp.lang == "en" and is_foreign(sample):
        warnings.warn(f"{place}: does not look like English. {advice}", stacklevel=2)
    elif (
        isinstance(nlp.tokenizer, Tokenizer)
        and is_mostly_unspaced(sample)
        and len(sample) > _LONGEST_MEAN_WORD * len(sample.split())
    ):
        warnings.warn(
            f"{place}: has no spaces between its words, which the language {nlp.lang!r} needs. "
            "Name its own, as in --lang zh.",
            stacklevel=2,
        )
