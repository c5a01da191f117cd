"""One operator's hand shapes as they are stored, and the cascade that matches them."""

import json
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, ValidationError

from sentinel.config.base import Name, Section
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.shapes.features import FEATURES
from sentinel.gestures.shapes.ring import SHAPES

FORMAT = "sentinel-hand-shapes"
VERSION = 1
"""Raise it when a feature changes its meaning."""

_LARGEST_BYTES = 1_000_000
_FURTHEST = 600.0
"""Keeps a similarity above zero, so that two can always be divided."""


def _complete(features: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    if features.keys() != FEATURES.keys() or min(it[1] for it in features.values()) <= 0:
        raise ValueError("Every feature needs a mean and a deviation above 0.")
    return features


Statistics = Annotated[dict[str, tuple[float, float]], AfterValidator(_complete)]
"""The mean and deviation of each feature."""


class Enrolment(Section):
    format: Literal["sentinel-hand-shapes"] = "sentinel-hand-shapes"
    version: int = Field(default=VERSION, ge=1, le=VERSION)
    gloved: bool
    threshold: float = Field(default=1e-5, ge=0, lt=1)
    """A hand that is less like every shape than this is none of them."""
    shapes: dict[Name, Statistics] = Field(min_length=2)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                stored = json.loads(file.read(_LARGEST_BYTES))
        except OSError as error:
            raise SentinelError(
                f'The enrolment "{path}" cannot be read: {error.strerror}. '
                'Name a file that "sentinel enroll" wrote.'
            ) from error
        except ValueError, RecursionError:
            stored = None
        damaged = SentinelError(
            f'"{path}" is damaged, or is not an enrolment. Make it again with "sentinel enroll".'
        )
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise damaged
        if isinstance(version := stored.get("version"), int) and version > VERSION:
            raise SentinelError(
                f'"{path}" was written by a newer Sentinel. Upgrade, or enrol again with this one.'
            )
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            raise damaged from error

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The standard shapes in their ring's order, then any others."""
        return (*(it for it in SHAPES if it in self.shapes), *sorted(self.shapes.keys() - SHAPES))

    def similarities(self, features: Floats) -> Floats:
        """Equations 4 and 5, for each of `names`: a product, so one feature can reject a shape."""
        means, deviations = self._table
        distances = (((features[..., None, :] - means) / deviations) ** 2).sum(axis=-1)
        return np.asarray(np.exp(-np.minimum(distances, _FURTHEST)))

    def match(self, similarities: Floats) -> str | None:
        """Equation 3."""
        best = int(similarities.argmax())
        return self.names[best] if similarities[best] >= self.threshold else None

    def likeness(self, name: str, other: str) -> float:
        """The similarity to `other` of a hand that makes the shape `name` just as enrolled."""
        means, _ = self._table
        return float(self.similarities(means[self.names.index(name)])[self.names.index(other)])

    @cached_property
    def _table(self) -> Floats:
        rows = [[self.shapes[name][feature] for feature in FEATURES] for name in self.names]
        return np.moveaxis(np.array(rows), -1, 0)
