"""What the pipeline reports. Times are seconds of media time."""

from dataclasses import dataclass
from typing import Literal

from sentinel.geometry import Box

SIGNAL_FOR_HELP = "signal_for_help"
TWO_ARM_WAVE = "two_arm_wave"

TrackId = int
Priority = Literal["high", "medium", "low"]

READABLE_HAND_PX, AMPLE_HAND_PX = 32, 40
"""The hand lengths from which signals are found reliably, and with room to spare."""


@dataclass(frozen=True, slots=True)
class Gesture:
    """One occurrence of a gesture, such as one fold of the hand or one wave of the arms."""

    name: str
    track: TrackId
    time_s: float
    box: Box
    """The person, or the hand when its owner is out of sight or in a huddle."""
    confidence: float
    hand: int = 0
    """Tells the hands of one recording apart."""
    hand_box: Box | None = None
    """None for a gesture of the body."""


@dataclass(frozen=True, slots=True)
class Alert:
    """A rule is met. Each further gesture that keeps it met gives another, marked `continued`."""

    gesture: Gesture
    """The occurrence that met the rule."""
    priority: Priority
    started_s: float
    """When the first of the counted occurrences was made."""
    confidence: float
    continued: bool


Event = Gesture | Alert


@dataclass(frozen=True, slots=True)
class TrackView:
    """A track as it stands, for drawing."""

    track: TrackId
    box: Box
    hands: tuple[Box, ...]
    progress: tuple[int, int] | None
    """Occurrences counted and needed, for the rule nearest to being met."""
    hand_px: float | None = None
    """How long this person's hands are, judged by their body. None for a hand on its own."""
