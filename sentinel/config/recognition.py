"""The settings that decide what counts as a gesture, and what as an alert."""

from pydantic import Field

from sentinel.config.base import Section
from sentinel.events import SIGNAL_FOR_HELP, Priority


class Rule(Section):
    gesture: str = Field(default=SIGNAL_FOR_HELP, pattern=r"^[a-z0-9_]+$")
    """A class of one of the gesture models."""
    count: int = Field(default=3, ge=1, le=100)
    """How many times one person must make it. Lowering it brings more false alerts."""
    window: float = Field(default=10.0, gt=0, le=600)
    """Seconds within which they must do so."""
    priority: Priority = "high"


class Recognition(Section):
    detector: str = Field(default="auto", min_length=1)
    """`auto`, `yolo`, `mediapipe`, or the name or path of an Ultralytics model."""
    models: tuple[str, ...] = Field(default=("signal_for_help.onnx",), min_length=1)
    """Gesture models, by name or path."""
    t_early: float = Field(default=0.6, gt=0, le=1)
    """The lead over the second class that decides a gesture before it ends."""
    t_late: float = Field(default=0.35, gt=0, le=1)
    """The mean probability that decides a gesture at its end."""
