import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sentinel.inference import compiled, runtime
from sentinel.inference.compiled import Device
from sentinel.inference.models import find_model
from sentinel.inference.runtime import Network, read_graph

INPUTS = np.zeros((1, 16, 21, 2), np.float32), np.ones((1, 16, 8), np.float32)


class Model:
    """A copy of the gesture model that counts how often its graph is built."""

    def __init__(self, folder):
        self.file = folder / "model.onnx"
        shutil.copy(find_model("signal_for_help.onnx"), self.file)
        self.builds = 0

    def load(self, **choices):
        return Network.cached(self.file, self._build, **choices)

    def answer(self, **choices):
        return self.load(**choices)(*INPUTS)[0].tolist()

    def _build(self):
        self.builds += 1
        return read_graph(self.file)


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return Model(tmp_path)


def test_a_cached_graph_is_not_built_again(model):
    uncached = Network(read_graph(model.file))(*INPUTS)[0].tolist()
    assert model.answer() == model.answer() == uncached
    assert model.builds == 1


def test_another_variant_or_a_changed_file_is_built_anew(model):
    model.load()
    model.load(variant=(32, 64))
    os.utime(model.file, (1, 1))
    model.load()
    assert model.builds == 3


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_is_mended(model, tmp_path, kept):
    first = model.answer()
    (blob,) = tmp_path.rglob("*.blob")
    part = blob.read_bytes()[: int(blob.stat().st_size * kept)]
    blob.unlink()
    blob.write_bytes(part)
    assert model.answer() == model.answer() == first
    assert model.builds == 2


def test_an_impossible_cache_changes_no_result(model, monkeypatch):
    first = model.answer()
    monkeypatch.setenv("XDG_CACHE_HOME", str(model.file))
    assert model.answer() == first


def test_a_full_cache_drops_what_was_used_least_lately(model, tmp_path, monkeypatch):
    model.load(variant="used")
    (blob,) = tmp_path.rglob("*.blob")
    monkeypatch.setattr(compiled, "MOST_CACHED_BYTES", 2.5 * blob.stat().st_size)
    for variant in ("unused", "used", "new", "used"):
        model.load(variant=variant)
    assert len(list(tmp_path.rglob("*.blob"))) == 2
    assert model.builds == 3


def test_threads_get_their_own_answers_from_a_bounded_number_of_copies(model, monkeypatch):
    monkeypatch.setattr(runtime, "_callers", 2)
    graph, copies = read_graph(model.file), []

    def compile_copy():
        copies.append(threading.get_ident())
        return compiled.compile_graph(graph, compiled.CPU)

    network = Network(compile_copy)
    rng = np.random.default_rng(0)
    cases = [[rng.random(each.shape, np.float32) for each in INPUTS] for _ in range(60)]
    alone = [network(*case)[0] for case in cases]
    assert len(copies) == 1
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda case: network(*case)[0], cases))
    np.testing.assert_array_equal(together, alone)
    assert len(copies) <= 2


def test_a_refused_call_gives_its_copy_back(model, monkeypatch):
    monkeypatch.setattr(runtime, "_callers", 1)
    network = model.load()
    with pytest.raises(RuntimeError):
        network(np.zeros(3, np.float32), INPUTS[1])
    assert network(*INPUTS)[0].tolist() == model.answer()


@pytest.mark.parametrize("full_precision", [False, True])
def test_another_device_runs_without_the_settings_of_the_cpu(model, full_precision):
    """AUTO is the one other device that every machine has."""
    device = Device("AUTO", full_precision)
    assert not device.settings.keys() & compiled.CPU.settings.keys()
    for _ in range(2):
        np.testing.assert_allclose(model.answer(device=device), model.answer(), atol=0.05)
