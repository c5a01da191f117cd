"""Writes a trained network as one ONNX file that runs without torch."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sentinel.geometry import Floats
from sentinel.training.model_file import write_model


class _Probabilities(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(*inputs).softmax(dim=-1)


def export(
    network: nn.Module,
    inputs: Sequence[NDArray[Any]],
    path: Path,
    *,
    kind: str,
    classes: Sequence[str],
    ages_s: Floats,
    notes: Mapping[str, object] | None = None,
    keep_weights: bool = False,
) -> None:
    model = to_onnx(network, inputs, keep_weights=keep_weights)
    write_model(model, path, kind=kind, classes=classes, ages_s=ages_s, notes=notes)


def to_onnx(
    network: nn.Module, inputs: Sequence[NDArray[Any]], *, keep_weights: bool = False
) -> onnx.ModelProto:
    """A model from one example to its probabilities. `inputs` is any batch.

    `keep_weights` leaves every weight as it was trained, under its own name, for `load_weights`.
    """
    example = tuple(torch.from_numpy(each[:1]) for each in inputs)
    with _quiet():
        model = torch.onnx.export(
            _Probabilities(network).eval(), example, verbose=False, optimize=not keep_weights
        ).model_proto
    # The exporter notes each node's source file, which would publish this machine's paths.
    for node in model.graph.node:
        node.ClearField("metadata_props")
    model.graph.ClearField("metadata_props")
    _drop_false_biases(model.graph)
    return model


def load_weights(network: nn.Module, path: Path, *, with_head: bool) -> None:
    """Copies each of a model file's weights that has the name and shape of one of `network`'s."""
    state = network.state_dict()
    for tensor in onnx.load(path, format="protobuf").graph.initializer:
        name = tensor.name.removeprefix("network.")
        fits = name in state and tuple(tensor.dims) == state[name].shape
        if fits and (with_head or not name.startswith("head.")):
            state[name].copy_(torch.tensor(onnx.numpy_helper.to_array(tensor)))


def _drop_false_biases(graph: onnx.GraphProto) -> None:
    """Unoptimised, a 3D convolution without a bias gets zeros of a shape that OpenVINO refuses."""
    weights = {tensor.name for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Conv" and not weights.issuperset(node.input[2:]):
            del node.input[2:]


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns of its own internals, about which a user can do nothing."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        yield
