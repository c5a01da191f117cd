import os

import numpy as np

from sentinel.inference import compiled
from sentinel.inference.yolo_export import YoloExport
from tests.support.tiny_yolo import write_tiny_yolo


def test_a_model_that_is_replaced_while_in_use_is_not_cached_as_the_new_one(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "cache_dir", lambda: tmp_path / "cache")
    running = YoloExport(write_tiny_yolo(tmp_path))
    weights = (tmp_path / "tiny.bin").read_bytes()
    biases = (np.float32(bias).tobytes() for bias in (-15, -7))
    (tmp_path / "new").write_bytes(weights.replace(*biases))
    (tmp_path / "new").replace(tmp_path / "tiny.bin")
    os.utime(tmp_path / "tiny.bin", (1, 1))
    black = np.zeros((32, 32, 3), np.uint8)
    assert running(black)[0].classes.item() == -15
    assert YoloExport(tmp_path)(black)[0].classes.item() == -7
