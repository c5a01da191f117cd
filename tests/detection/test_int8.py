import shutil

import cv2
import pytest

from sentinel.detection import int8
from sentinel.detection.int8_maker import agreement
from sentinel.detection.yolo import YoloDetector
from sentinel.errors import SentinelError
from sentinel.inference.yolo_export import YoloExport


@pytest.fixture
def original(shared):
    return shared / "models/yolov8n-pose.onnx"


@pytest.fixture
def copies(original, tmp_path, monkeypatch):
    """A cache of this test's own, which starts with the copy in it."""
    int8.load_fastest(original)
    shutil.copytree(int8.cache_dir() / "int8", tmp_path / "int8")
    monkeypatch.setattr(int8, "cache_dir", lambda: tmp_path)
    return tmp_path / "int8"


def is_int8(export: YoloExport):
    return any(node.get_type_name() == "FakeQuantize" for node in export.reshaped(64, 64).get_ops())


def test_the_copy_sees_the_people_that_the_original_sees_in_real_pictures(original, shared):
    paths = shared.glob("data/people/*.jpg")
    pictures = [cv2.resize(cv2.imread(path, cv2.IMREAD_COLOR_RGB), (512, 384)) for path in paths]
    assert is_int8(int8.load_fastest(original))
    assert agreement(YoloDetector(original), YoloDetector(original, int8=True), pictures) > 0.85


def test_a_damaged_copy_is_made_again(original, copies):
    for weights in copies.glob("*/model.bin"):
        weights.write_bytes(b"")
    assert is_int8(int8.load_fastest(original))


def test_a_model_whose_copy_fails_the_check_runs_as_it_is_and_is_not_copied_again(
    original, copies, tmp_path, monkeypatch
):
    onnx = pytest.importorskip("onnx")
    blind = onnx.load(original)
    first = next(each for each in blind.graph.initializer if len(each.dims) == 4)
    first.CopyFrom(onnx.numpy_helper.from_array(0 * onnx.numpy_helper.to_array(first), first.name))
    onnx.save(blind, path := tmp_path / "blind.onnx")
    assert not is_int8(int8.load_fastest(path))
    assert "agreed with the original on 0%" in next(copies.glob("blind-*/refused.txt")).read_text()
    monkeypatch.setattr(int8.subprocess, "run", lambda *_, **__: pytest.fail("copied again"))
    assert not is_int8(int8.load_fastest(path))


def test_without_a_cache_the_original_runs_and_the_log_says_so(
    original, tmp_path, monkeypatch, caplog
):
    (tmp_path / "file").touch()
    monkeypatch.setattr(int8, "cache_dir", lambda: tmp_path / "file")
    assert not is_int8(int8.load_fastest(original))
    assert "at full precision" in caplog.text


def test_a_file_that_is_no_model_is_refused_before_any_copy_is_tried(tmp_path, caplog):
    (tmp_path / "model.onnx").write_text("<html>")
    with pytest.raises(SentinelError, match=r"model\.onnx.* is not a model"):
        int8.load_fastest(tmp_path / "model.onnx")
    assert not caplog.text
