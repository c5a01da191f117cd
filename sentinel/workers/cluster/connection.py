"""Reaches a Ray cluster, with its token and without telling anyone else.

Ray reads its settings as it is imported, so `load_ray` comes before any `import ray`.
"""

import logging
import os
import signal
import socket
import sys
import threading
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sentinel.errors import SentinelError
from sentinel.paths import data_dir

log = logging.getLogger(__name__)

FOOTAGE = "footage"
"""Ray's resource for pieces of footage. They ask for no `CPU`, so cameras always have all of it."""

_WAIT_S = 10
_SETTINGS = {
    "RAY_AUTH_MODE": "token",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray would otherwise swap a loopback address for the one that routes to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would copy the working folder to every machine.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # It would print a C++ stack on SIGTERM, and abort a clean stop that is slow.
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",
    "RAY_DEFAULT_PYTHON_VERSION_MATCH_LEVEL": "minor",
}


@dataclass(frozen=True, slots=True)
class Member:
    """A living machine of the cluster."""

    node_id: str
    resources: dict[str, float]


def connect(address: str) -> None:
    """Makes this process a Ray driver, if it is none yet. Its tasks and actors end with it."""
    load_ray()
    import ray
    from ray._private import worker
    from ray.job_config import JobConfig

    if ray.is_initialized():
        return
    check_membership(address, members(address))
    # No setting keeps Ray's notices, as of a lost machine, out of standard output.
    worker.print_to_stdstream = _log_notice
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(
            address,
            log_to_driver=False,
            logging_level=logging.ERROR,
            # Any other job has its workers import from this process's working folder first.
            job_config=JobConfig(_client_job=True),
        )
    except ConnectionError:
        raise _unreachable(address, "it stopped answering") from None
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_termination)


def members(address: str) -> list[Member]:
    """Raises SentinelError, within seconds, for whatever would keep this process from joining."""
    load_ray()
    own_address_towards(address)
    from ray._raylet import GcsClient  # type: ignore[attr-defined]
    from ray.exceptions import AuthenticationError, RayError

    try:
        nodes = GcsClient(address=address).get_all_node_info(timeout=_WAIT_S).values()
    except AuthenticationError:
        raise SentinelError(
            f'The cluster at "{address}" refused the token. '
            f"Copy the head's own to {_token_place()}."
        ) from None
    except RayError:
        raise _unreachable(address, "what answers there is not one") from None
    living = [node for node in nodes if node.state == node.ALIVE]
    for node in living:
        _check_releases(node.node_name, dict(node.labels))
    return [Member(node.node_id.hex(), dict(node.resources_total)) for node in living]


def check_membership(address: str, living: list[Member]) -> None:
    """Ray gives work only to a process on one of its machines."""
    from ray._private.services import find_node_ids

    if not {member.node_id for member in living} & set(find_node_ids()):  # type: ignore[no-untyped-call]
        raise SentinelError(
            f'This machine is not in the cluster at "{address}". '
            f'Keep "sentinel cluster join {address}" running here, as the same user.'
        )


def footage_jobs(address: str) -> int:
    """How many pieces of footage the cluster can analyse at once."""
    if jobs := int(sum(member.resources.get(FOOTAGE, 0) for member in members(address))):
        return jobs
    raise SentinelError(
        f'No machine of the cluster at "{address}" takes footage. '
        'Start "sentinel cluster" on one without "--jobs 0".'
    )


def load_ray(*, may_make_token: bool = False) -> None:
    os.environ.update(_SETTINGS)
    try:
        from ray._private.authentication import authentication_token_generator as tokens
    except ModuleNotFoundError:
        raise SentinelError(
            "A cluster needs Ray. Install it with: pip install 'sentinel-alerts[cluster]'"
        ) from None
    if os.environ.get("RAY_AUTH_TOKEN"):
        return
    path = Path(os.environ.setdefault("RAY_AUTH_TOKEN_PATH", str(data_dir() / "cluster-token")))
    try:
        if may_make_token and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_text(tokens.generate_new_authentication_token())
        problem = None if path.read_bytes().strip() else "It is empty"
    except OSError as error:
        problem = error.strerror
    if problem:
        raise SentinelError(
            f'The cluster\'s token cannot be read from "{path}": {problem}. '
            "Copy it there from the head's data folder."
        )


def own_address_towards(address: str) -> str:
    """The IP address by which the head knows this machine."""
    host, _, port = address.rpartition(":")
    try:
        with socket.socket() as probe:
            probe.settimeout(_WAIT_S)
            probe.connect((host, int(port)))
            return str(probe.getsockname()[0])
    except OSError as error:
        raise _unreachable(address, error.strerror or "no answer") from None


def releases() -> dict[str, str]:
    """What every machine must have in common. Each carries them as its Ray labels."""
    return {
        "Sentinel": version("sentinel-alerts").replace("+", "-"),
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "Ray": version("ray"),
    }


def _log_notice(data: dict[str, Any], ignore_prefix: bool) -> None:
    log.warning("Ray says: %s", " ".join(" ".join(data["lines"]).split()))


def _check_releases(machine: str, labels: dict[str, str]) -> None:
    for name, own in releases().items():
        if name not in labels:
            raise SentinelError(
                f'The machine "{machine}" was not started by "sentinel cluster". Start it that way.'
            )
        if labels[name] != own:
            raise SentinelError(
                f'The machine "{machine}" has {name} {labels[name]}, and this one has {own}. '
                'Install the same on every machine, and restart "sentinel cluster" on each.'
            )


def _token_place() -> str:
    is_variable = os.environ.get("RAY_AUTH_TOKEN")
    return "RAY_AUTH_TOKEN" if is_variable else f'"{os.environ["RAY_AUTH_TOKEN_PATH"]}"'


def _unreachable(address: str, cause: str) -> SentinelError:
    return SentinelError(
        f'The cluster\'s head cannot be reached at "{address}": {cause}. '
        'Check the address, the firewall, and that "sentinel cluster head" is running there.'
    )
