"""Compiles graphs for an OpenVINO device, and keeps the results on disk for the next start."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import openvino as ov

from sentinel.errors import SentinelError
from sentinel.paths import cache_dir

MOST_CACHED_BYTES = 512 << 20

_CPU_SETTINGS = {
    # Only with one stream of one thread does a call run in its caller, with no hand-over.
    "NUM_STREAMS": "1",
    "INFERENCE_NUM_THREADS": "1",
    "ENABLE_CPU_PINNING": "NO",
    # Some processors default to bfloat16, which would change results between machines.
    "INFERENCE_PRECISION_HINT": "f32",
}


@functools.cache
def core() -> ov.Core:
    return ov.Core()


@dataclass(frozen=True, slots=True)
class Device:
    name: str = "CPU"
    full_precision: bool = False
    """Asks a device other than the CPU not to trade accuracy for speed."""

    @property
    def is_cpu(self) -> bool:
        return self.name == "CPU"

    @property
    def settings(self) -> dict[str, str]:
        if self.is_cpu:
            return _CPU_SETTINGS
        return {"EXECUTION_MODE_HINT": "ACCURACY"} if self.full_precision else {}


CPU = Device()


def compile_graph(graph: ov.Model, device: Device) -> ov.CompiledModel:
    return core().compile_model(graph, device.name, device.settings)


def compile_cached(build: Callable[[], ov.Model], device: Device, key: str) -> ov.CompiledModel:
    """`key` stands for all that decides the graph, so that a CPU's cached one is never built.

    A cache that is damaged, full or out of reach costs only time.
    """
    blob = cache_dir() / "compiled" / f"{_blob_id(device, key)}.blob"
    with suppress(OSError, RuntimeError):
        if blob.exists():
            # Other devices may leave the weights out of their blobs.
            compiled = _compile_at(blob, ov.Model([], []) if device.is_cpu else build(), device)
            # Given a blob that it cannot use, OpenVINO compiles the empty graph.
            if compiled.outputs:
                with suppress(OSError):
                    os.utime(blob)
                return compiled
    graph = build()
    with suppress(OSError, RuntimeError):
        return _compile_and_keep(blob, graph, device)
    try:
        return compile_graph(graph, device)
    except RuntimeError as error:
        reason = str(error).strip().rpartition("\n")[2].rstrip(".")
        raise SentinelError(
            f'OpenVINO cannot run a model on "{device.name.lower()}": {reason}. '
            "Update the device's driver, or choose another device or model."
        ) from error


def _blob_id(device: Device, key: str) -> int:
    hardware = core().get_property(device.name, "FULL_DEVICE_NAME")
    digest = hashlib.sha256(ascii((key, device.settings, hardware, ov.get_version())).encode())
    return int.from_bytes(digest.digest()[:7])


def _compile_at(blob: Path, graph: ov.Model, device: Device) -> ov.CompiledModel:
    cache = {"CACHE_DIR": str(blob.parent), "CACHE_BLOB_ID": blob.stem}
    return core().compile_model(graph, device.name, device.settings | cache)


def _compile_and_keep(blob: Path, graph: ov.Model, device: Device) -> ov.CompiledModel:
    """Writes aside and renames, so that no process waits for another or reads half a blob."""
    blob.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=blob.parent) as scratch:
        compiled = _compile_at(written := Path(scratch, blob.name), graph, device)
        with suppress(OSError):
            written.replace(blob)
            _drop_least_used(blob.parent)
    return compiled


def _drop_least_used(folder: Path) -> None:
    files = [(file.stat(), file) for file in folder.rglob("*") if file.is_file()]
    kept_bytes = 0
    for status, file in sorted(files, key=lambda each: -each[0].st_mtime_ns):
        kept_bytes += status.st_size
        if kept_bytes > MOST_CACHED_BYTES:
            file.chmod(0o600)  # Blobs are read-only, and Windows deletes no such file.
            file.unlink()
