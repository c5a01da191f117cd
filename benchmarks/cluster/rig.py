"""A whole site: a head with the server, two workers, PostgreSQL, a camera and a subscriber."""

import json
import re
import secrets
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from os import environ
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine, text

from benchmarks.cluster.network import CAMERAS, HEAD, WORKERS, Network
from benchmarks.cluster.signals import signalling_at
from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.dashboard_client import first_admin, placement
from tests.support.mediamtx import rtsp_server
from tests.support.postgres import postgres
from tests.support.ray import LoopbackCluster
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

SIGNALLED, STILL = ("gate", "lobby"), ("shop", "yard")
CAMERA_IDS = (*SIGNALLED, *STILL)
PATIENCE_S = 180


class Rig:
    def __init__(self, resources: ExitStack, folder: Path) -> None:
        """Each worker has room for all the cameras, and each group has one of either kind."""
        self._enter = enter = resources.enter_context
        self._resources = resources
        environ.update(RAY_AUTH_TOKEN=secrets.token_hex(32), SENTINEL_DATA=str(folder / "data"))
        self.network = Network()
        with self.network.inside("cameras"):
            self.camera_url = f"{enter(rtsp_server(sys.exit, host=CAMERAS)).url}/signal"
            self.timetable = enter(signalling_at(self.camera_url, folder))
        self.database_url = enter(postgres(sys.exit))
        self.receiver = enter(receiving())
        still = str(write_clip(folder / "still.mp4", rate=5))
        urls = dict.fromkeys(SIGNALLED, self.camera_url) | dict.fromkeys(STILL, still)
        settings = {
            "cameras": [{"id": key, "url": url} for key, url in urls.items()],
            "cluster": {"address": f"{HEAD}:6379", "cores_per_camera": 0.5},
            "workers": {"cameras_per_process": 2},
            "database": {"url": self.database_url.get_secret_value()},
            "webhooks": [{"id": "desk", "url": self.receiver.url, "secret": SECRET}],
            "server": {"port": 8080},
        }
        self._config = folder / "config.yaml"
        self._config.write_text(json.dumps(settings))
        self.servers: list[Any] = []
        self.start_cluster()
        self.api = enter(first_admin(self.serve()))

    def start_cluster(self) -> None:
        self.cluster = LoopbackCluster(self._resources)
        self.cluster.address = f"{HEAD}:6379"
        self.cluster.add("head", "--no-cameras")
        for name in WORKERS:
            self.join(name)

    def join(self, name: str) -> None:
        with self.network.inside(name):
            self.cluster.add(name, "--cores", 2)

    def serve(self) -> Any:
        self.servers.append(self._enter(sentinel("serve", "--config", self._config)))
        self.servers[-1].link()
        return self.servers[-1]

    def placement(self) -> dict[str, str]:
        return dict(placement(self.api))

    def busiest(self) -> str:
        return Counter(self.placement().values()).most_common(1)[0][0]

    def watches_all(self, without: str = "") -> bool:
        machines = self.placement().values()
        return len(machines) == len(CAMERA_IDS) and without not in machines

    def seconds_until(self, condition: Callable[[], object], since_s: float) -> float:
        until(condition, PATIENCE_S)
        return round(time.monotonic() - since_s, 1)

    def committed(self) -> list[str]:
        """The server logs each alert just after its commit."""
        logs = "".join(server.log for server in self.servers)
        return re.findall(r"ALERT: .* id ([\w-]+)\.", logs)

    def stored(self) -> dict[str, tuple[str, int]]:
        """Each alert's camera, and the number of its signal."""
        engine = create_engine(self.database_url.get_secret_value())
        with engine.connect() as connection:
            rows = connection.execute(text("SELECT id, camera_id, raised_at FROM alerts")).all()
        engine.dispose()
        return {key: (camera, self._number_at(at)) for key, camera, at in rows}

    def delivered(self) -> list[str]:
        bodies = self.receiver.bodies
        return [body["data"]["id"] for body in bodies if body["type"] == "alert.raised"]

    def _number_at(self, at: datetime) -> int:
        return self.timetable.number_at(at.replace(tzinfo=at.tzinfo or UTC).timestamp())
