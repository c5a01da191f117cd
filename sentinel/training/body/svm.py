"""Fits a linear SVM with scikit-learn."""

import itertools
from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import NDArray
from sklearn.svm import SVC

from sentinel.geometry import Floats
from sentinel.training.body.course import Course
from sentinel.training.body.linear import held_out_margins, linear_network, sharpness_for

_C = 10.0
"""The paper's. Inputs are scaled to a mean square length of 1, so it means the same for all."""
_EXAMPLES_PER_TAKE, _MIN_EXAMPLES, _MAX_EXAMPLES = 12, 300, 4000
_MAX_VALUES = 200_000_000
_SHARPNESS = 2.0, 6.0
_NEVER = -10.0


def learn(course: Course) -> onnx.ModelProto:
    examples = course.examples(np.random.default_rng(course.options.seed))
    size = course.encode([next(examples)])[0].size
    count = np.clip(_EXAMPLES_PER_TAKE * len(course.takes), _MIN_EXAMPLES, _MAX_EXAMPLES)
    chosen = list(itertools.islice(examples, min(count, _MAX_VALUES // size)))
    return fit_svm(*course.encode(chosen), len(course.classes), [it.person for it in chosen])


def fit_svm(
    inputs: NDArray[np.float32], labels: NDArray[np.int64], classes: int, people: Sequence[str]
) -> onnx.ModelProto:
    """Each class against the rest. `inputs` is overwritten, since it may be very large."""
    rows = inputs.reshape(len(inputs), -1)
    mean = rows.mean(axis=0)
    rows -= mean
    # The products of the examples are all that the fits below need, however long an example is.
    products = (rows @ rows.T).astype(float)
    spread = max(products.diagonal().mean(), 1e-12)
    products /= spread

    def margins_of(is_out: NDArray[np.bool]) -> Floats:
        shares, biases = _fit(products[~is_out][:, ~is_out], labels[~is_out], classes)
        return np.asarray(products[is_out][:, ~is_out] @ shares.T + biases)

    sharpness = sharpness_for(held_out_margins(margins_of, people, classes), labels, _SHARPNESS)
    shares, biases = _fit(products, labels, classes)
    weights = (sharpness / spread * shares).astype(np.float32) @ rows
    return linear_network(inputs.shape[1:], weights, sharpness * biases - weights @ mean)


def _fit(products: Floats, labels: NDArray[np.int64], classes: int) -> tuple[Floats, Floats]:
    """For each class, the share of each example in its weights, and its bias."""
    shares, biases = np.zeros((classes, len(labels))), np.full(classes, _NEVER)
    present = np.unique(labels)
    for label in present if len(present) > 1 else ():
        svm = SVC(C=_C, kernel="precomputed").fit(products, labels == label)
        shares[label, svm.support_], biases[label] = svm.dual_coef_[0], svm.intercept_[0]
    return shares, biases
