"""Turns the `detector` setting into a detector."""

from sentinel.detection.mediapipe import MediaPipeDetector
from sentinel.detection.people import PersonDetector
from sentinel.detection.ultralytics import UltralyticsDetector
from sentinel.detection.yolo import YoloDetector
from sentinel.inference.manifest import DEFAULT_YOLO
from sentinel.inference.models import ModelUnavailableError, find_model

_FALLBACK_NOTICE = (
    "Using MediaPipe to find people, which needs to see a face and has less range than YOLO."
)


def load_detector(setting: str) -> tuple[PersonDetector, str | None]:
    """The detector, and a notice for the operator when `auto` had to fall back."""
    if setting != "auto":
        return _named(setting), None
    try:
        return _named("yolo"), None
    except ModelUnavailableError as error:
        return _named("mediapipe"), f"{_FALLBACK_NOTICE} {error}"


def _named(name: str) -> PersonDetector:
    if name == "mediapipe":
        return MediaPipeDetector(
            find_model("pose_detection.tflite"), find_model("pose_landmark_full.tflite")
        )
    path = find_model(DEFAULT_YOLO if name == "yolo" else name)
    return UltralyticsDetector(path) if path.suffix == ".pt" else YoloDetector(path)
