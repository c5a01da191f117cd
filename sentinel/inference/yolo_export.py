"""Frees an Ultralytics ONNX or OpenVINO export from the input size that it was exported at.

Its tail, which decodes every cell of a fixed grid, is cut off. What remains takes any multiple of
the stride and gives the raw maps of the last convolutions.
"""

import ast
import functools
import itertools
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from sentinel.errors import SentinelError
from sentinel.geometry import Image
from sentinel.inference.compiled import CPU, Device
from sentinel.inference.runtime import (
    Graph,
    Network,
    metadata,
    read_graph,
    take_rgb_bytes,
    version_of,
)

_DYNAMIC_EXPORT_SHAPE = [1, 3, 640, 640]
_KEPT_SHAPES = 16
_KEYPOINT_CHANNELS = 17 * 3


@dataclass(frozen=True, slots=True, eq=False)
class Level:
    """The raw maps at one stride, each of shape (channels, rows, columns)."""

    stride: int
    boxes: NDArray[np.float32]
    classes: NDArray[np.float32]
    keypoints: NDArray[np.float32] | None = None


class YoloExport:
    """An `.onnx` file, or an OpenVINO folder or its `.xml`. Several threads may call it."""

    def __init__(self, path: Path, *, device: Device = CPU) -> None:
        file = next(path.glob("*.xml"), path) if path.is_dir() else path
        self._file, self._version, self._device = file, version_of(file), device
        graph = read_graph(file)
        try:
            self.properties = _properties(file, graph)
            self._adopt(graph, self.properties)
        except (LookupError, OSError, RuntimeError, SyntaxError, ValueError, YAMLError) as error:
            raise SentinelError(
                f'"{path}" is not a YOLO export that Sentinel can run. Export a YOLOv8, 11 or 26 '
                'detect or pose model with a "person" class, or use its .pt file.'
            ) from error
        self._lock = threading.Lock()
        self._network = functools.lru_cache(_KEPT_SHAPES)(self._compile)

    def __call__(self, image: Image) -> list[Level]:
        """Each side of `image` is a multiple of `stride`. A new size is compiled on first use."""
        height, width = image.shape[:2]
        with self._lock:
            network = self._network(height, width)
        maps = [output[0] for output in network(image[None])]
        levels = itertools.batched(maps, self._branches, strict=True)
        return [Level(height // level[0].shape[1], *level) for level in levels]

    def _adopt(self, graph: Graph, properties: dict[str, Any]) -> None:
        if graph.input().partial_shape.is_dynamic:
            graph.reshape(_DYNAMIC_EXPORT_SHAPE)
        names = properties["names"]
        self.person_class: int = {name: index for index, name in names.items()}["person"]
        self.stride = int(properties["stride"])
        others = {"detect": [len(names)], "pose": [len(names), _KEYPOINT_CHANNELS]}[
            properties["task"]
        ]
        levels = _last_convolutions(graph)
        for level in levels:
            box_channels, *channels = (output.shape[1] for output in level)
            if box_channels % 4 or channels != others:
                raise ValueError("unknown head")
        # From YOLO26 on, keypoints are plain offsets from the cell's centre. Early exports of it
        # do not name their head, and are known by their four box channels.
        head = properties.get("head", "Pose26" if levels[0][0].shape[1] == 4 else "Pose")
        self.centred_keypoints: bool = head == "Pose26"
        self._branches = len(levels[0])
        self._graph = Graph(
            [output for level in levels for output in level], graph.get_parameters()
        )
        self.reshaped(2 * self.stride, 3 * self.stride)

    def _compile(self, height: int, width: int) -> Network:
        def build() -> Graph:
            return take_rgb_bytes(self.reshaped(height, width), channels_first=True)

        # The graph is the one read at the start, even if the file has been replaced since.
        return Network.cached(self._file, build, (height, width, self._version), self._device)

    def reshaped(self, height: int, width: int) -> Graph:
        graph = self._graph.clone()
        old_grid = [side // self.stride for side in list(graph.input().shape)[2:]]
        _resize_attention(graph, old_grid, [height // self.stride, width // self.stride])
        # `reshape` would first check the old size, which the attention no longer fits.
        graph.get_parameters()[0].set_partial_shape(ov.PartialShape([1, 3, height, width]))
        graph.validate_nodes_and_infer_types()
        return graph


def _properties(file: Path, graph: Graph) -> dict[str, Any]:
    if file.suffix == ".xml":
        return dict(YAML(typ="safe").load(file.with_name("metadata.yaml")) or {})
    properties = metadata(graph)
    return {**properties, "names": ast.literal_eval(properties["names"])}


def _last_convolutions(graph: Graph) -> list[list[ov.Output]]:
    """For each stride, the outputs for boxes, classes and keypoints, as the tail orders them."""
    by_rows: dict[int, list[ov.Output]] = defaultdict(list)
    seen, waiting = set(), graph.get_results()[::-1]
    while waiting:
        node = waiting.pop()
        if node.get_name() in seen or node.get_type_name() == "ShapeOf":
            continue
        seen.add(node.get_name())
        sources = [value.get_node() for value in node.input_values()]
        # The tail has a convolution too, but no bias is added to that one.
        if node.get_type_name() == "Add" and sources[0].get_type_name() == "Convolution":
            by_rows[node.output(0).shape[2]].append(node.output(0))
        else:
            waiting += reversed(sources)
    return list(by_rows.values())


def _resize_attention(graph: Graph, old_grid: list[int], grid: list[int]) -> None:
    """From YOLO11 on, attention flattens the coarsest grid and restores it, by fixed sizes."""
    for node in graph.get_ops():
        if node.get_type_name() != "Reshape" or node.get_output_partial_shape(0).is_dynamic:
            continue
        shape = list(node.output(0).shape)
        if len(shape) == 4 and shape[2:] == old_grid:
            shape = [1, shape[1], *grid]
        elif len(shape) == 4 and shape[3] == old_grid[0] * old_grid[1]:
            shape = [1, *shape[1:3], grid[0] * grid[1]]
        else:
            continue
        node.input(1).replace_source_output(ops.constant(np.array(shape, np.int64)).output(0))
