"""From two sentences to probabilities and links. Importing an aligner's file registers it."""

from .learners.logistic import Logistic
from .protocol import Aligner, Decision, Gold, Options, Weights
from .rules import Rules
from .two_stage import TwoStage

__all__ = ["Aligner", "Decision", "Gold", "Logistic", "Options", "Rules", "TwoStage", "Weights"]
