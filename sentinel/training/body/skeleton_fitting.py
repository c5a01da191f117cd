"""How the networks on skeleton windows are trained."""

import math
from collections.abc import Callable
from functools import partial

import onnx
from torch import nn

from sentinel.gestures.body.graph import Skeleton
from sentinel.training.body.course import Course
from sentinel.training.body.network import fit_network
from sentinel.training.body.skeleton_augment import augment

_EXAMPLES_PER_EPOCH = 1000
"""At least: a few long takes hold as many different windows as many short ones."""


def fit_on_skeletons(
    course: Course, skeleton: Skeleton, build: Callable[[], nn.Module], epochs: int
) -> onnx.ModelProto:
    return fit_network(
        course,
        build,
        epochs=epochs,
        learning_rate=6e-3,
        examples_per_take=math.ceil(_EXAMPLES_PER_EPOCH / len(course.takes)),
        augment=partial(augment, skeleton=skeleton),
        criterion=nn.CrossEntropyLoss(label_smoothing=0.05),
    )
