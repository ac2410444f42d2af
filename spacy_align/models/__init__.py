"""An aligner together with its weights, and the file that holds one."""

from .files import BUNDLED, find_model, load_model, model_from_bytes, model_to_bytes
from .model import Model

__all__ = ["BUNDLED", "Model", "find_model", "load_model", "model_from_bytes", "model_to_bytes"]
