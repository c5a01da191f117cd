"""The server as `serve` assembles it on a cluster, but with the fleet for its camera actors."""

import logging
import secrets
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from multiprocessing.managers import BaseManager
from pathlib import Path

import ray

from benchmarks.site import fleet
from sentinel.cli.service import running
from sentinel.config.loading import load_config
from sentinel.workers.cluster.hosts import ClusterHosts
from sentinel.workers.cluster.remote import ActorWorker
from sentinel.workers.worker import Worker
from tests.support.waiting import until


@dataclass(frozen=True, slots=True)
class Opening:
    address: str
    entry_path: str
    token: str
    config_s: float
    start_s: float


class SiteServer:
    def __init__(self, config_path: Path, head: str) -> None:
        logging.basicConfig(filename=config_path.with_name("server.log"))
        logging.getLogger("sentinel").setLevel(logging.INFO)
        began_s, self._stack = time.monotonic(), ExitStack()
        config = load_config(config_path)
        config_s = time.monotonic() - began_s
        folder = config_path.with_name("data")
        service = self._stack.enter_context(running(config, folder, lambda _: None))
        site = service.site
        service.supervisor.hosts = _FleetHosts(head, config, site.board, site.recorder.submit)
        service.supervisor.start()
        until(lambda: len(site.board.loads) == len(config.cameras), 120)
        start_s = time.monotonic() - began_s
        user = site.users.add("admin", secrets.token_urlsafe(), "admin")
        entry_path, (_, token) = (
            site.invitations.to_enter_as(user),
            site.tokens.add("rig", "admin", user.id),
        )
        self._opening = Opening(service.address, entry_path, token, config_s, start_s)

    def opening(self) -> Opening:
        return self._opening

    def close(self) -> None:
        self._stack.close()


class ServerProcess(BaseManager):
    """Holds a `SiteServer` in a process of its own."""


ServerProcess.register("SiteServer", SiteServer)


class _FleetHosts(ClusterHosts):
    def launch(self, cameras: int) -> Worker:
        find = partial(ray.get_actor, fleet.NAME, namespace=fleet.NAME)
        return ActorWorker(self._board, self._on_finding, self._roll, find, "a fleet")
