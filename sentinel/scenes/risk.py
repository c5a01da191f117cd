"""Which mistakes about a scene are dangerous, and what one picture can be trusted to say."""

from collections.abc import Mapping
from typing import Literal, get_args

from sentinel.commands import Limits, Scene

SCENES: tuple[Scene, ...] = get_args(Scene)
OTHER: Literal["other"] = "other"
"""A place that fits no scene, where only the limits of an unknown scene are safe."""

Place = Scene | Literal["other"]
CLASSES: tuple[Place, ...] = (*SCENES, OTHER)
Chances = Mapping[Place, float]
"""What a classifier makes of one picture. They add up to 1."""

_MAJORITY = 0.5
_MOST_TOO_LOOSE = 0.25
_MOST_GRAVE = 0.1


def is_too_loose(scene: Scene | None, truth: Place) -> bool:
    """Whether the limits of `scene` allow anything that those of the true place do not."""
    given, right = Limits.of(scene), Limits.of(None if truth == OTHER else truth)
    return (
        given.top_speed_m_s > right.top_speed_m_s
        or given.acceleration_m_s2 > right.acceleration_m_s2
        or given.height_m > right.height_m
        or given.may_land > right.may_land
    )


def is_grave(scene: Scene | None, truth: Place) -> bool:
    """Landing on water, or flying indoors as if outside."""
    return truth in {"water", "indoor"} and is_too_loose(scene, truth)


def is_safe(scene: Scene, chances: Chances) -> bool:
    """Whether a picture leaves little chance that the limits of `scene` are too loose."""
    too_loose = sum(chance for place, chance in chances.items() if is_too_loose(scene, place))
    grave = sum(chance for place, chance in chances.items() if is_grave(scene, place))
    return too_loose <= _MOST_TOO_LOOSE and grave <= _MOST_GRAVE


def vote_of(chances: Chances) -> Scene | None:
    """None for a picture that is doubtful, or of no scene."""
    likely = (scene for scene in SCENES if chances.get(scene, 0) > _MAJORITY)
    return next((scene for scene in likely if is_safe(scene, chances)), None)
