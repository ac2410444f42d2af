"""Takes arrays or texts, and gives the outputs of small networks and of pretrained encoders.

Read `feature_network.py` first. `pretrained.py` fetches an encoder, and `graph.py` runs it.
"""

import numpy as np

Weights = dict[str, np.ndarray]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Convert log-odds to probabilities."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def log_odds_of(probs: np.ndarray, least: float = 1e-6) -> np.ndarray:
    """Convert probabilities to log-odds, which `least` keeps finite."""
    return np.log(np.maximum(probs, least) / np.maximum(1 - probs, least))


def within(weights: Weights, prefix: str) -> Weights:
    """Return the arrays named `prefix/...`, without the prefix."""
    prefix += "/"
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}


def under(weights: Weights, prefix: str) -> Weights:
    """Name each array `prefix/...`: the reverse of `within`."""
    return {f"{prefix}/{name}": array for name, array in weights.items()}
