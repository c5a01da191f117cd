"""Network namespaces on two switches: one for the cluster, and one for the cameras.

The namespaces have no names, so they vanish with the processes in them. None has a way out.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HEAD, CAMERAS = "10.90.0.1", "10.91.0.1"
WORKERS = ("north", "south")

_OWN = Path("/proc/thread-self/ns/net")


class Network:
    """The thread that makes it moves into the head, which has no route to the cameras."""

    def __init__(self) -> None:
        self._spaces = {name: _enter_new() for name in ("switch", "cameras", *WORKERS, "head")}
        with self.inside("switch"):
            for bridge in ("cluster", "video"):
                _ip(f"link add {bridge} up type bridge")
        self._plug("head", "cluster", HEAD)
        self._plug("cameras", "video", CAMERAS)
        for number, name in enumerate(WORKERS, 2):
            self._plug(name, "cluster", f"10.90.0.{number}")
            self._plug(name, "video", f"10.91.0.{number}")

    @contextmanager
    def inside(self, name: str) -> Iterator[None]:
        """Sockets and processes that this thread makes meanwhile stay there."""
        with _OWN.open() as home:
            os.setns(self._spaces[name])
            try:
                yield
            finally:
                os.setns(home)

    @contextmanager
    def cut_off(self, name: str) -> Iterator[None]:
        """Its packets to the cluster vanish without notice. It still sees the cameras."""
        with self.inside("switch"):
            _ip(f"link set {name}-cluster nomaster")
        try:
            yield
        finally:
            with self.inside("switch"):
                _ip(f"link set {name}-cluster master cluster")

    def _plug(self, name: str, bridge: str, address: str) -> None:
        far_end = f"eth-{bridge} netns /proc/{os.getpid()}/fd/{self._spaces[name]}"
        with self.inside("switch"):
            _ip(f"link add {name}-{bridge} up master {bridge} type veth peer name {far_end}")
        with self.inside(name):
            _ip(f"address add {address}/24 dev eth-{bridge}")
            _ip(f"link set eth-{bridge} up")


def _enter_new() -> int:
    os.unshare(os.CLONE_NEWNET)
    _ip("link set lo up")
    return os.open(_OWN, os.O_RDONLY)


def _ip(command: str) -> None:
    subprocess.run(["ip", *command.split()], check=True)
