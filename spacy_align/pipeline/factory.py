"""The factory, as spaCy's configs name it."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from ..aligners import Options
from ..errors import AlignError, quote
from ..models import BUNDLED, find_model
from ..registry import look_up, scorers
from .component import MonolingualAligner
from .parsing import FACTORY
from .slot import ModelSlot

DEFAULT_MODEL = "fast"


@Language.factory(
    FACTORY,
    requires=["token.dep", "token.pos", "token.lemma", "token.ent_iob"],
    assigns=["doc._.alignment", "doc._.alignment_probs", "doc._.partner", "token._.aligned"],
    default_config={
        "model": DEFAULT_MODEL,
        "threshold": None,
        "style": "balanced",
        "similarity": None,
        "ppdb": None,
        "resources": True,
        "encoder": None,
        "device": None,
        "max_tokens": 150_000,
        "scorer": {"@scorers": "spacy_align.AlignmentScorer.v1"},
    },
    default_score_weights={"align_p": 0.0, "align_r": 0.0, "align_f": 1.0},
)
def make_aligner(
    nlp: Language,
    name: str,
    model: Any,
    threshold: float | None,
    style: str,
    similarity: str | None,
    ppdb: str | None,
    resources: bool,
    encoder: str | None,
    device: str | None,
    max_tokens: int,
    scorer: Callable | None,
) -> MonolingualAligner:
    if threshold is not None and not 0 < threshold <= 1:
        raise AlignError(f"threshold is {threshold}. Use a probability above 0 and up to 1.")
    if not isinstance(model, str) and not hasattr(model, "build"):
        raise AlignError(f"model is {quote(model)}. Use a name, a path, or a block with `@misc`.")
    if similarity is not None:
        look_up(scorers, similarity)
    options = Options(threshold, style)
    slot = ModelSlot(name, model, options, similarity, ppdb, resources, encoder, device)
    aligner = MonolingualAligner(nlp, name, slot, max_tokens=max_tokens, scorer=scorer)
    if isinstance(model, str):
        _check_name(nlp, model)
    if model in BUNDLED and (aligner.options != Options() or encoder or device):
        aligner.predictor.check(aligner.options)
    return aligner


def _check_name(nlp: Language, model: str) -> None:
    """Refuse a mistyped name at once.

    A saved pipeline must load after the folder that its model came from is gone. So a path is
    only checked on first use, and a folder's bare name is remembered in the pipeline's meta.
    """
    if model.isidentifier() and model not in BUNDLED:
        known = nlp.meta.setdefault("spacy_align_folders", [])
        if model not in known:
            find_model(model)
            known.append(model)
