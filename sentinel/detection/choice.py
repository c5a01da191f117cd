"""Turns the `detector`, `device` and `precision` settings into a detector."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sentinel.config.sensor import Sensor
from sentinel.detection.mediapipe import MediaPipeDetector
from sentinel.detection.people import PersonDetector
from sentinel.detection.standby import WithStandby
from sentinel.detection.ultralytics import UltralyticsDetector
from sentinel.detection.window import warm_up
from sentinel.detection.yolo import YoloDetector
from sentinel.errors import SentinelError
from sentinel.inference.compiled import Device
from sentinel.inference.devices import check_device, is_cuda, prefers_cuda
from sentinel.inference.manifest import DEFAULT_YOLO
from sentinel.inference.models import ModelUnavailableError, find_model

Choice = tuple[PersonDetector, str | None]

_DEFAULT_CHECKPOINT = Path(DEFAULT_YOLO).with_suffix(".pt").name
_NO_YOLO = "Using MediaPipe to find people, which needs to see a face and has less range than YOLO."
_NO_GPU = "Finding people on the CPU, because the NVIDIA GPU cannot be used."


def load_detector(setting: str, device: str = "auto", precision: str = "auto") -> Choice:
    """The detector, and a notice for the operator when an `auto` had to fall back."""
    check_device(device)
    load = partial(_on_device, setting, full_precision=precision == "full")
    if prefers_cuda(setting, device):
        return _preferring_cuda(load)
    return load("cpu" if device == "auto" else device)


def sensor_detector(sensor: Sensor) -> PersonDetector | None:
    """What takes the place of the configured detector, for pictures that it cannot read."""
    if sensor.kind != "depth":
        return None
    # It loads scikit-image, which most sites never need.
    from sentinel.detection.depth import DepthDetector

    return DepthDetector()


def _preferring_cuda(load: Callable[[str], Choice]) -> Choice:
    try:
        return WithStandby(load("cuda")[0], lambda: load("cpu")[0]), None
    except Exception as error:  # Even importing a broken PyTorch must not leave cameras unwatched.
        detector, notice = load("cpu")
        return detector, " ".join(filter(None, [notice, _NO_GPU, str(error)]))


def _on_device(setting: str, device: str, *, full_precision: bool) -> Choice:
    if setting in {"auto", "yolo"}:
        name = _DEFAULT_CHECKPOINT if is_cuda(device) else DEFAULT_YOLO
    else:
        name = setting
    try:
        return _named(name, device, full_precision=full_precision), None
    except ModelUnavailableError as error:
        if setting != "auto" or is_cuda(device):
            raise
        return _named("mediapipe", device, full_precision=full_precision), f"{_NO_YOLO} {error}"


def _named(name: str, device: str, *, full_precision: bool) -> PersonDetector:
    is_checkpoint = name.endswith(".pt")
    if device != "cpu" and is_cuda(device) != is_checkpoint:
        raise SentinelError(
            f'The detector "{name}" cannot run on "{device}": cuda takes .pt files, and other '
            "devices take the rest. Change recognition.detector or recognition.device."
        )
    if is_checkpoint:
        return UltralyticsDetector(find_model(name), device, half=not full_precision)
    return _on_openvino(name, Device(device.upper(), full_precision))


def _on_openvino(name: str, device: Device) -> PersonDetector:
    detector: PersonDetector
    if name == "mediapipe":
        files = map(find_model, ("pose_detection.tflite", "pose_landmark_full.tflite"))
        detector = MediaPipeDetector(next(files), next(files), device)
    else:
        int8 = device.is_cpu and not device.full_precision
        detector = YoloDetector(find_model(name), int8=int8, device=device)
    if not device.is_cpu:
        # A device that cannot run the model must say so now, and not when a camera first looks.
        warm_up(detector)
    return detector
