"""The settings that decide what counts as a gesture, and what as an alert."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from sentinel.config.base import Section
from sentinel.events import SIGNAL_FOR_HELP, TWO_ARM_WAVE, Priority

SAME_MOMENT_S = 0.2
"""Gestures closer than this count as one, since two models may know the same gesture."""


class Rule(Section):
    gesture: str = Field(default=SIGNAL_FOR_HELP, pattern=r"^[a-z0-9_]+$")
    """`two_arm_wave`, or a class of one of the gesture models."""
    count: int = Field(default=3, ge=1, le=100)
    """How many times one person must make it. Lowering it brings more false alerts."""
    window: float = Field(default=10.0, gt=0, le=600)
    """Seconds within which they must do so. Gestures under 0.2 s apart count as one, so a window
    that is too short for its count is refused."""
    priority: Priority = "high"
    """Shown with the alert and sent to subscribers. By default `medium` for `two_arm_wave`, which
    people also make in greeting."""

    @model_validator(mode="before")
    @classmethod
    def _ranks_waves_lower(cls, given: object) -> object:
        if isinstance(given, dict) and given.get("gesture") == TWO_ARM_WAVE:
            return {"priority": "medium"} | given
        return given

    @field_validator("priority", mode="before")
    @classmethod
    def _in_any_case(cls, given: object) -> object:
        return given.lower() if isinstance(given, str) else given

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        least_s = round((self.count - 1) * SAME_MOMENT_S, 3)
        if self.window < least_s:
            raise ValueError(
                f"This rule can never be met: gestures under {SAME_MOMENT_S:g} s apart count as "
                f"one, so {self.count} take at least {least_s:g} s. "
                "Lower the count, or allow a second or two for each in the window."
            )
        return self


class Recognition(Section):
    detector: str = Field(default="auto", min_length=1)
    """`yolo`, `mediapipe`, or the name or path of an Ultralytics model. `auto` takes YOLO, and
    MediaPipe with a notice when YOLO cannot be had. See docs/models.md."""
    device: str = Field(default="auto", min_length=1)
    """Where the detector runs: `cpu`, `cuda`, or OpenVINO's `gpu` or `npu`. `auto` takes an NVIDIA
    GPU when it can, and otherwise the CPU. See docs/hardware.md."""
    precision: Literal["auto", "full"] = "auto"
    """`auto` lets the detector use 8-bit numbers on a CPU and 16-bit ones elsewhere."""
    decoder: str = Field(default="software", min_length=1)
    """What decodes video: `software`, or hardware by FFmpeg's name for it, such as `cuda` or
    `vaapi`."""
    models: tuple[str, ...] = Field(default=("signal_for_help.onnx",), min_length=1)
    """Models of hand or body gestures, by name or path. A body model runs only where a rule or a
    command names one of its gestures. The two-arm wave needs none."""
    t_early: float = Field(default=0.6, gt=0, le=1)
    """The lead over the second class that decides a gesture before it ends."""
    t_late: float = Field(default=0.35, gt=0, le=1)
    """The mean probability that decides a hand gesture at its end. Body gestures need 0.7."""

    @field_validator("device")
    @classmethod
    def _in_any_case(cls, given: str) -> str:
        return given.lower()
