"""A gesture model's file: the network, and what it takes to use it."""

import json
from pathlib import Path

import numpy as np

from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.inputs import INPUTS, History
from sentinel.inference.runtime import Network, metadata, read_graph

DEPTH = "depth"
"""The kind of model that reads whole depth clips, and not a followed hand."""


class GestureModel:
    def __init__(self, path: Path) -> None:
        graph = read_graph(path)
        properties = metadata(graph)
        self.path = path
        self.kind = properties.get("sentinel_input", "")
        if self.kind not in {*INPUTS, DEPTH}:
            raise SentinelError(
                f'"{path}" is not a gesture model. Name a file that "sentinel train" wrote.'
            )
        self.classes: tuple[str, ...] = tuple(json.loads(properties["classes"]))
        self.ages_s = np.array(json.loads(properties["ages_s"]))
        """How long before the present each of the network's frames is, the oldest first."""
        self.two_handed: list[str] = json.loads(properties.get("two_handed", "[]"))
        self.trained_on: list[str] = json.loads(properties.get("trained_on", "[]"))
        """The people, as their clips name them."""
        self.network = Network.cached(path, lambda: graph)

    def probabilities(self, hand: History, other: History | None, end_s: float) -> Floats:
        inputs = INPUTS[self.kind](hand, other, np.array([end_s]), self.ages_s)
        return self.network(*inputs)[0].ravel()
