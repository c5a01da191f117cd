"""Starts the database, the fleet, the server, the browser and the subscriber, and times alerts."""

import os
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, closing
from multiprocessing import get_context
from pathlib import Path

import psutil
import ray
from playwright.sync_api import sync_playwright
from sqlalchemy import create_engine, text

from benchmarks.dashboard import VIEWPORT, WATCH
from benchmarks.processes import own_cpu_s, tree_cpu_s
from benchmarks.site import conditions, fleet
from benchmarks.site.room import Room
from benchmarks.site.server import ServerProcess
from sentinel.workers.cluster.connection import connect
from tests.support.postgres import postgres
from tests.support.ray import loopback_cluster
from tests.support.receiver import SECRET, receiving

# Notes when the frame that first holds each alert's card has been drawn.
_NOTE_CARDS = """() => {
  window.drawnAt = {};
  new MutationObserver((changes) => {
    const cards = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    const note = () =>
      cards.forEach(({ dataset }) => (drawnAt[dataset.alertId] ??= Date.now() / 1e3));
    requestAnimationFrame(() => scheduler.postTask(note, { priority: "user-blocking" }));
  }).observe(document.getElementById("open-alerts"), { childList: true });
}"""


class Rig:
    """It all stops when `stack` closes."""

    def __init__(self, stack: ExitStack, cameras: int) -> None:
        enter = stack.enter_context
        self.pictures = conditions.film()
        self.folder = Path(enter(tempfile.TemporaryDirectory()))
        self._signalled_at: dict[str, float] = {}
        self._posted_at: dict[str, float] = {}
        # On a site, neither browsers nor camera workers run on the server's cores.
        cores = sorted(os.sched_getaffinity(0))
        server_cores, other_cores = cores[::2], cores[1::2] or cores
        os.sched_setaffinity(0, server_cores)
        url = enter(postgres(sys.exit, durable=True)).get_secret_value()
        server = enter(ServerProcess(ctx=get_context("spawn")))
        os.sched_setaffinity(0, other_cores)
        self.receiver = enter(receiving(self._answer))
        self._database = create_engine(url, isolation_level="AUTOCOMMIT")
        stack.callback(self._database.dispose)
        config = self.folder / "config.yaml"
        webhook = {"id": "dispatch", "url": self.receiver.url, "secret": SECRET, "events": ["*"]}
        conditions.write_config(config, cameras, url, webhook)
        cluster = enter(loopback_cluster())
        self._ray_pid = cluster.machines["head"].process.pid
        connect(cluster.address)
        stack.callback(ray.shutdown)
        # Each of the server's calls waits in a thread.
        options = {"name": fleet.NAME, "namespace": fleet.NAME, "max_concurrency": cameras // 4 + 8}
        self.fleet = ray.remote(fleet.Fleet).options(**options).remote(self.pictures)
        self.traffic()
        self.opening = enter(closing(server.SiteServer(config, cluster.address))).opening()
        self.server_pid = server._process.pid
        self._database_pid = psutil.Process(self.ask_database("SELECT pg_backend_pid()")).ppid()
        others = psutil.Process().children()
        chromium = enter(sync_playwright()).chromium
        (self._browser,) = set(psutil.Process().children()).difference(others)
        browser = chromium.launch(executable_path=shutil.which("chromium"))
        self.page = browser.new_page(base_url=self.opening.address, viewport=VIEWPORT)
        self.page.add_init_script(WATCH)
        self.page.goto(self.opening.entry_path)
        self.room = enter(closing(Room(self.opening, cameras)))

    def load_s(self, path: str, selector: str) -> float:
        """Until the page has drawn its data."""
        self.page.evaluate("(selector) => { window.name = selector }", selector)
        self.page.goto(path, wait_until="commit")
        return self.page.evaluate("window.shown")["sinceLoad"] / 1000

    def open_wall(self) -> None:
        self.load_s("/", "#wall .tile.showing")
        self.page.evaluate(_NOTE_CARDS)

    def signal(self, numbers: Iterable[int]) -> list[str]:
        """Someone signals on each of these cameras, now. Returns the ids of their alerts."""
        alerts = {conditions.camera_id(number): str(uuid.uuid4()) for number in numbers}
        self._signalled_at |= dict.fromkeys(alerts.values(), time.time())
        ray.get(self.fleet.signal.remote(alerts))
        return list(alerts.values())

    def delays_s(self, alert_ids: list[str]) -> tuple[list[float], list[float]]:
        """To the wall and to the subscriber. One that has not arrived counts as infinite."""
        wall, webhook = (
            [arrivals.get(key, float("inf")) - self._signalled_at[key] for key in alert_ids]
            for arrivals in (self.page.evaluate("drawnAt"), self._posted_at)
        )
        return wall, webhook

    def lose(self, numbers: range) -> None:
        ray.get(self.fleet.lose.remote(numbers))

    def traffic(self) -> tuple[int, int]:
        return ray.get(self.fleet.traffic.remote())

    def cpu_s(self) -> dict[str, float]:
        return {
            "server": own_cpu_s(self.server_pid),
            "PostgreSQL": tree_cpu_s(self._database_pid),
            "Chromium": tree_cpu_s(self._browser.pid),
            "Ray and the fleet": tree_cpu_s(self._ray_pid),
            "the rest of the rig": own_cpu_s(os.getpid()),
        }

    def ask_database(self, query: str):
        with self._database.connect() as connection:
            return connection.scalar(text(query))

    def _answer(self) -> int:
        """One subscriber's messages come one at a time."""
        if (body := self.receiver.bodies[-1])["type"] == "alert.raised":
            self._posted_at.setdefault(body["data"]["id"], time.time())
            self.room.expect(body["data"]["id"])
        time.sleep(conditions.ANSWER_S)
        return 204
