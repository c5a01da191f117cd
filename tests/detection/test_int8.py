import os
import shutil
import subprocess
import sys

import cv2
import psutil
import pytest
from filelock import FileLock

from sentinel.detection import int8
from sentinel.detection.int8_maker import agreement
from sentinel.detection.yolo import YoloDetector
from sentinel.errors import SentinelError
from sentinel.inference.yolo_export import YoloExport
from tests.support.command import is_running
from tests.support.waiting import until


@pytest.fixture
def original(shared):
    return shared / "models/yolov8n-pose.onnx"


@pytest.fixture
def copies(original, tmp_path, monkeypatch):
    """A cache of this test's own, which starts with the copy in it."""
    folder = int8.load_fastest(original)._file.parent
    shutil.copytree(folder, tmp_path / "int8" / folder.name)
    monkeypatch.setattr(int8, "cache_dir", lambda: tmp_path)
    return tmp_path / "int8"


@pytest.fixture
def maker(copies, tmp_path, monkeypatch):
    """Empties the cache, and has a shell script take the maker's place. It counts its runs."""
    (ready,) = copies.glob("yolov8n-pose-*")
    ready.rename(tmp_path / "ready")

    def arrange(script=f'cp {tmp_path}/ready/* "$5"'):
        (program := tmp_path / "maker").write_text(f"#!/bin/sh\necho >> {tmp_path}/runs\n{script}")
        program.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(program))
        return lambda: len((tmp_path / "runs").read_text())

    return arrange


def is_int8(export: YoloExport):
    return any(node.get_type_name() == "FakeQuantize" for node in export.reshaped(64, 64).get_ops())


def test_the_copy_sees_the_people_that_the_original_sees_in_real_pictures(original, shared):
    paths = shared.glob("data/people/*.jpg")
    pictures = [cv2.resize(cv2.imread(path, cv2.IMREAD_COLOR_RGB), (512, 384)) for path in paths]
    assert is_int8(int8.load_fastest(original))
    assert agreement(YoloDetector(original), YoloDetector(original, int8=True), pictures) > 0.85


def test_a_damaged_copy_is_made_again(original, maker, copies):
    runs = maker()
    int8.load_fastest(original)
    (weights,) = copies.glob("*/model.bin")
    weights.write_bytes(b"")
    assert is_int8(int8.load_fastest(original))
    assert runs() == 2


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


def test_a_maker_that_fails_is_tried_again_only_a_day_later(original, maker, monkeypatch, caplog):
    runs = maker("echo MemoryError >&2; exit 1")
    assert not any(is_int8(int8.load_fastest(original)) for _ in range(2))
    assert (runs(), caplog.text.count("MemoryError")) == (1, 2)
    maker()
    monkeypatch.setattr(int8, "RETRY_AFTER_S", 0)
    assert is_int8(int8.load_fastest(original))


def test_a_maker_that_was_stopped_is_tried_again_and_its_work_is_cleared(original, maker, tmp_path):
    maker('touch "$5/half"; kill $$')
    assert not is_int8(int8.load_fastest(original))
    maker()
    assert is_int8(int8.load_fastest(original))
    assert not list(tmp_path.rglob("half"))


def test_a_camera_does_not_wait_for_a_footage_job_to_make_the_copy(
    original, maker, tmp_path, monkeypatch
):
    maker()
    monkeypatch.setattr(os, "nice", lambda _: 0)
    with FileLock(tmp_path / "int8-work/19/lock"):
        assert is_int8(int8.load_fastest(original))


def test_only_the_copies_used_last_are_kept(original, maker, copies):
    maker()
    for age in range(int8.MOST_COPIES):
        (copies / str(age)).mkdir()
        os.utime(copies / str(age), (100 - age, 100 - age))
    assert is_int8(int8.load_fastest(original))
    assert len(list(copies.iterdir())) == int8.MOST_COPIES
    assert not (copies / str(int8.MOST_COPIES - 1)).exists()


def test_the_maker_ends_with_a_parent_that_is_killed(original, tmp_path):
    program = f"from sentinel.detection import int8; int8.load_fastest(int8.Path('{original}'))"
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment) as parent:
        children = psutil.Process(parent.pid).children
        (child,) = until(lambda: [c for c in children() if "-P" in c.cmdline()], 180)
        parent.kill()
    until(lambda: not is_running(child.pid), 180)
    assert not list(tmp_path.rglob("model.xml"))
