"""A body at one moment, and what a recogniser needs to be told of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from sentinel.geometry import Box, Floats, Image
from sentinel.hands.pose import HandPose


class Activity(StrEnum):
    """The gesture separator's verdict."""

    NEUTRAL = "neutral"
    """The arms are down, close to the body."""
    STATIC = "static"
    DYNAMIC = "dynamic"


GESTURING = frozenset({Activity.STATIC, Activity.DYNAMIC})


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class BodyPose:
    time_s: float
    box: Box
    keypoints: Floats
    """A row of x, y and confidence for each `Joint`."""
    activity: Activity = Activity.NEUTRAL
    crop: Image | None = None
    """An upright square about the trunk, which holds the feet and the arms."""
    foreground: Image | None = None
    """The same square: 255 where it differs from the background, and 0 elsewhere."""
    hands: tuple[HandPose | None, HandPose | None] = (None, None)
    """The person's own left and right, where an arm is raised and its hand can be read."""


@dataclass(frozen=True, slots=True)
class Needs:
    """Nothing is measured that no recogniser needs."""

    activities: frozenset[Activity] = GESTURING
    """When it runs. With `NEUTRAL` everyone is followed all the time, as training needs."""
    arms: int = 1
    """How many must leave the neutral space before a body is followed."""
    crop_px: int = 0
    foreground: bool = False
    hands: bool = False
    wide: bool = False
    """Only an arm that is out to the side or above the shoulder counts towards `arms`."""
    pause_s: float = 0.0
    """For how long the arms may leave its `activities` without ending a gesture."""
    mean_s: float = 0.3
    """How long its verdicts are averaged. Raising it gives later gestures, and fewer false ones."""

    @classmethod
    def of_all(cls, needs: Iterable[Self]) -> Self:
        each = list(needs)
        return cls(
            frozenset().union(*(it.activities for it in each)),
            min((it.arms for it in each), default=2),
            max((it.crop_px for it in each), default=0),
            any(it.foreground for it in each),
            any(it.hands for it in each),
            all(it.wide for it in each),
        )
