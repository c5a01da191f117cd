"""Tries a camera from a machine that could watch it, since the server may have no route to it."""

import random
from collections.abc import Iterator

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.workers import inspector
from sentinel.workers.cluster.connection import connect, members


def first_picture(address: str, camera: Camera) -> Iterator[tuple[bytes, int, int]]:
    """Run it in a child process. Ray ends the task when that is killed."""
    takers = [member.node_id for member in members(address) if member.resources.get("CPU")]
    if not takers:
        raise SentinelError("No machine of the cluster takes cameras. Join one to it.")
    connect(address)
    import ray
    from ray.exceptions import RayError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    # It reserves nothing, so that a full cluster can still try a camera.
    place = NodeAffinitySchedulingStrategy(random.choice(takers), soft=False)
    task = ray.remote(_try).options(num_cpus=0, max_retries=0, scheduling_strategy=place)
    try:
        outcome = ray.get(task.remote(camera))
    except RayError:
        raise SentinelError("The test ended early. Check the camera's settings.") from None
    if isinstance(outcome, str):
        raise SentinelError(outcome)
    yield outcome


def _try(camera: Camera) -> tuple[bytes, int, int] | str:
    try:
        return next(inspector.first_picture(camera))
    except SentinelError as error:
        return str(error)
