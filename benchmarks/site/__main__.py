"""How soon alerts reach the wall and a webhook on a large site, and what the server then uses.

python -m benchmarks.site [--cameras 1000] [--seconds 60] [--bursts 3] [--lost 100]

The server, Ray, PostgreSQL, Chromium and the subscriber are real. The camera workers are simulated.
"""

import os
import random
import statistics
import time
from collections import Counter
from contextlib import ExitStack
from typing import Annotated

import numpy as np
import psutil
import typer

from benchmarks.site.rig import Rig
from sentinel.config.alarms import Alarms

TARGET_S = 1.0
_SETTLE_S = 5.0
_BURST, _BETWEEN_BURSTS_S = 10, 10.0
_PAGES = {"/": "#wall .tile", "/cameras": "#cameras > *"}
_SIZE = "SELECT pg_database_size(current_database())"


def main(
    cameras: int = 1000,
    seconds: Annotated[float, typer.Option(help="Of one alert a second.")] = 60,
    bursts: Annotated[int, typer.Option(help=f"Each of {_BURST} alerts in one instant.")] = 3,
    lost: Annotated[int, typer.Option(help="How many cameras go dark at once.")] = 100,
) -> None:
    rng = random.Random(0)
    with ExitStack() as stack:
        rig = Rig(stack, cameras)
        describe_start(rig, cameras)
        rig.open_wall()
        time.sleep(_SETTLE_S)
        began_s, cpu_s, sent = time.monotonic(), rig.cpu_s(), rig.traffic()
        psutil.cpu_percent()
        phases = {"One a second": trickle(rig, rng, cameras, seconds, every_s=1.0)}
        describe_use(rig, time.monotonic() - began_s, cpu_s, sent)
        phases[f"{_BURST} in one instant"] = burst(rig, rng, cameras, bursts)
        phases[f"While {lost} lost cameras are reported"] = outage(rig, rng, cameras, lost)
        time.sleep(_SETTLE_S)
        describe_delays(rig, phases)
        describe_records(rig)


def trickle(rig: Rig, rng: random.Random, cameras: int, for_s: float, every_s: float) -> list[str]:
    alert_ids, until_s = [], time.monotonic() + for_s
    while time.monotonic() < until_s:
        time.sleep(every_s * rng.uniform(0.5, 1.5))
        alert_ids += rig.signal([rng.randrange(cameras)])
    return alert_ids


def burst(rig: Rig, rng: random.Random, cameras: int, times: int) -> list[str]:
    alert_ids = []
    for _ in range(times):
        time.sleep(_BETWEEN_BURSTS_S)
        alert_ids += rig.signal(rng.sample(range(cameras), _BURST))
    return alert_ids


def outage(rig: Rig, rng: random.Random, cameras: int, lost: int) -> list[str]:
    """Alerts come from just before the system alert is due, until its gathering must be over."""
    if not lost:
        return []
    rig.lose(range(cameras - lost, cameras))
    time.sleep(Alarms().fault_after - 1)
    return trickle(rig, rng, max(cameras - lost, 1), 15, every_s=0.5)


def describe_start(rig: Rig, cameras: int) -> None:
    opening, pictures = rig.opening, rig.pictures
    print(f"{cameras:,} simulated cameras. fsync is {rig.ask_database('SHOW fsync')}.")
    print(f"A snapshot is {len(pictures.snapshot) / 1e3:.0f} KB,", end=" ")
    print(f"and a preview {len(pictures.previews[0]) / 1e3:.0f} KB.")
    print(f"config.yaml is read in {opening.config_s:.1f} s,", end=" ")
    print(f"and every camera has reported after {opening.start_s:.1f} s.")
    for path, selector in _PAGES.items():
        load_s = statistics.median(rig.load_s(path, selector) for _ in range(5))
        print(f"{path} draws its cameras in {load_s:.2f} s.")


def describe_use(rig: Rig, for_s: float, cpu_s: dict[str, float], sent: tuple[int, int]) -> None:
    cores = [f"{name} {(now - cpu_s[name]) / for_s:.2f}" for name, now in rig.cpu_s().items()]
    print(f"Cores: {', '.join(cores)}.")
    print(f"The machine's {os.cpu_count()} were {psutil.cpu_percent():.0f}% busy,", end=" ")
    print(f"with a load of {os.getloadavg()[0]:.1f}.")
    server = psutil.Process(rig.server_pid)
    print(f"The server has {server.memory_info().rss / 1e6:.0f} MB,", end=" ")
    print(f"{server.num_threads()} threads and {server.num_fds()} open files.")
    calls, preview_bytes = np.subtract(rig.traffic(), sent) / for_s
    print(f"It calls its workers {calls:.0f} times a second,", end=" ")
    print(f"and they make {8 * preview_bytes / 1e6:.0f} Mbit/s of previews.", flush=True)


def describe_delays(rig: Rig, phases: dict[str, list[str]]) -> None:
    print("\nSeconds from the worker's report: median, 95th percentile, worst.\n")
    print(f"| Alerts | Count | To the wall | To the webhook | Over {TARGET_S:g} s |")
    print("|---|---|---|---|---|")
    for name, alert_ids in phases.items():
        if alert_ids:
            delays_s = rig.delays_s(alert_ids)
            figures = np.percentile(delays_s, [50, 95, 100], axis=1, method="nearest").T
            wall, webhook = (", ".join(f"{each:.2f}" for each in row) for row in figures)
            late = sum(np.max(delays_s, axis=0) > TARGET_S)
            print(f"| {name} | {len(alert_ids)} | {wall} | {webhook} | {late} |")


def describe_records(rig: Rig) -> None:
    receiver = rig.receiver
    print(f"\nMessages: {dict(Counter(body['type'] for body in receiver.bodies))}.")
    print(f"{len(receiver.ids) - len(set(receiver.ids))} came twice.")
    faults = rig.room.client.get("/api/v1/system-alerts").json()["alerts"]
    print(f"System alerts: {[fault['summary'] for fault in faults]}.")
    print(f"The database has {rig.ask_database(_SIZE) / 1e6:.0f} MB.")
    if scrapes_s := rig.room.times_s["metrics"]:
        print(f"The metrics take {statistics.median(scrapes_s):.2f} s.")


if __name__ == "__main__":
    typer.run(main)
