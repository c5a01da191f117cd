import numpy as np

from sentinel.inference.models import find_model
from sentinel.inference.runtime import Network, read_graph

INPUTS = np.zeros((1, 16, 21, 2), np.float32), np.ones((1, 16, 8), np.float32)


def answer():
    return Network(read_graph(find_model("signal_for_help.onnx")))(*INPUTS)[0].tolist()


def test_a_cached_damaged_or_impossible_cache_changes_no_result(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first = answer()
    (blob,) = tmp_path.rglob("*.blob")
    assert answer() == first

    half = blob.read_bytes()[: blob.stat().st_size // 2]
    blob.unlink()
    blob.write_bytes(half)
    assert answer() == first

    monkeypatch.setenv("XDG_CACHE_HOME", str(blob))
    assert answer() == first
