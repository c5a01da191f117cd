"""Writes a trained network as one ONNX file that runs without torch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sentinel.geometry import Floats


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
) -> None:
    """`inputs` is any batch. The rest is what a recogniser needs to know, and goes in the file."""
    example = tuple(torch.from_numpy(each[:1]) for each in inputs)
    model = torch.onnx.export(_Probabilities(network).eval(), example, verbose=False).model_proto
    # The exporter notes each node's source file, which would publish this machine's paths.
    for node in model.graph.node:
        node.ClearField("metadata_props")
    model.graph.ClearField("metadata_props")
    properties = {
        "sentinel_input": kind,
        "classes": json.dumps(list(classes)),
        "ages_s": json.dumps(ages_s.round(4).tolist()),
    }
    onnx.helper.set_model_props(model, properties)
    partial = path.with_suffix(".partial")
    partial.write_bytes(model.SerializeToString())
    partial.replace(path)
