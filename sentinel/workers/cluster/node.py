"""Ray's own processes on this machine, started as `ray start` would, less what calls out.

Import it after `load_ray`.
"""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from ray._private.accelerators import NvidiaGPUAcceleratorManager
from ray._private.node import Node
from ray._private.parameter import RayParams

from sentinel.cores import MOST_PROCESSES_ON_A_GPU
from sentinel.errors import SentinelError
from sentinel.workers.cluster.connection import FOOTAGE, members, own_address_towards, releases
from sentinel.workers.cluster.folder import drop_old_logs, ray_folder

PORTS = 1000
"""How many a machine may listen on: a few for Ray, and one for each process that works."""

_SERVICES = (
    "node_manager_port",
    "object_manager_port",
    "runtime_env_agent_port",
    "metrics_agent_port",
    "metrics_export_port",
    "dashboard_agent_listen_port",
)
_SYSTEM = {
    # A machine is dropped after 10 s without an answer. One answer in that time keeps it.
    "health_check_period_ms": 1000,
    "health_check_timeout_ms": 1500,
    "health_check_failure_threshold": 4,
    # A call to a machine that is cut off would otherwise hang for many minutes.
    "grpc_client_keepalive_time_ms": 5000,
    "grpc_client_keepalive_timeout_ms": 20_000,
    # Larger replies go by the object store, and Ray ends a server that finds its own one gone.
    "max_direct_call_object_size": 64 * 2**20,
    "task_rpc_inlined_bytes_limit": 64 * 2**20,
    # Ray would run cameras below everything else on the machine.
    "worker_niceness": 0,
    # A process keeps its models between two pieces of footage.
    "idle_worker_killing_time_threshold_ms": 60_000,
    "enable_worker_prestart": False,
    "prestart_worker_first_driver": False,
    # These feed only Ray's dashboard.
    "enable_metrics_collection": False,
    "task_events_report_interval_ms": 0,
    "event_stats": False,
}


@dataclass(frozen=True, slots=True)
class Offer:
    """What this machine gives the cluster."""

    name: str
    camera_cores: int
    footage_jobs: int
    first_port: int
    """0 takes any free ports."""


class _Node(Node):
    def start_api_server(self, **_: object) -> None:
        """Even with the dashboard and usage reports off, this process would ask three clouds'
        metadata addresses where it is, and tell Ray's makers that reports are off.
        """


@contextmanager
def running_node(address: str, offer: Offer, *, is_head: bool) -> Iterator[Node]:
    """Its processes end with the block, or with this process."""
    role = _as_head(address) if is_head else _as_member(address)
    ports = _ports(offer.first_port)
    drop_old_logs(folder := ray_folder())
    os.environ.setdefault("RAY_ROTATION_MAX_BYTES", str(10 * 2**20))
    # As for the workers of one machine, whose threads would each strand freed frames.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    parameters = RayParams(
        node_name=offer.name,
        labels=releases(),
        num_cpus=offer.camera_cores,
        resources={FOOTAGE: offer.footage_jobs},
        object_store_memory=256 * 2**20,
        temp_dir=str(folder),
        include_log_monitor=False,  # type: ignore[arg-type]
        no_monitor=True,
        dashboard_port=None,
    )
    parameters.update(**role, **ports)  # type: ignore[no-untyped-call]
    try:
        node = _Node(parameters, head=is_head, shutdown_at_exit=False)
    # Ray raises plain ones.
    except Exception as error:
        raise SentinelError(
            f'Ray did not start: {error} Its logs are below "{parameters.temp_dir}".'
        ) from None
    try:
        yield node
    finally:
        node.kill_all_processes(check_alive=False, allow_graceful=True)


def outwait(node: Node) -> NoReturn:
    """`ray start --block` would stay up, with nothing to do, after a process that ended cleanly."""
    while node.remaining_processes_alive():  # type: ignore[no-untyped-call]
        time.sleep(0.2)
    logs = node.get_logs_dir_path()  # type: ignore[no-untyped-call]
    raise SentinelError(
        "This machine has left the cluster: it lost touch with the head, or Ray failed. "
        f'Start it again. Ray\'s logs are in "{logs}".'
    )


def jobs_for(cores: int) -> int:
    has_gpu = NvidiaGPUAcceleratorManager.get_current_node_num_accelerators() > 0
    return min(cores, MOST_PROCESSES_ON_A_GPU) if has_gpu else cores


def _as_head(address: str) -> dict[str, object]:
    host, _, port = address.rpartition(":")
    ip = _check_free(host, int(port), "Give an address of this machine, and a free port.")
    if ip == "0.0.0.0":
        raise SentinelError("Give the address by which the other machines reach this one.")
    return {"node_ip_address": ip, "gcs_server_port": int(port), "_system_config": _SYSTEM}


def _as_member(address: str) -> dict[str, object]:
    members(address)
    return {"node_ip_address": own_address_towards(address), "gcs_address": address}


def _ports(first: int) -> dict[str, int]:
    if not first:
        return {}
    ports = {name: port for port, name in enumerate(_SERVICES, first)}
    for port in ports.values():
        _check_free("127.0.0.1", port, "Stop what uses it, or give another --first-port.")
    return ports | {"min_worker_port": first + len(ports), "max_worker_port": first + PORTS - 1}


def _check_free(host: str, port: int, advice: str) -> str:
    """Gives the host's IP address."""
    try:
        with socket.create_server((socket.gethostbyname(host), port)) as server:
            return str(server.getsockname()[0])
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise SentinelError(f'Cannot listen at "{host}:{port}": {cause}. {advice}') from None
