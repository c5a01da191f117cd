"""What a footage job takes from live cameras. Linux only.

    python -m benchmarks.footage VIDEO [--cameras N] [--seconds S]

The cameras loop the video and the job analyses it. All share one core, which the cameras alone
should fill. The job runs once as the server runs it, and once at the usual priority to compare.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from benchmarks.processes import own_cpu_s
from sentinel.cli.service import Service, running
from sentinel.config.camera import Camera
from sentinel.config.footage import Footage
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.footage import names


def children() -> set[int]:
    return {child.pid for child in multiprocessing.active_children()}


def wait_until(condition) -> None:
    while not condition():
        time.sleep(0.1)


def compete(service: Service, video: Path, seconds: float) -> tuple[float, float]:
    """The CPU seconds that the cameras and the job got."""
    archive, workers = service.site.footage, children()
    recording = archive.pick(names.to_text(video), "benchmark", None)
    wait_until(lambda: children() - workers)
    pids = [*(children() - workers), *workers]
    before = [own_cpu_s(pid) for pid in pids]
    time.sleep(seconds)
    job_s, *cameras_s = (own_cpu_s(pid) - was_s for pid, was_s in zip(pids, before, strict=True))
    archive.remove(recording.id)
    wait_until(lambda: children() <= workers)
    return sum(cameras_s), job_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=lambda path: Path(path).resolve())
    parser.add_argument("--cameras", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=15)
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    config = Config(
        cameras=[Camera(id=f"c{n}", url=str(options.video)) for n in range(options.cameras)],
        server=Server(port=0),
        footage=Footage(folders=[options.video.parent], jobs=1),
    )
    usual = patch("sentinel.workers.footage.child.lower_priority")
    with tempfile.TemporaryDirectory() as folder, running(config, Path(folder), print) as service:
        service.supervisor.start()
        board = service.site.board
        wait_until(lambda: all(status.watched for status in board.statuses.values()))
        for name, priority in (("As the server runs it", nullcontext()), ("Usual priority", usual)):
            with priority:
                cameras_s, job_s = compete(service, options.video, options.seconds)
            share = job_s / (cameras_s + job_s)
            print(f"{name}: cameras {cameras_s:.2f} CPU s, job {job_s:.2f} CPU s ({share:.1%})")


if __name__ == "__main__":
    main()
