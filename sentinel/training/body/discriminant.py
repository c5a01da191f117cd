"""Fits a linear discriminant to summaries of skeletons, with scikit-learn.

It weighs a difference between classes against how much people differ within one. So from a few
people it finds small, steady cues, such as which way an elbow bends, that a network passes over.
"""

import itertools

import numpy as np
import onnx
from numpy.typing import NDArray
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from sentinel.geometry import Floats
from sentinel.gestures.body.graph import COCO, Skeleton, encode_graph
from sentinel.gestures.body.summary import summarise
from sentinel.training.body.course import Course
from sentinel.training.body.linear import held_out_margins, linear_network, sharpness_for
from sentinel.training.body.skeleton_augment import misread

_EXAMPLES_PER_CLASS = 300
_SHRINKAGE = 0.2
_NEVER = -1e4


def learn(course: Course, skeleton: Skeleton = COCO) -> onnx.ModelProto:
    rng, classes = np.random.default_rng(course.options.seed), len(course.classes)
    examples = list(itertools.islice(course.examples(rng), _EXAMPLES_PER_CLASS * classes))
    windows = np.stack([encode_graph(each.poses, each.times_s, skeleton) for each in examples])
    # Bodies are left as they are: varying them would blur the small cues.
    windows = misread(windows, skeleton, rng)
    rows = np.array([summarise(window, skeleton) for window in windows], float)
    labels = np.array([each.label for each in examples])

    def margins_of(is_out: NDArray[np.bool]) -> Floats:
        weights, biases = _fit(rows[~is_out], labels[~is_out], classes)
        return np.asarray(rows[is_out] @ weights.T + biases)

    margins = held_out_margins(margins_of, [each.person for each in examples], classes)
    sharpness = sharpness_for(margins, labels, bounds=(0.05, 1))
    weights, biases = _fit(rows, labels, classes)
    return linear_network(rows.shape[1:], sharpness * weights, sharpness * biases)


def _fit(rows: Floats, labels: NDArray[np.int64], classes: int) -> tuple[Floats, Floats]:
    """Each class's weights and bias. One without examples is never the answer."""
    weights, biases = np.zeros((classes, rows.shape[1])), np.full(classes, _NEVER)
    present = np.unique(labels)
    biases[present] = 0
    if len(present) > 1:
        fitted = LinearDiscriminantAnalysis("lsqr", _SHRINKAGE).fit(rows, labels)
        # Of two classes, only the second is given weights.
        weighted = present[-len(fitted.coef_) :]
        weights[weighted], biases[weighted] = fitted.coef_, fitted.intercept_
    return weights, biases
