"""Whether `sentinel serve` holds so many 1080p cameras, and catches the signals played into them.

    python -m benchmarks.cameras [--cameras N] [--minutes M] [--every S] [--log FILE]

Every third camera shows the busy street and the rest the empty one, each from a different point.
The cameras take turns to cut to a composed signal: the busy ones to the one in a crowd.
The empty street repeats exactly every 17.5 s, so Sentinel also reports those cameras as frozen.
"""

import argparse
import csv
import itertools
import json
import os
from pathlib import Path

import numpy as np

from benchmarks.cameras.publisher import Camera, Play, camera_id
from benchmarks.cameras.rig import measure

LAST_PLAY_S = 16.0
"""Before the end, so that its alert has time to come."""
IN_A_CROWD = "three-folds-crowd"


def signal_clips(data):
    """The clips that should alert, each with the times of its third folds."""
    folder = data / "signal" / "composed"
    with (folder / "labels.csv").open() as labels:
        return {
            folder / row["file"]: tuple(
                float(folds.split()[2]) for folds in row["fold_times"].split(";")
            )
            for row in csv.DictReader(labels)
            if int(row["alerts"])
        }


def street_cameras(data, count, seconds, every_s):
    signals = signal_clips(data)
    in_a_crowd = itertools.cycle(clip for clip in signals if clip.stem == IN_A_CROWD)
    alone = itertools.cycle(clip for clip in signals if clip.stem != IN_A_CROWD)
    plays = [[] for _ in range(count)]
    for turn, at_s in enumerate(np.arange(0, seconds - LAST_PLAY_S, every_s)):
        clip = next(in_a_crowd if is_busy(turn % count) else alone)
        plays[turn % count].append(Play(clip, at_s, signals[clip]))
    return [
        Camera(data / "street" / ("busy.mp4" if is_busy(number) else "empty.mp4"), tuple(its))
        for number, its in enumerate(plays)
    ]


def is_busy(number):
    return number % 3 == 0


def report(result, count):
    print(f"{count} cameras for {result.seconds / 60:.1f} min.")
    print(f"Sentinel took {result.cpu_s / result.seconds:.2f} cores,", end=" ")
    print(f"and the rig {result.rig_cpu_s / result.seconds:.2f}.")
    print(f"Summed PSS peaked at {result.peak_pss_mb / 1000:.2f} GB.")
    print(f"Signals caught: {len(result.latencies_s)} of {len(result.signals)}.")
    for signal, latency_s in result.signals:
        if latency_s is None:
            print(f"  Missed: {signal.clip} on {signal.camera}.")
    print(f"False alerts: {len(result.false_alerts)}.", *result.false_alerts)
    if result.latencies_s:
        median_s, high_s, worst_s = np.percentile(result.latencies_s, [50, 95, 100])
        print(f"Third fold to webhook: median {median_s:.2f} s,", end=" ")
        print(f"95th percentile {high_s:.2f} s, worst {worst_s:.2f} s.")
    report_overload(result, count)


def report_overload(result, count):
    lagging = [each["load"]["lagging"] for each in result.health]
    watched = min(each["cameras"]["watched"] for each in result.health)
    print(f"/healthz showed overload in {np.count_nonzero(lagging)} of {len(lagging)} samples,")
    print(f"  with at most {max(lagging)} cameras lagging and at least {watched} watched.")
    print(f"Longest delay: {max(each['load']['delay_s'] for each in result.health):.2f} s.")
    print("System alerts:", "; ".join(result.system_alerts) or "none.")
    print(f"Worker restarts: {result.log.count('Restarting it')}.")
    print(f"\n{'':18}" + "".join(f"{name:>19}" for name in result.counts))
    for number in range(count):
        name, scene = camera_id(number), "busy" if is_busy(number) else "quiet"
        print(f"{name:12}{scene:6}" + "".join(f"{n[name]:19.0f}" for n in result.counts.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cameras", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--every", type=float, default=12, help="seconds between signals")
    parser.add_argument("--settings", type=json.loads, help="JSON to add to config.yaml")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--log", type=Path, default=os.devnull, help="the server's log")
    arguments = parser.parse_args()
    seconds = 60 * arguments.minutes
    cameras = street_cameras(arguments.data, arguments.cameras, seconds, arguments.every)
    result = measure(cameras, seconds, arguments.settings)
    arguments.log.write_text(result.log)
    report(result, arguments.cameras)


if __name__ == "__main__":
    main()
