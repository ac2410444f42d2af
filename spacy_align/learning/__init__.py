"""What the aligners and the judge both fit or run: small networks, encoders and their adapters."""

import numpy as np

Weights = dict[str, np.ndarray]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def log_odds_of(probs: np.ndarray, least: float = 1e-6) -> np.ndarray:
    return np.log(np.maximum(probs, least) / np.maximum(1 - probs, least))


def within(weights: Weights, prefix: str) -> Weights:
    """The arrays named `prefix/...`, without the prefix."""
    prefix += "/"
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}


def under(weights: Weights, prefix: str) -> Weights:
    return {f"{prefix}/{name}": array for name, array in weights.items()}
