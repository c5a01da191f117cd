"""The parts of a camera's picture in which gestures count."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import Field, field_validator

from sentinel.config.base import Section

Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Share, Share]
"""Fractions of the picture's width and height, from its top left."""

_SMALLEST_AREA = 0.0004
_EDGE = 1e-6


class Zone(Section):
    kind: Literal["watch", "ignore"]
    """A gesture counts inside a watch zone and outside every ignore zone."""
    points: tuple[Point, ...] = Field(max_length=40)
    """The corners in order around the outline, as `[x, y]` from `[0, 0]` at the top left to `[1,
    1]`."""

    @field_validator("points")
    @classmethod
    def _enclose_something(cls, points: tuple[Point, ...]) -> tuple[Point, ...]:
        # A watch zone with nothing inside would blind its camera.
        area = abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _edges(points))) / 2
        if area < _SMALLEST_AREA:
            raise ValueError("Give three or more corners, in order, that enclose an area.")
        return points

    def contains(self, x: float, y: float) -> bool:
        crossings = sum(
            (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
            for (x1, y1), (x2, y2) in _edges(self.points)
        )
        return crossings % 2 == 1


def covers(zones: Sequence[Zone], x: float, y: float) -> bool:
    """With no watch zone the whole picture is watched. An ignore zone wins where they overlap."""
    # A hand cut by the picture's edge belongs to the zone that reaches that edge.
    x, y = (min(max(share, _EDGE), 1 - _EDGE) for share in (x, y))
    kinds = {zone.kind for zone in zones if zone.contains(x, y)}
    is_limited = any(zone.kind == "watch" for zone in zones)
    return "ignore" not in kinds and ("watch" in kinds or not is_limited)


def _edges(points: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(points, (*points[1:], *points[:1]), strict=True)
