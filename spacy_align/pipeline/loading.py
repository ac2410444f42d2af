"""A pipeline with an aligner, from the names that a user gives."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_align_plugin import FACTORY

from ..errors import AlignError, quote
from ..text.english.glossary import Glossary
from .component import MonolingualAligner
from .model import load_model

DEFAULT_PIPELINE = "en_core_web_sm"


def load_pipeline(
    pipeline: str | None = None, model: str | None = None, lang: str | None = None, **settings: Any
) -> Language:
    """Load a pipeline, and give it an aligner.

    Settings that are None keep their defaults, or the values that a saved pipeline holds. A saved
    pipeline that is named as the model also does the parsing, unless another is named. A model that
    needs no parse gets a blank pipeline, and any language but English `multilingual`.
    """
    if pipeline is None and model is not None and (Path(model) / "config.cfg").is_file():
        pipeline, model = model, None
    needs = load_model(model) if model is not None and pipeline is None else None
    if pipeline is None and (lang not in (None, "en") or (needs and not needs.annotations)):
        nlp = _blank(lang or needs.languages[0])  # type: ignore[union-attr]
    else:
        nlp = _load(pipeline or DEFAULT_PIPELINE)
        if lang not in (None, nlp.lang):
            raise AlignError(
                f"The pipeline {pipeline} is for the language {nlp.lang!r}, and not for {lang!r}. "
                "Name one of the two."
            )
    has_aligner = any(isinstance(pipe, MonolingualAligner) for _, pipe in nlp.pipeline)
    if model is None and nlp.lang != "en" and not has_aligner:
        model = "multilingual"
    return set_aligner(nlp, model, **settings)


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:  # an unknown code, or a tokenizer that needs another package
        raise AlignError(
            f"spaCy cannot tokenise the language {quote(lang)}: {error} Use a code such as de or "
            "zh, or xx for any language with spaces between its words."
        ) from None


def _load(pipeline: str) -> Language:
    try:
        return spacy.load(pipeline)
    except OSError as error:
        raise AlignError(
            f"The spaCy pipeline {pipeline!r} cannot be loaded: {error} Install one with "
            f"`python -m spacy download {DEFAULT_PIPELINE}`, or name a pipeline's folder. Or use "
            "--model lite, which needs no download."
        ) from None


def set_aligner(nlp: Language, model: str | None = None, **settings: Any) -> Language:
    """Add an aligner, or replace the pipeline's own with one of other settings."""
    config = {name: v for name, v in {"model": model, **settings}.items() if v is not None}
    aligners = [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, MonolingualAligner)]
    if not aligners:
        nlp.add_pipe(FACTORY, config=config)
    elif model is not None:
        nlp.replace_pipe(aligners[0][0], FACTORY, config=config)
    elif config:
        name, old = aligners[0]
        kept = {key: value for key, value in nlp.get_pipe_config(name).items() if key != "factory"}
        new: Any = nlp.replace_pipe(name, FACTORY, config=kept | config)
        is_renewed = "glossary" in config  # its file may have changed
        new.predictor = replace(old.predictor, glossary=Glossary()) if is_renewed else old.predictor
    return nlp
