"""The entailment model behind a result. It is only loaded when a result's meaning is asked for."""

from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from ..judge.entailment import Entail
from .files import load_model
from .model import Model

_in_use: WeakValueDictionary[int, Model] = WeakValueDictionary()


def offer(model: Model) -> None:
    """A pipeline's own model knows where its encoder lies, and may have loaded it already."""
    if model.entails:
        _in_use[id(model)] = model


@cache
def _bundled() -> Model:
    return load_model("large")


def load_entailment() -> Entail:
    """All models that entail share one frozen encoder, so any of them gives the same answers."""
    fitted: Any = (next(reversed(list(_in_use.values())), None) or _bundled()).decide
    return fitted.entail
