"""Takes a model's name or file, and gives a `Model`, which turns sentences into predictions.

Read `model.py` first.
"""

from .model import Model
from .model_file import BUNDLED, find_model, load_model, model_from_bytes, model_to_bytes
