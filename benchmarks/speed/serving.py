"""Sentinel through `serve`: a camera, and an upload."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path

from benchmarks.cameras import rig
from benchmarks.cameras.publisher import Camera, Play
from benchmarks.processes import tree_cpu_s
from benchmarks.speed import meter
from benchmarks.speed.clips import EMPTY, Clip
from benchmarks.speed.meter import Usage
from benchmarks.speed.tables import Row

POLL_EVERY_S = 0.25
"""Each poll is charged to Sentinel."""


def watch(clip: Clip) -> Row:
    """One camera shows the empty street until the server has settled, and then the clip."""
    camera = Camera(EMPTY.file(), (Play(clip.file(), 0, clip.third_folds_s),))
    result = rig.measure([camera], clip.duration_s)
    return {
        "Clip": clip.name,
        "CPU s/s": result.cpu_s / result.seconds,
        "CPU s before the clip": result.start_up_cpu_s,
        "Peak MB": round(result.peak_pss_mb),
        "Alerts": f"{len(result.latencies_s)} of {len(result.signals)}",
        "False alerts": len(result.false_alerts),
        "Fold to webhook, worst s": max(result.latencies_s, default=None),
        "Rig's CPU s/s": result.rig_cpu_s / result.seconds,
    }


@contextmanager
def uploader() -> Iterator[Callable[[Path], Usage]]:
    """A contender: from an upload's first byte to its job's end, on a server with no camera."""
    # The server's log is printed as it stops.
    with redirect_stdout(io.StringIO()), ExitStack() as stack:
        server, client = rig.serve(stack, {"server": {"port": 0}})
        pid = server.process.pid

        def upload(video: Path) -> Usage:
            content, address = video.read_bytes(), f"/api/v1/footage/uploads?name={video.name}"
            began_s, before_s = time.monotonic(), tree_cpu_s(pid)
            with meter.sampling_memory(pid) as samples_mb:
                job = client.post(address, content=content).raise_for_status().json()
                while job["state"] in ("queued", "running"):
                    time.sleep(POLL_EVERY_S)
                    job = client.get(f"/api/v1/recordings/{job['id']}").raise_for_status().json()
            if job["state"] != "done":
                raise RuntimeError(f"The job for {video} failed: {job['problem']}")
            cpu_s, wall_s = tree_cpu_s(pid) - before_s, time.monotonic() - began_s
            return Usage(cpu_s, wall_s, max(samples_mb), job["alerts"])

        yield upload
