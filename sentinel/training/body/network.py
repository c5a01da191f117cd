"""Fits a torch network to a course, and turns it into ONNX."""

import itertools
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn

from sentinel.training.body.course import Course
from sentinel.training.export import to_onnx
from sentinel.training.fitting import Batch, Schedule, cross_entropy, fit

Augment = Callable[[NDArray[Any], Generator], NDArray[Any]]
_MIN_STEPS_PER_EPOCH = 4


def fit_network(
    course: Course,
    build: Callable[[], nn.Module],
    *,
    epochs: int,
    batch_size: int = 32,
    learning_rate: float = 2e-3,
    examples_per_take: int = 1,
    augment: Augment = lambda inputs, _: inputs,
    criterion: Callable[[Tensor, Tensor], Tensor] = cross_entropy,
) -> onnx.ModelProto:
    """`build` makes a network from a batch of inputs to logits. The course's epochs come first."""

    def batches(rng: Generator) -> Iterator[Batch]:
        examples = course.examples(rng)
        while True:
            inputs, labels = course.encode(list(itertools.islice(examples, batch_size)))
            yield Batch((augment(inputs, rng),), labels)

    options = course.options
    torch.manual_seed(options.seed)
    network = build()
    steps = max(math.ceil(examples_per_take * len(course.takes) / batch_size), _MIN_STEPS_PER_EPOCH)
    schedule = Schedule(options.epochs or epochs, steps, learning_rate, options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        fit(network, batches, schedule, options.checkpoint or Path(scratch, "run.pt"), criterion)
    return to_onnx(network, course.encode([next(course.examples(np.random.default_rng(0)))])[:1])
