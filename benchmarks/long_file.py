"""`sentinel analyze` on a long file, in a single pass and on every core. Linux only.

    python -m benchmarks.long_file [--minutes 2 120] [--suffix .mp4] [--loop VIDEO]

Each file repeats a loop. Unless one is given, it is simulated: an empty scene in which, every two
minutes, someone makes the signal. Memory is the peak of the PSS summed over all processes.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from benchmarks.processes import ended_children_cpu_s, tree_pss_mb
from benchmarks.speed import making
from sentinel.cores import usable_cores
from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import signalling

RATE = 10
SIZE = 480, 360
LOOP_S = 120


@dataclass(frozen=True)
class Run:
    alerts_s: list[float]
    wall_s: float
    cpu_s: float
    peak_mb: float


def write_loop(path: Path) -> None:
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.3, reopens=False, lead_s=0.2)
    scene = signalling(0, hand_px=56, movement=movement, size=SIZE)
    empty = replace(scene, actors=()).render(0)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "ultrafast", "g": "50"})
        encoder = stream.codec_context
        encoder.width, encoder.height = SIZE
        encoder.thread_count = 1
        for number in range(LOOP_S * RATE):
            image = scene.render(number / RATE) if number / RATE < scene.duration_s else empty
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def repeat(loop: Path, path: Path, minutes: int) -> None:
    with av.open(loop) as source:
        video = source.streams.video[0]
        times = max(round(minutes * 60 / (video.duration * video.time_base)), 1)
    making.repeat(loop, times, path)


def measure(video: Path, jobs: int) -> Run:
    command = [sys.executable, "-m", "sentinel", "analyze", video, "--json", "--no-record"]
    began_s, cpu_s, peak_mb = time.monotonic(), ended_children_cpu_s(), 0.0
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([*command, f"--jobs={jobs}"], stdout=output, cwd=video.parent)
        while process.returncode is None:
            peak_mb = max(peak_mb, tree_pss_mb(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        if process.returncode:
            sys.exit("The analysis failed.")
        output.seek(0)
        alerts_s = [event["time"] for event in map(json.loads, output) if event["type"] == "alert"]
    return Run(
        sorted(alerts_s), time.monotonic() - began_s, ended_children_cpu_s() - cpu_s, peak_mb
    )


def compare(video: Path, minutes: int) -> None:
    single = measure(video, 1)
    for jobs, run in {1: single, usable_cores(): measure(video, usable_cores())}.items():
        same = sum(any(abs(a - b) <= 0.5 for b in single.alerts_s) for a in run.alerts_s)
        print(
            f"{minutes} min, --jobs {jobs}: {run.wall_s:.1f} s, {run.cpu_s:.1f} CPU s, "
            f"{run.peak_mb:.0f} MB, {len(run.alerts_s)} alerts, {same} within 0.5 s of one pass's",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, nargs="+", default=[2, 120])
    parser.add_argument("--suffix", default=".mp4")
    parser.add_argument("--loop", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not (loop := arguments.loop):
            write_loop(loop := Path(folder, "loop.mp4"))
        for minutes in arguments.minutes:
            repeat(loop, video := Path(folder, f"{minutes}{arguments.suffix}"), minutes)
            compare(video, minutes)


if __name__ == "__main__":
    main()
