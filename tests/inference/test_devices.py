import ctypes
from types import SimpleNamespace

import pytest

from sentinel.errors import SentinelError
from sentinel.inference import devices


@pytest.mark.parametrize(("status", "found"), [(0, True), (803, True), (100, False), (34, False)])
def test_a_driver_without_a_card_is_no_gpu_but_a_faulty_one_is(status, found, monkeypatch):
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(cuInit=lambda _: status))
    assert devices.has_nvidia_gpu() == found


@pytest.fixture
def two_intel_gpus(monkeypatch):
    present = SimpleNamespace(available_devices=["CPU", "GPU.0", "GPU.1"])
    monkeypatch.setattr(devices, "core", lambda: present)
    monkeypatch.setattr(devices, "_DRIVER", "no-such-driver")


@pytest.mark.usefixtures("two_intel_gpus")
@pytest.mark.parametrize("setting", ["npu", "gpu.2", "cuda", "cuda:1", "abacus"])
def test_an_absent_device_is_refused_with_those_that_are_there(setting):
    for present in ("auto", "cpu", "gpu", "gpu.1"):
        devices.check_device(present)
    with pytest.raises(SentinelError, match=rf'no device "{setting}".*auto, cpu, gpu.0, gpu.1\.$'):
        devices.check_device(setting)
