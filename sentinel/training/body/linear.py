"""What the linear classifiers share: probabilities from margins, and a Gemm with a Softmax."""

from collections.abc import Callable, Sequence

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from sentinel.geometry import Floats

_FOLDS = 3


def held_out_margins(
    margins_of: Callable[[NDArray[np.bool]], Floats], people: Sequence[str], classes: int
) -> Floats:
    """For each example, from a fit that has not seen its person, unless there is only one.

    `margins_of` gives those of the marked examples, having been fitted to the others.
    """
    names, numbers = np.unique(people, return_inverse=True)
    folds = (numbers if len(names) > 1 else np.arange(len(people)) // classes) % _FOLDS
    margins = np.zeros((len(people), classes))
    for is_out in (folds == fold for fold in np.unique(folds)):
        margins[is_out] = margins_of(is_out)
    return margins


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
