"""Fits a classifier's last layer to the features of pictures, with scikit-learn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from sentinel.geometry import Floats

FOLDS = 3
_PENALTIES = (1.0, 1 / 3, 0.1, 1 / 30, 0.01)
"""For features of a mean square length of 1. The last bounds how sure near copies can make it."""


def fit_head(features: Sequence[Floats], labels: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Weights and biases, from a block of rows and a label for each view.

    The vote relies on the probabilities, so the penalty is the one that makes them truest for
    views that a fit has not seen.
    """
    counts = [len(block) for block in features]
    turns = [np.count_nonzero(labels[:at] == label) for at, label in enumerate(labels)]
    rows = np.concatenate(features).astype(float)
    mean, spread = rows.mean(axis=0), np.sqrt(rows.var(axis=0).sum()) or 1.0
    search = GridSearchCV(
        LogisticRegression(class_weight="balanced", max_iter=1000),
        {"alpha": _PENALTIES},
        scoring="neg_log_loss",
        cv=PredefinedSplit(np.repeat(turns, counts) % FOLDS),
    )
    fitted = search.fit((rows - mean) / spread, np.repeat(labels, counts)).best_estimator_
    weights = fitted.coef_ / spread
    biases = fitted.intercept_ - weights @ mean
    if len(weights) == 1:
        # Of two classes, only the second is given weights.
        return np.vstack([0 * weights, weights]), np.append(0.0, biases)
    return weights, biases
