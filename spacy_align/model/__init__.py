"""An aligner and its fits, with the inputs that it needs; its file; migrations."""

from .files import BUNDLED, find_model, load_model, model_from_bytes, model_to_bytes
from .model import Model

__all__ = ["BUNDLED", "Model", "find_model", "load_model", "model_from_bytes", "model_to_bytes"]
