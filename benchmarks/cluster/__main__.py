"""Strikes a head and two workers, each in a network namespace, with faults. It needs root.

    python -m benchmarks.cluster [FAULT ...]

Everything is real but the camera's picture. docs/cluster-cameras.md has the result.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

from benchmarks.cluster.faults import FAULTS, Figures
from benchmarks.cluster.rig import Rig

LONGEST_MOVE_S = 30
_SETTLE_S = 8


def run(rig: Rig, names: list[str]) -> dict[str, Any]:
    rig.seconds_until(rig.watches_all, time.monotonic())
    test = rig.api.post("cameras/test", json={"url": rig.camera_url}).json()
    trials: list[tuple[str, Figures]] = []
    for name in names:
        rig.seconds_until(rig.watches_all, time.monotonic())
        trials.append((name, FAULTS[name](rig) | {"load": round(os.getloadavg()[0], 1)}))
        print(*trials[-1], file=sys.stderr)
    rig.timetable.wait_for(-4)
    last = rig.timetable.wait_for(_SETTLE_S)
    rig.servers[-1].process.terminate()
    rig.servers[-1].process.wait()
    stored, committed, delivered = rig.stored(), rig.committed(), rig.delivered()
    alerts_of = Counter(number for _, number in stored.values())
    for _, figures in trials:
        if "signal" in figures:
            figures["its_alerts"] = alerts_of[int(figures["signal"])]
    return {
        "trials": trials,
        "alerts": len(stored),
        "alerts_by_signal": [alerts_of[number] for number in range(last + 1)],
        "failures": {
            "camera_not_testable": int(not test["picture"]),
            "moved_late": sum(each.get("moved_s", 0) > LONGEST_MOVE_S for _, each in trials),
            "no_alert_at_the_end": int(not alerts_of[last]),
            "committed_and_lost": len(set(committed) - stored.keys()),
            "never_delivered": len(stored.keys() - set(delivered)),
            "delivered_and_not_stored": len(set(delivered) - stored.keys()),
            "delivered_twice": len(delivered) - len(set(delivered)),
            "one_signal_stored_twice": len(stored) - len(set(stored.values())),
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("faults", nargs="*", choices=FAULTS, help="by default each, some twice")
    names = parser.parse_args().faults or [*list(FAULTS)[:-1] * 2, "kill_head"]
    if os.geteuid():
        parser.error("Network namespaces need root.")
    # Each process's log is printed as it ends.
    with redirect_stdout(sys.stderr), tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        report = run(Rig(stack, Path(folder)), names)
    print(json.dumps(report))
    sys.exit(any(report["failures"].values()))


if __name__ == "__main__":
    main()
