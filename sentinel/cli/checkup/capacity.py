"""Estimates how many cameras this machine can carry, from what each step costs on it."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.site import Config
from sentinel.cores import usable_cores
from sentinel.errors import SentinelError
from sentinel.workers.child import running_task

WIDTH, HEIGHT, FPS = 1920, 1080, 15
"""The camera that the estimate counts in."""

_TOPIC = "Capacity"
_TASK = "sentinel.cli.checkup.trial:run"
_LIMIT_S = 120.0
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True, slots=True)
class Costs:
    """CPU time for one of each, and the memory of a worker with no cameras."""

    picture_s: float
    search_s: float
    zoom_s: float
    palm_s: float
    hand_s: float
    worker_bytes: int


@dataclass(frozen=True, slots=True)
class _Rates:
    """How often a second the pipeline runs each model on a kind of scene."""

    searches: float
    zooms: float
    palms: float
    hands: float


_QUIET, _BUSY = _Rates(0.2, 0.0, 0.0, 0.0), _Rates(1.25, 1.0, 2.8, 6.0)
_BUSY_SHARE = 1 / 3
_OVERHEAD = 1.7
"""For the network, motion, tracking and gestures, and for sharing the processor's caches.

Chosen so that the estimate stays within what benchmarks/cameras holds on the same machine.
"""
_USABLE_SHARE = 0.9
"""Of the cores and the memory. Signals, the dashboard and clips need the rest."""
_SERVER_BYTES = 300e6
"""With a process that is making a clip."""
_CAMERA_BYTES, _BYTES_PER_PIXEL = 20e6, 48
"""Its compressed video, and some 30 decoded pictures."""


@dataclass(frozen=True, slots=True)
class Machine:
    cores: int
    memory_bytes: float
    costs: Costs
    cameras_per_process: int

    def has_cores_for(self, pixels: Sequence[int], busy_share: float = _BUSY_SHARE) -> bool:
        """`pixels` is the size of each camera's picture."""
        decoding = FPS * self.costs.picture_s * sum(pixels) / (WIDTH * HEIGHT)
        models = busy_share * self._models(_BUSY) + (1 - busy_share) * self._models(_QUIET)
        return _OVERHEAD * (decoding + len(pixels) * models) <= _USABLE_SHARE * self.cores

    def has_memory_for(self, pixels: Sequence[int]) -> bool:
        workers = math.ceil(len(pixels) / self.cameras_per_process) * self.costs.worker_bytes
        cameras = len(pixels) * _CAMERA_BYTES + sum(pixels) * _BYTES_PER_PIXEL
        return _SERVER_BYTES + workers + cameras <= _USABLE_SHARE * self.memory_bytes

    def _models(self, rates: _Rates) -> float:
        costs = self.costs
        searching = rates.searches * costs.search_s + rates.zooms * costs.zoom_s
        return searching + rates.palms * costs.palm_s + rates.hands * costs.hand_s


def check_capacity(config: Config, pixels: Sequence[int]) -> Verdict:
    failed = "It could not be measured. Run this again when the machine is less busy."
    try:
        with running_task(_TASK, config.recognition, if_ended=failed) as child:
            costs = child.receive(_LIMIT_S)
    except SentinelError as error:
        return Verdict("warning", _TOPIC, str(error))
    if not isinstance(costs, Costs):
        return Verdict("warning", _TOPIC, failed)
    machine = Machine(usable_cores(), _memory_bytes(), costs, config.workers.cameras_per_process)
    return judge(machine, pixels)


def judge(machine: Machine, pixels: Sequence[int]) -> Verdict:
    mixed, quiet, busy = (
        _most(partial(machine.has_cores_for, busy_share=share)) for share in (_BUSY_SHARE, 0, 1)
    )
    in_memory = _most(machine.has_memory_for)
    text = (
        f"About {min(mixed, in_memory)} cameras of 1080p at {FPS} fps. Configured: {len(pixels)}.\n"
        f"Its cores ({machine.cores}) carry {mixed} if a third are busy, {quiet} if none is "
        f"and {busy} if all are. Its {machine.memory_bytes / 1e9:.1f} GB hold {in_memory}."
    )
    if not machine.has_memory_for(pixels):
        cure = "may run out of memory. Lower their resolution, watch fewer, or add memory."
    elif not machine.has_cores_for(pixels):
        cure = "may overload it. Lower their resolution or frame rate, watch fewer, or add cores."
    else:
        return Verdict("ok", _TOPIC, text)
    return Verdict("warning", _TOPIC, f"{text}\nAt their sizes, these cameras {cure}")


def _most(fits: Callable[[Sequence[int]], bool]) -> int:
    return next(count for count in itertools.count() if not fits([WIDTH * HEIGHT] * (count + 1)))


def _memory_bytes() -> int:
    """Within a container's limit."""
    limits = [psutil.virtual_memory().total]
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)
