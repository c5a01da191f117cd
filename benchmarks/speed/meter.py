"""What a process and all its descendants use."""

import ctypes
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from benchmarks.processes import ended_children_cpu_s, tree_pss_mb

SAMPLE_EVERY_S = 0.2
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True, slots=True)
class Usage:
    cpu_s: float
    wall_s: float
    peak_mb: float
    alerts: int | None = None
    """None for what cannot raise any."""


def run(command: Sequence[object], environment: Mapping[str, str]) -> tuple[Usage, str]:
    """Runs a command to its end, and gives its standard output too."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log, _adopting():
        began_s, before_s = time.monotonic(), ended_children_cpu_s()
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(
                list(map(str, command)),
                stdout=out,
                stderr=log,
                cwd=folder,
                env=environment,
                process_group=0,
            ) as process,
            sampling_memory(process.pid) as samples_mb,
        ):
            try:
                process.wait()
                wall_s = time.monotonic() - began_s
            finally:
                process.terminate()
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-process.pid, 0)
        out.seek(0)
        log.seek(0)
        if process.returncode:
            raise RuntimeError(f"{process.args} failed:\n{log.read()}")
        return Usage(ended_children_cpu_s() - before_s, wall_s, max(samples_mb)), out.read()


@contextmanager
def sampling_memory(pid: int) -> Iterator[list[float]]:
    """The tree's PSS in MB."""
    samples_mb, stop = [0.0], threading.Event()

    def sample() -> None:
        while not stop.wait(SAMPLE_EVERY_S):
            samples_mb.append(tree_pss_mb(pid))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples_mb
    finally:
        stop.set()
        thread.join()


@contextmanager
def _adopting() -> Iterator[None]:
    """A process that outlives its parent becomes our child. Its time would otherwise be lost."""
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
