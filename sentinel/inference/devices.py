"""Which accelerators this machine has. Asking never imports PyTorch, which takes seconds."""

import ctypes
import sys

from sentinel.errors import SentinelError
from sentinel.inference.checkpoint import has_extra
from sentinel.inference.compiled import core

_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
# CUDA_ERROR_STUB_LIBRARY and CUDA_ERROR_NO_DEVICE.
_NO_GPU = {34, 100}


def has_nvidia_gpu() -> bool:
    """One whose driver is out of order counts, so that its failure is reported."""
    try:
        return ctypes.CDLL(_DRIVER).cuInit(0) not in _NO_GPU
    except OSError:
        return False


def is_cuda(setting: str) -> bool:
    return setting.partition(":")[0] == "cuda"


def prefers_cuda(detector: str, device: str) -> bool:
    """Whether these settings leave the choice open, and an NVIDIA GPU is there to be tried."""
    is_open = device == "auto" and (detector == "auto" or detector.endswith(".pt"))
    return is_open and has_extra() and has_nvidia_gpu()


def check_device(setting: str) -> None:
    if setting in {"auto", "cpu"} or (is_cuda(setting) and has_nvidia_gpu()):
        return
    present = [name.lower() for name in core().available_devices]
    # With several of a kind they are numbered, and the bare name is the first.
    if not {setting, f"{setting}.0", setting.removesuffix(".0")} & set(present):
        choices = ", ".join(["auto", *present, *(["cuda"] if has_nvidia_gpu() else [])])
        raise SentinelError(
            f'This machine has no device "{setting}". Install its driver, '
            f"or set recognition.device to one of: {choices}."
        )
