"""Turns the `detector` setting into a detector."""

from sentinel.detection.people import PersonDetector
from sentinel.detection.yolo import YoloDetector
from sentinel.inference.manifest import DEFAULT_YOLO
from sentinel.inference.models import find_model


def load_detector(setting: str) -> tuple[PersonDetector, str | None]:
    """The detector, and a notice for the operator when `auto` had to fall back."""
    return YoloDetector(find_model(DEFAULT_YOLO if setting in {"auto", "yolo"} else setting)), None
