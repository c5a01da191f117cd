"""The rest of the control room: a guard who handles alerts, further walls, and a monitor."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import httpx

from benchmarks.site import conditions
from benchmarks.site.server import Opening

_TILES = 48
_PERIOD_PER_PICTURE_S = 0.015


class Room:
    def __init__(self, opening: Opening, cameras: int) -> None:
        self.times_s: dict[str, list[float]] = defaultdict(list)
        """Of the monitor's requests, by path."""
        self.client = httpx.Client(
            base_url=opening.address,
            headers={"Authorization": f"Bearer {opening.token}"},
            event_hooks={"response": [httpx.Response.raise_for_status]},
            trust_env=False,
            timeout=60,
        )
        self._unhandled: SimpleQueue[tuple[str, float] | None] = SimpleQueue()
        self._closed = threading.Event()
        jobs: list[Callable[[], None]] = [self._handle, self._monitor]
        for wall in range(1, conditions.OTHER_WALLS + 1):
            ids = [conditions.camera_id((wall * _TILES + n) % cameras) for n in range(_TILES)]
            jobs += [self._follow_state, partial(self._follow_pictures, ",".join(ids))]
        self._threads = ThreadPoolExecutor(len(jobs))
        self._jobs = [self._threads.submit(job) for job in jobs]

    def expect(self, alert_id: str) -> None:
        self._unhandled.put((alert_id, time.monotonic() + conditions.HANDLED_AFTER_S))

    def close(self) -> None:
        """Raises if any request failed, since the server then had less to do than it should."""
        self._closed.set()
        self._unhandled.put(None)
        self._threads.shutdown()
        self.client.close()
        for job in self._jobs:
            job.result()

    def _handle(self) -> None:
        while job := self._unhandled.get():
            alert_id, due_s = job
            if not self._closed.wait(max(due_s - time.monotonic(), 0)):
                self.client.post(f"/api/v1/alerts/{alert_id}/acknowledge")
                self.client.post(f"/api/v1/alerts/{alert_id}/resolve", json={"outcome": "drill"})

    def _monitor(self) -> None:
        while not self._closed.wait(conditions.SCRAPE_S):
            self.times_s["metrics"].append(
                self.client.get("/api/v1/metrics").elapsed.total_seconds()
            )

    def _follow_state(self) -> None:
        seen = {}
        while not self._closed.is_set():
            state = self.client.get("/api/v1/state", params=seen).json()
            seen = {key: state[key] for key in ("revision", "cameras_revision")}

    def _follow_pictures(self, ids: str) -> None:
        cursor, due_s = 0.0, 0.0
        while not self._closed.wait(max(due_s - time.monotonic(), 0)):
            asked_s = time.monotonic()
            query = {"cursor": cursor, "cameras": ids}
            answer = self.client.get("/api/v1/previews", params=query).json()
            period_s = max(0.125, _PERIOD_PER_PICTURE_S * len(answer["previews"]))
            cursor, due_s = answer["cursor"], asked_s + period_s
