"""What a camera that takes commands reports. Times are seconds of media time."""

from dataclasses import dataclass
from typing import Literal, Self

from sentinel.geometry import Box

HOVER = "hover"
LAND = "land"

Scene = Literal["indoor", "buildings", "woods", "factory", "square", "water"]
Part = Literal["task", "direction", "distance", "after", "time_limit"]
Reason = Literal["gesture", "unsure", "two_operators", "operator_lost", "camera_lost", "suspended"]
"""Why a command was given. All but the first go only with `HOVER`."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What a vehicle may do in a scene."""

    scene: Scene | Literal["unknown"]
    top_speed_m_s: float
    acceleration_m_s2: float
    height_m: float
    may_land: bool

    @classmethod
    def of(cls, scene: Scene | None) -> Self:
        """An unknown scene gets the least of each, and no landing."""
        if scene:
            return cls(scene, *_LIMITS[scene])
        speed, acceleration, height, _ = map(min, zip(*_LIMITS.values(), strict=True))
        return cls("unknown", speed, acceleration, height, may_land=False)


_LIMITS: dict[Scene, tuple[float, float, float, bool]] = {
    "indoor": (1.0, 0.25, 2.0, True),
    "buildings": (2.0, 0.5, 10.0, True),
    "woods": (3.0, 1.0, 20.0, True),
    "factory": (2.0, 0.75, 20.0, True),
    "square": (4.0, 1.0, 50.0, True),
    "water": (5.0, 1.5, 50.0, False),
}


@dataclass(frozen=True, slots=True)
class Direction:
    degrees: float
    """Clockwise, seen from above."""
    reference: Literal["camera", "north"]
    """What 0 is: the way that the camera looks, or north."""


Detail = Direction | int | str
"""What a following gesture adds: where was pointed, a number of fingers, or a choice."""


@dataclass(frozen=True, slots=True)
class Step:
    """A task or what comes after it."""

    name: str
    detail: Detail | None = None


@dataclass(frozen=True, slots=True)
class Task:
    task: Step
    direction: Direction
    distance_m: float
    after: Step
    time_limit_s: float | None = None


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    """For a composed task, the name of its task."""
    time_s: float
    limits: Limits
    reason: Reason = "gesture"
    confidence: float = 1.0
    box: Box | None = None
    """The operator, if there is one."""
    task: Task | None = None


@dataclass(frozen=True, slots=True)
class Prompt:
    """How things stand, for the dashboard. Each replaces the last."""

    state: Literal["no_operator", "two_operators", "ready", "composing", "failed"]
    limits: Limits
    given: tuple[tuple[Part, str], ...] = ()
    """The parts of a task so far, each with its value in words."""
    waiting_for: tuple[str, ...] = ()
    """In words: the missing parts, or the gesture that must follow."""
    refusal: str | None = None
    """A sentence on why the last task or command was not sent, until the next one begins.

    With `failed`, it says why none can be read.
    """
