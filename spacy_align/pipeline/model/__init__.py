"""An aligner and its fits, with the inputs that it needs; its file; migrations."""

from .model import Model
from .model_file import BUNDLED, find_model, load_model, model_from_bytes, model_to_bytes

__all__ = ["BUNDLED", "Model", "find_model", "load_model", "model_from_bytes", "model_to_bytes"]
