"""Runs networks on OpenVINO. Only this package imports it, and only once its telemetry is off."""

import functools
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import openvino as ov
from filelock import FileLock
from numpy.typing import NDArray

from sentinel.errors import SentinelError
from sentinel.paths import cache_dir

Graph: TypeAlias = ov.Model

_callers = os.cpu_count() or 1


def expect_callers(count: int) -> None:
    """Says how many threads will look at pictures in this process. Call it before loading models.

    Each network keeps a working copy for every caller that can run at once.
    """
    global _callers
    _callers = min(count, os.cpu_count() or 1)
    # The callers already run side by side, and OpenCV's idle pool threads spin.
    cv2.setNumThreads(1)


@functools.cache
def _core() -> ov.Core:
    return ov.Core()


def read_graph(path: Path) -> Graph:
    try:
        return _core().read_model(path)
    except RuntimeError as error:
        raise SentinelError(
            f'"{path}" is not a model that OpenVINO can read. Replace it with an intact copy.'
        ) from error


def metadata(graph: Graph) -> dict[str, str]:
    """The properties that an ONNX file carries."""
    if not graph.has_rt_info("framework"):
        return {}
    return {
        key: value.astype(str) for key, value in graph.get_rt_info("framework").astype(dict).items()
    }


def take_rgb_bytes(graph: Graph, *, channels_first: bool, low: float = 0.0) -> Graph:
    """Makes the graph take a batch of RGB images, and scale them from `low` to 1 itself."""
    steps = ov.preprocess.PrePostProcessor(graph)
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW" if channels_first else "NHWC"))
    scale = 255 / (1 - low)
    steps.input().preprocess().convert_element_type(ov.Type.f32).mean(-low * scale).scale(scale)
    return steps.build()


@contextmanager
def _compiled_cache() -> Iterator[dict[str, str]]:
    """OpenVINO checks what it finds there, but does not keep two processes from writing at once."""
    folder = cache_dir() / "compiled"
    with ExitStack() as stack:
        try:
            # The holder may be a batch job that gets no CPU, and a camera must not wait for it.
            stack.enter_context(FileLock(folder / "lock", timeout=2))
            settings = {"CACHE_DIR": str(folder)}
        except OSError:
            settings = {}  # A service without a home of its own compiles at every start.
        yield settings


class Network:
    """A compiled graph that several threads may call at once, each call on one core.

    Splitting a call between cores costs more CPU in all, and cameras already run side by side.
    """

    def __init__(self, graph: Graph) -> None:
        settings = {
            "NUM_STREAMS": _callers,
            "INFERENCE_NUM_THREADS": _callers,
            "ENABLE_CPU_PINNING": False,
            # Some processors default to bfloat16, which would change results between machines.
            "INFERENCE_PRECISION_HINT": "f32",
        }
        with _compiled_cache() as cache:
            self._compiled = _core().compile_model(graph, "CPU", settings | cache)
        self._local = threading.local()

    def __call__(self, *inputs: NDArray[Any]) -> tuple[NDArray[np.float32], ...]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        return tuple(self._local.request.infer(list(inputs), share_inputs=True).to_tuple())
