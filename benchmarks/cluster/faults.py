"""Each fault strikes about a signal, and gives what it measured. It leaves the site mended."""

import time
from collections.abc import Callable

from benchmarks.cluster.rig import CAMERA_IDS, PATIENCE_S, Rig
from benchmarks.cluster.signals import PERIOD_S
from tests.support.outages import stopped_postgres

Figures = dict[str, float]


def kill_worker(rig: Rig) -> Figures:
    """Every process of the machine, just as it reports a signal."""
    victim = rig.busiest()
    number, began_s = rig.timetable.wait_for(0.5), time.monotonic()
    rig.cluster.kill(victim)
    figures = _follow_move(rig, victim, began_s)
    rig.join(victim)
    return figures | {"signal": number}


def long_partition(rig: Rig) -> Figures:
    """It heals after the cameras have moved, when both workers have seen the same signal."""
    victim = rig.busiest()
    rig.timetable.wait_for(-2)
    began_s = time.monotonic()
    with rig.network.cut_off(victim):
        figures = _follow_move(rig, victim, began_s)
        rig.timetable.wait_for(-4)
        number = rig.timetable.wait_for(2)
    healed_s = time.monotonic()
    rig.cluster.machines[victim].process.wait(PATIENCE_S)
    rig.join(victim)
    cut_s, rejoined_s = healed_s - began_s, time.monotonic() - healed_s
    return figures | {"cut_s": round(cut_s), "rejoined_s": round(rejoined_s), "signal": number}


def short_partition(rig: Rig) -> Figures:
    """Too short for Ray to drop the machine."""
    before = rig.placement()
    number = rig.timetable.wait_for(-2)
    with rig.network.cut_off(rig.busiest()):
        time.sleep(5)
    time.sleep(PERIOD_S - 5)
    return {"cameras_moved": len(before.items() - rig.placement().items()), "signal": number}


def restart_database(rig: Rig) -> Figures:
    number = rig.timetable.wait_for(-2)
    with stopped_postgres(rig.database_url):
        time.sleep(10)
    time.sleep(5)
    return {"signal": number}


def kill_head(rig: Rig) -> Figures:
    """Everything that ends is started again, as a service manager would."""
    rig.timetable.wait_for(5)
    began_s = time.monotonic()
    rig.cluster.kill("head")
    status = rig.servers[-1].process.wait(PATIENCE_S)
    figures = {"server_status": status, "server_ended_s": round(time.monotonic() - began_s)}
    figures["said_why"] = "head is lost" in rig.servers[-1].log
    rig.serve()
    for machine in rig.cluster.machines.values():
        machine.process.wait(PATIENCE_S)
    figures["workers_ended_s"] = round(time.monotonic() - began_s)
    rig.start_cluster()
    return figures | {"watched_s": rig.seconds_until(rig.watches_all, began_s)}


def _follow_move(rig: Rig, victim: str, began_s: float) -> Figures:
    return {
        "cameras": list(rig.placement().values()).count(victim),
        "offline_s": rig.seconds_until(lambda: len(rig.placement()) < len(CAMERA_IDS), began_s),
        "moved_s": rig.seconds_until(lambda: rig.watches_all(without=victim), began_s),
    }


FAULTS: dict[str, Callable[[Rig], Figures]] = {
    fault.__name__: fault
    for fault in (kill_worker, short_partition, long_partition, restart_database, kill_head)
}
