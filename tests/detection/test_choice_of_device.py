"""Which detector runs where. Stand-ins take the place of the detectors and of the hardware."""

import subprocess
import sys
from pathlib import Path

import pytest

from sentinel.detection import choice
from sentinel.detection.choice import load_detector
from sentinel.errors import SentinelError
from sentinel.inference import devices
from sentinel.inference.compiled import Device
from sentinel.inference.models import ModelUnavailableError


class StandIn:
    has_keypoints = True

    def __init__(self, path, *arguments, **options):
        self.name, self.files, self.given = path.name, (path,), (*arguments, options)

    def detect(self, frame, *_):
        if frame == "fault" and self.name.endswith(".pt"):
            raise RuntimeError("CUDA error: unspecified launch failure")
        return [self.name]


@pytest.fixture
def machine(monkeypatch):
    def arrange(*, gpu=True, extra=True, lacks=()):
        def find_model(name):
            if name in lacks:
                raise ModelUnavailableError(f'Model "{name}" is missing.')
            return Path(name)

        for name in ("UltralyticsDetector", "YoloDetector", "MediaPipeDetector"):
            monkeypatch.setattr(choice, name, StandIn)
        monkeypatch.setattr(choice, "find_model", find_model)
        monkeypatch.setattr(choice, "check_device", lambda _: None)
        monkeypatch.setattr(devices, "has_nvidia_gpu", lambda: gpu)
        monkeypatch.setattr(devices, "has_extra", lambda: extra)

    return arrange


@pytest.mark.parametrize(
    ("has", "settings", "suffix"),
    [
        ({}, ["auto"], ".pt"),
        ({"gpu": False}, ["auto"], ".onnx"),
        ({"extra": False}, ["auto"], ".onnx"),
        ({}, ["auto", "cpu"], ".onnx"),
        ({}, ["yolo"], ".onnx"),
        ({}, ["yolo", "cuda"], ".pt"),
    ],
)
def test_auto_takes_the_checkpoint_only_with_a_gpu_and_the_extra(machine, has, settings, suffix):
    machine(**has)
    detector, notice = load_detector(*settings)
    assert (detector.name, notice) == (f"yolov8n-pose{suffix}", None)


def test_auto_falls_back_as_far_as_it_must_and_says_why(machine):
    machine(lacks=["yolov8n-pose.pt"])
    detector, notice = load_detector("auto")
    assert detector.name == "yolov8n-pose.onnx"
    assert "on the CPU" in notice
    assert '"yolov8n-pose.pt" is missing' in notice

    machine(lacks=["yolov8n-pose.pt", "yolov8n-pose.onnx"])
    detector, notice = load_detector("auto")
    assert detector.name == "pose_detection.tflite"
    assert "MediaPipe" in notice
    assert "on the CPU" in notice


def test_the_cpu_takes_over_from_a_gpu_that_fails_in_use(machine, caplog):
    machine()
    detector, _ = load_detector("auto")
    answers = [detector.detect(frame, None, 0)[0] for frame in ("sound", "fault", "sound")]
    assert answers == ["yolov8n-pose.pt", "yolov8n-pose.onnx", "yolov8n-pose.onnx"]
    assert detector.name == "yolov8n-pose.onnx"
    assert caplog.text.count("launch failure") == 1


@pytest.mark.parametrize(
    ("device", "precision", "int8"),
    [("cpu", "auto", True), ("cpu", "full", False), ("gpu.1", "auto", False)],
)
def test_only_the_cpu_gets_8_bits(machine, device, precision, int8):
    machine()
    (given,) = load_detector("yolo", device, precision)[0].given
    assert given == {"int8": int8, "device": Device(device.upper(), precision == "full")}


@pytest.mark.parametrize("settings", [("a.onnx", "cuda"), ("mediapipe", "cuda"), ("a.pt", "npu")])
def test_a_detector_that_the_device_cannot_take_is_refused(machine, settings):
    machine()
    with pytest.raises(SentinelError, match="cannot run on"):
        load_detector(*settings)


@pytest.mark.usefixtures("shared")
def test_a_machine_without_the_driver_never_imports_torch():
    program = """
import sys
from sentinel.detection.choice import load_detector
from sentinel.inference import devices
devices._DRIVER = "no-such-driver"
load_detector("auto", precision="full")
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
