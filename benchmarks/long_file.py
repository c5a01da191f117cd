"""The peak memory of `sentinel analyze` on a short file and on a long one. Linux only.

    python benchmarks/long_file.py [--minutes 2 120] [--suffix .mp4]

The files are simulated: an empty scene in which, every two minutes, someone makes the signal.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import signalling

RATE = 10
SIZE = 480, 360
LOOP_S = 120
WATCHED_RUN = """
import atexit, re
from pathlib import Path
from runpy import run_module

status = Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
run_module("sentinel", run_name="__main__")
"""
"""The peak that `wait4` reports would start from this script's own."""


def write_loop(path: Path) -> None:
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.3, reopens=False, lead_s=0.2)
    scene = signalling(0, hand_px=56, movement=movement, size=SIZE)
    empty = replace(scene, actors=()).render(0)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "ultrafast", "g": "50"})
        stream.width, stream.height = SIZE
        stream.codec_context.thread_count = 1
        for number in range(LOOP_S * RATE):
            image = scene.render(number / RATE) if number / RATE < scene.duration_s else empty
            frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def repeat(loop: Path, path: Path, times: int) -> None:
    with av.open(loop) as source, av.open(path, "w") as container:
        stream = container.add_stream_from_template(source.streams.video[0])
        for turn in range(times):
            source.seek(0)
            for packet in source.demux():
                if packet.size:
                    packet.pts = packet.dts = packet.pts + round(turn * LOOP_S / packet.time_base)
                    packet.stream = stream
                    container.mux(packet)


def measure(video: Path) -> tuple[int, float]:
    """The alerts, and the peak resident memory in MB."""
    output = subprocess.check_output(
        [sys.executable, "-c", WATCHED_RUN, "analyze", video, "--json"],
        env={**os.environ, "SENTINEL_DATA": str(video.parent)},
        cwd=video.parent,
    )
    *events, peak_kib = map(json.loads, output.splitlines())
    return sum(event["type"] == "alert" for event in events), peak_kib * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, nargs="+", default=[2, 120])
    parser.add_argument("--suffix", default=".mp4")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_loop(loop := Path(folder, "loop.mp4"))
        for minutes in arguments.minutes:
            signals = max(minutes * 60 // LOOP_S, 1)
            repeat(loop, video := Path(folder, f"{minutes}{arguments.suffix}"), signals)
            alerts, peak_mb = measure(video)
            print(f"{minutes} min: {peak_mb:.0f} MB, {alerts} of {signals} alerts", flush=True)


if __name__ == "__main__":
    main()
