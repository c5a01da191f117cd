"""For decoding networks' outputs. SciPy has these, but takes a third of a second to import."""

import math

import numpy as np

from sentinel.geometry import Floats


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def expit(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
