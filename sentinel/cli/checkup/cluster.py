"""Checks that the cluster can be used from here, and that it has room for the cameras."""

import math
from collections.abc import Sequence

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.workers.cluster.connection import Member, check_membership, members
from sentinel.workers.cluster.demands import in_words, needs


def check_cluster(address: str) -> tuple[Verdict, list[Member]]:
    """With its machines, or none if it cannot be used."""
    try:
        check_membership(address, machines := members(address))
    except SentinelError as error:
        return Verdict("problem", "Cluster", f"{error}\nThe cameras' checks wait for this one."), []
    text = f'It answers at "{address}", and this machine is in it. Machines: {len(machines)}.'
    return Verdict("ok", "Cluster", text), machines


def check_room(config: Config, machines: Sequence[Member], cameras: int) -> Verdict:
    """By what Ray reserves. A worker's group has to fit on one machine."""
    size = config.workers.cameras_per_process
    cores, gpus = needs(config, size)
    rooms = [size * _workers_on(machine, cores, gpus) for machine in machines]
    room, after_a_loss = sum(rooms), sum(rooms) - max(rooms)
    text = (
        f"The cluster has room for {room} cameras, and for {after_a_loss} without its largest "
        f"machine. Configured: {cameras}.\nEach worker reserves {in_words(cores, gpus)}."
    )
    cure = "Add a machine, or lower workers.cameras_per_process."
    if cameras > room:
        return Verdict("problem", "Capacity", f"{text}\nSome would not be watched. {cure}")
    if cameras > after_a_loss:
        return Verdict("warning", "Capacity", f"{text}\nSome would have nowhere to move. {cure}")
    return Verdict("ok", "Capacity", text)


def _workers_on(machine: Member, cores: float, gpus: float) -> int:
    def times(need: float, supply: float) -> int:
        # Ray counts in ten-thousandths, where floats would make 0.3 / 0.1 less than 3.
        return math.floor(round(supply / need, 4))

    by_cores = times(cores, machine.resources.get("CPU", 0))
    by_gpus = times(gpus, 1) * int(machine.resources.get("GPU", 0)) if gpus else by_cores
    return min(by_cores, by_gpus)
