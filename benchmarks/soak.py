"""Whether `sentinel serve` stays flat in memory, threads and open files while cameras come and go.

    python -m benchmarks.soak [--minutes M] [--cameras N] [--csv FILE] [--log FILE]

The cameras are simulated, and publish to mediamtx. The first shows someone who signals now and
then, and the rest an empty room. One after another, they are switched off and on again. Between
signals the first repeats one picture, so it also comes and goes as frozen.
"""

import argparse
import csv
import itertools
import json
import os
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.processes import over_tree, own_cpu_s
from sentinel.simulation.recording import write_video
from sentinel.simulation.scenes import signalling
from sentinel.simulation.sensor import Sensor
from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

SAMPLE_EVERY_S = 1.0
RECONNECT_EVERY_S = 6.0
OFF_FOR_S = 2.0
LEAD_IN_S = 6.0
"""The signaller waits for Sentinel to reconnect."""
SIGNAL_EVERY_S = 75.0
"""Longer than the pause that ends an alert, so that each signal raises a new one."""
WARM_UP_SHARE = 1 / 6
"""Left out: rings fill, and models are compiled for each size that they meet."""


class Sample(NamedTuple):
    minutes: float
    memory_mb: float
    threads: int
    open_files: int
    processes: int
    cpu_s: float


def figures_of(process):
    with process.oneshot():
        # Without the libraries' pages, whose eviction would hide a leak.
        memory, cpu_s = process.memory_info(), sum(process.cpu_times()[:4])
        memory_mb = (memory.rss - memory.shared) / 1e6
        return memory_mb, process.num_threads(), process.num_fds(), 1, cpu_s


def sample(pid, began_s):
    """Of the whole process tree."""
    rows = over_tree(pid, figures_of)
    return Sample((time.monotonic() - began_s) / 60, *map(sum, zip(*rows, strict=True)))


def write_clips(folder):
    scene = signalling(
        8, hand_px=64, hold="shoulder", setting="shop", sensor=Sensor(fps=10), size=(640, 360)
    )
    write_video(scene, folder / "signal.mp4")
    wall, rng = replace(scene, actors=()).render(0)[::4, ::4], np.random.default_rng(0)
    # Longer than the picture check remembers, or a loop of a still room would count as frozen.
    noisy = [
        np.clip(wall + rng.normal(0, 2, wall.shape), 0, 255).astype(np.uint8) for _ in range(2000)
    ]
    write_clip(folder / "empty.mp4", noisy, rate=5, max_b_frames=0)
    return folder / "signal.mp4", folder / "empty.mp4"


class Cameras:
    def __init__(self, stack, server_url, count, clips):
        self.urls = [f"{server_url}/camera-{number}" for number in range(count)]
        self._signal, self._empty = clips
        self._switches = [stack.enter_context(ExitStack()) for _ in self.urls]

    def switch_on(self, number):
        clip, rest_s = (self._empty, 0) if number else (self._signal, SIGNAL_EVERY_S)
        start = threading.Event()
        self._switches[number].enter_context(
            publishing(clip, self.urls[number], loop=True, start=start, rest_s=rest_s)
        )
        threading.Timer(0 if number else LEAD_IN_S, start.set).start()

    def switch_off(self, number):
        self._switches[number].close()

    def turns(self):
        """The signaller's camera has every fifteenth, and signals once it is back."""
        others = itertools.cycle(range(1, len(self.urls)))
        return (next(others) if turn % 15 else 0 for turn in itertools.count())


def soak(pid, cameras, minutes):
    began_s, turns = time.monotonic(), cameras.turns()
    while time.monotonic() - began_s < 60 * minutes:
        cameras.switch_off(number := next(turns))
        for tick in range(round(RECONNECT_EVERY_S / SAMPLE_EVERY_S)):
            if tick == round(OFF_FOR_S / SAMPLE_EVERY_S):
                cameras.switch_on(number)
            time.sleep(SAMPLE_EVERY_S)
            yield sample(pid, began_s)


def report(samples):
    kept = samples[round(len(samples) * WARM_UP_SHARE) :]
    columns, fifth = dict(zip(Sample._fields, np.array(kept).T, strict=True)), len(kept) // 5
    minutes = columns["minutes"]
    print(f"Minutes {minutes[0]:.1f} to {minutes[-1]:.1f}. Start and end are medians of a fifth.")
    print(f"{'':12}{'start':>9}{'end':>9}{'peak':>9}{'slope/hour':>12}")
    for name in ("memory_mb", "threads", "open_files", "processes"):
        values = columns[name]
        start, end = np.median(values[:fifth]), np.median(values[-fifth:])
        slope = 60 * np.polyfit(minutes, values, 1)[0]
        print(f"{name:12}{start:9.1f}{end:9.1f}{values.max():9.1f}{slope:+12.1f}")
    print(f"Sentinel took {np.ptp(columns['cpu_s']) / np.ptp(minutes) / 60:.2f} of a core.")


def report_log(log):
    states, returns = {}, 0
    for camera, state in re.findall(r'Camera "(\S+)" is (live|behind|offline)', log):
        returns += states.get(camera) == "offline" and state != "offline"
        states[camera] = state
    print(
        f"{returns} reconnections, {log.count('is behind')} spells of lagging,",
        f"{log.count('Restarting it')} worker restarts, {log.count('Traceback')} tracebacks.",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--cameras", type=int, default=8)
    parser.add_argument("--csv", type=Path, default=os.devnull, help="every sample, as it is taken")
    parser.add_argument("--log", type=Path, default=os.devnull, help="the server's log, at the end")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        enter = stack.enter_context
        folder = Path(enter(tempfile.TemporaryDirectory()))
        rtsp, receiver = enter(rtsp_server(sys.exit)), enter(receiving())
        cameras = Cameras(stack, rtsp.url, arguments.cameras, write_clips(folder))
        settings = {
            "cameras": [{"id": url.rpartition("/")[2], "url": url} for url in cameras.urls],
            "webhooks": [{"id": "soak", "url": receiver.url, "secret": SECRET}],
            "server": {"port": 0},
        }
        (config := folder / "config.yaml").write_text(json.dumps(settings))
        for number in range(arguments.cameras):
            cameras.switch_on(number)
        # The server's log is printed as it stops.
        log_file, diversion = enter(arguments.log.open("w")), enter(ExitStack())
        server = enter(sentinel("serve", "--config", config, SENTINEL_DATA=str(folder / "data")))
        until(lambda: server.health()["cameras"]["watched"] == arguments.cameras, 180)
        table, samples = csv.writer(enter(arguments.csv.open("w", buffering=1))), []
        table.writerow(Sample._fields)
        own = os.getpid(), rtsp.process.pid
        cpu_s = -own_cpu_s(*own)
        for each in soak(server.process.pid, cameras, arguments.minutes):
            samples.append(each)
            table.writerow(each)
        cpu_s += own_cpu_s(*own)
        report(samples)
        print(f"The cameras took {cpu_s / samples[-1].minutes / 60:.2f}.")
        until(lambda: server.health()["cameras"]["watched"] == arguments.cameras)
        report_log(server.log)
        print("Webhooks:", dict(Counter(body["type"] for body in receiver.bodies)))
        diversion.enter_context(redirect_stdout(log_file))


if __name__ == "__main__":
    main()
