"""Fits a linear SVM with scikit-learn, and writes it as a network: a Gemm and a Softmax."""

import itertools
from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.svm import SVC

from sentinel.geometry import Floats
from sentinel.training.body.course import Course

_C = 10.0
"""The paper's. Inputs are scaled to a mean square length of 1, so it means the same for all."""
_EXAMPLES_PER_TAKE, _MIN_EXAMPLES, _MAX_EXAMPLES = 12, 300, 4000
_MAX_VALUES = 200_000_000
_FOLDS = 3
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
    shares, biases = _fit(products, labels, classes)
    sharpness = _sharpness(products, labels, classes, people)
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


def _sharpness(
    products: Floats, labels: NDArray[np.int64], classes: int, people: Sequence[str]
) -> float:
    """What turns margins into probabilities that hold for people whom a fit has not seen."""
    names, numbers = np.unique(people, return_inverse=True)
    folds = (numbers if len(names) > 1 else np.arange(len(labels)) // classes) % _FOLDS
    margins = np.zeros((len(labels), classes))
    for out in (folds == fold for fold in np.unique(folds)):
        shares, biases = _fit(products[~out][:, ~out], labels[~out], classes)
        margins[out] = products[out][:, ~out] @ shares.T + biases
    return sharpness_for(margins, labels, _SHARPNESS)


def sharpness_for(margins: Floats, labels: NDArray[np.int64], bounds: tuple[float, float]) -> float:
    """The factor that makes a softmax of held-out margins fit their labels best."""

    def loss(sharpness: float) -> float:
        chances = log_softmax(sharpness * margins, axis=1)[np.arange(len(labels)), labels]
        # A class that one person alone shows cannot be learnt without them.
        return -float(np.maximum(chances, -7).mean())

    return float(minimize_scalar(loss, bounds=bounds).x)


def linear_network(shape: Sequence[int], weights: Floats, biases: Floats) -> onnx.ModelProto:
    graph = helper.make_graph(
        [
            helper.make_node("Flatten", ["input"], ["features"]),
            helper.make_node("Gemm", ["features", "weights", "biases"], ["margins"], transB=1),
            helper.make_node("Softmax", ["margins"], ["probabilities"]),
        ],
        "svm",
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, [1, *shape])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [1, len(biases)])],
        [
            numpy_helper.from_array(weights.astype(np.float32), "weights"),
            numpy_helper.from_array(biases.astype(np.float32), "biases"),
        ],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])
