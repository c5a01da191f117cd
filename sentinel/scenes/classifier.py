"""Runs a Places365 network, or one that `sentinel train --scenes` wrote, on a whole picture."""

import functools
import json
from pathlib import Path

import numpy as np

from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.inference.activations import softmax
from sentinel.inference.resnet import is_checkpoint, read_resnet
from sentinel.inference.runtime import Graph, Network, metadata, read_graph, version_of
from sentinel.scenes.picture import SIDE_PX, as_input, is_blank, picture_of
from sentinel.scenes.places import PLACES
from sentinel.scenes.risk import CLASSES, OTHER, Chances
from sentinel.video.frame import Frame

KIND = "scene"
"""What a trained model's file calls its input."""


class SceneClassifier:
    def __init__(self, path: Path) -> None:
        self._side_px, classes = SIDE_PX, PLACES
        if is_checkpoint(path):
            self._network = Network.cached(path, lambda: read_resnet(path, len(PLACES), SIDE_PX))
        else:
            graph = read_graph(path)
            properties = metadata(graph)
            if properties.get("sentinel_input") == KIND:
                classes = tuple(json.loads(properties["classes"]))
            self._side_px = _fix_shape(graph, len(classes), path)
            self._network = Network.cached(path, lambda: graph)
        self._members = np.equal.outer(CLASSES, classes)

    def chances(self, frame: Frame) -> Chances:
        picture = picture_of(frame, self._side_px)
        if is_blank(picture):
            return {OTHER: 1.0}
        scores = self._network(as_input(picture))[0].ravel()
        return dict(zip(CLASSES, (self._members @ _probabilities(scores)).tolist(), strict=True))


def shared_classifier(path: Path) -> SceneClassifier:
    """One for all the cameras of a process, until its file changes."""
    return _loaded(path.resolve(), version_of(path))


@functools.lru_cache(maxsize=8)
def _loaded(path: Path, _version: object) -> SceneClassifier:
    return SceneClassifier(path)


def _fix_shape(graph: Graph, classes: int, path: Path) -> int:
    """Makes the graph take one square picture, and gives its side."""
    refusal = SentinelError(
        f'"{path}" is not a scene model. Name a Places365 ResNet, with an input of '
        f'1x3x{SIDE_PX}x{SIDE_PX} and {len(PLACES)} outputs, or a file that "sentinel train '
        '--scenes" wrote.'
    )
    try:
        _, channels, height, _ = graph.input().partial_shape
        side_px: int = height.get_length() if height.is_static else SIDE_PX
        graph.reshape([1, 3, side_px, side_px])
        outputs = np.prod(graph.output().shape)
    except (RuntimeError, ValueError) as error:
        raise refusal from error
    if channels != 3 or outputs != classes or not graph.input().element_type.is_real():
        raise refusal
    return side_px


def _probabilities(scores: Floats) -> Floats:
    """Some exports end with a softmax, and others before it."""
    has_softmax = scores.min() >= 0 and abs(scores.sum() - 1) < 0.01
    return scores if has_softmax else softmax(scores)
