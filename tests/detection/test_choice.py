import sys

import pytest

from sentinel.detection.choice import load_detector
from sentinel.errors import SentinelError
from sentinel.inference import models


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An offline machine that has MediaPipe's models and no others."""
    for name in ("pose_detection.tflite", "pose_landmark_full.tflite"):
        (tmp_path / name).symlink_to(models.find_model(name))
    monkeypatch.setenv("SENTINEL_WEIGHTS", str(tmp_path))
    monkeypatch.setenv("SENTINEL_OFFLINE", "1")
    monkeypatch.setattr(models, "cache_dir", lambda: tmp_path / "cache")
    return tmp_path


@pytest.mark.usefixtures("shared")
def test_auto_takes_yolo_without_a_notice():
    detector, notice = load_detector("auto")
    assert (detector.name, notice) == ("yolov8n-pose.onnx", None)


def test_auto_falls_back_to_mediapipe_and_says_how_to_get_yolo(site):
    detector, notice = load_detector("auto")
    assert detector.name == "mediapipe"
    assert "MediaPipe" in notice
    assert str(site) in notice


def test_auto_does_not_hide_a_damaged_yolo(site):
    (site / "yolov8n-pose.onnx").write_text("damaged")
    with pytest.raises(SentinelError, match="intact copy"):
        load_detector("auto")


@pytest.mark.parametrize("setting", ["yolo", "yolov3u.pt"])
def test_a_named_detector_never_falls_back(site, setting):
    with pytest.raises(SentinelError, match="SENTINEL_OFFLINE"):
        load_detector(setting)


def test_a_checkpoint_without_torch_names_the_extra(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "ultralytics", None)
    (site / "own.pt").touch()
    with pytest.raises(SentinelError, match='"torch" extra'):
        load_detector("own.pt")
