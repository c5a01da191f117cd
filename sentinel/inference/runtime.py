"""Runs networks on OpenVINO. Only this package imports it, and only once its telemetry is off."""

import functools
import inspect
import queue
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeAlias

import cv2
import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray

from sentinel.cores import usable_cores
from sentinel.errors import SentinelError
from sentinel.inference.compiled import CPU, Device, compile_cached, compile_graph, core

Graph: TypeAlias = ov.Model  # noqa: UP040  # It is called, which a `type` alias cannot be.

_callers = usable_cores()
# Graphs of different sizes are made from one original, which is not safe to share.
_building = threading.RLock()


def expect_callers(count: int) -> None:
    """Says how many threads will look at pictures in this process. Call it before loading models.

    A network grows up to a working copy for every caller that can run at once.
    """
    global _callers
    _callers = min(count, usable_cores())
    # The callers already run side by side, and OpenCV's idle pool threads spin.
    cv2.setNumThreads(1)


def expected_callers() -> int:
    return _callers


def read_graph(path: Path) -> Graph:
    try:
        return core().read_model(path)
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


class Network:
    """A compiled graph that several threads may call at once, each call on its own thread's core.

    Splitting a call between cores costs more CPU in all, and cameras already run side by side.
    """

    def __init__(self, source: Graph | Callable[[], ov.CompiledModel]) -> None:
        """A plain graph is compiled afresh, for the CPU. `cached` is quicker from then on."""
        self._compile = source if callable(source) else lambda: compile_graph(source, CPU)
        # The copy used last is the likeliest to be in the processor's cache.
        self._idle: queue.LifoQueue[ov.InferRequest] = queue.LifoQueue()
        self._idle.put(self._compile().create_infer_request())
        self._more_copies = threading.Semaphore(_callers - 1)

    @classmethod
    def cached(
        cls, file: Path, build: Callable[[], Graph], variant: object = None, device: Device = CPU
    ) -> Self:
        """The graph that `build` makes of `file`. It is built only if the cache lacks it.

        The `repr` of `variant` must hold whatever else decides the graph, such as its size.
        """
        code = [Path(inspect.getfile(build)), *sorted(Path(__file__).parent.glob("*.py"))]
        key = repr((variant, build.__qualname__, *map(version_of, (file, *code))))

        def build_alone() -> Graph:
            with _building:
                return build()

        def compile_copy() -> ov.CompiledModel:
            return compile_cached(build_alone, device, key)

        # One compiled model serves one call at a time on the CPU, and many on other devices.
        return cls(compile_copy if device.is_cpu else functools.cache(compile_copy))

    def __call__(self, *inputs: NDArray[Any]) -> tuple[NDArray[np.float32], ...]:
        request = self._take()
        try:
            return tuple(request.infer(inputs, share_inputs=True).values())
        finally:
            self._idle.put(request)

    def _take(self) -> ov.InferRequest:
        try:
            return self._idle.get_nowait()
        except queue.Empty:
            if self._more_copies.acquire(blocking=False):
                return self._compile().create_infer_request()
            return self._idle.get()


def image_network(
    file: Path, *, low: float = 0.0, side_px: int | None = None, device: Device = CPU
) -> Network:
    """A model that takes pixels with their channels last, made to take RGB bytes.

    One that is convolutional throughout may be given another `side_px` than its own.
    """

    def build() -> Graph:
        graph = read_graph(file)
        if side_px:
            _resize(graph, side_px)
        return take_rgb_bytes(graph, channels_first=False, low=low)

    return Network.cached(file, build, (low, side_px), device)


def _resize(graph: Graph, side_px: int) -> None:
    old_px = graph.input().shape[1]
    for node in graph.get_ops():
        if node.get_type_name() == "Interpolate":
            sizes = node.input_value(1).get_node().data * side_px // old_px
            node.input(1).replace_source_output(ops.constant(sizes).output(0))
    graph.get_parameters()[0].set_partial_shape(ov.PartialShape([1, side_px, side_px, 3]))
    graph.validate_nodes_and_infer_types()


def version_of(file: Path) -> object:
    """Changes when the file does, or the weights beside an `.xml`."""
    try:
        status = file.stat()
    except OSError:
        return str(file)  # Reading it will say what is wrong.
    weights = version_of(file.with_suffix(".bin")) if file.suffix == ".xml" else None
    return str(file.resolve()), status.st_size, status.st_mtime_ns, weights
