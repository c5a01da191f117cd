"""What a machine of the cluster does with footage. Ray runs these as tasks."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager

import ray

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.footage.notes import Method
from sentinel.workers.footage import tasks
from sentinel.workers.footage.child import lower_priority
from sentinel.workers.footage.instalments import Instalment, in_instalments
from sentinel.workers.footage.pieces import Piece, Reel
from sentinel.workers.footage.provenance import check_same_file, describe_code

# A process runs the code that it began with, whatever is installed later.
_own_code = functools.cache(describe_code)


def prepare(config: Config, code: str) -> Method:
    with _as_task():
        return _prepare(config, code)


def observe(piece: Piece, config: Config, code: str, method: Method) -> Iterator[Instalment]:
    with _as_task():
        if (own := _prepare(config, code)) != method:
            differing = ", ".join(sorted({it.name for it in {*own.models} ^ {*method.models}}))
            cause = differing or own.notice or method.notice
            raise SentinelError(
                f"Its models differ from another machine's ({cause}). "
                "Give every machine the same files, and name recognition.detector and device."
            )
        for reel in piece.reels:
            _check(reel)
        yield from in_instalments(tasks.observe(piece, config), piece)


def _prepare(config: Config, code: str) -> Method:
    if _own_code() != code:
        raise SentinelError(
            "It has another build of Sentinel, PyAV or OpenVINO. Install the same on every machine."
        )
    return tasks.prepare(config)


@functools.lru_cache(maxsize=1024)
def _check(reel: Reel) -> None:
    check_same_file(reel.video.path, reel.source)


@contextmanager
def _as_task() -> Iterator[None]:
    # For good: Ray gives this process only its driver's work, and that driver has no cameras.
    lower_priority(os.getpid(), idle=True)
    try:
        yield
    except SentinelError as error:
        here = ray.get_runtime_context().get_node_id()
        nodes = ray.nodes()  # type: ignore[no-untyped-call]
        name = next(node["NodeName"] for node in nodes if node["NodeID"] == here)
        raise SentinelError(f'On the machine "{name}": {error}') from None
