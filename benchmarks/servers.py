"""Times two `sentinel serve` processes on one PostgreSQL: news between them, and takeovers."""

import json
import os
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx

from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from tests.support.clips import write_clip
from tests.support.command import Running, sentinel
from tests.support.dashboard_client import first_admin
from tests.support.outages import stopped_postgres
from tests.support.postgres import postgres
from tests.support.receiver import SECRET, Receiver, receiving
from tests.support.sightings import sighting
from tests.support.waiting import until

_ALERTS = 30
_OUTAGE_S = 30
_PATIENCE_S = 180


def main() -> None:
    with ExitStack() as stack:
        enter = stack.enter_context
        folder, url = Path(enter(tempfile.TemporaryDirectory())), enter(postgres(sys.exit))
        receiver, config = enter(receiving()), folder / "config.yaml"
        settings = {
            "server": {"port": 0},
            "database": {"url": url.get_secret_value()},
            "cameras": [{"id": "lobby", "url": str(write_clip(folder / "clip.mp4"))}],
            "webhooks": [{"id": "dispatch", "url": receiver.url, "secret": SECRET}],
        }
        config.write_text(json.dumps(settings))

        def serve(name: str) -> Running:
            data = str(folder / name)
            server: Running = enter(sentinel("serve", "--config", config, SENTINEL_DATA=data))
            until(lambda: _is_watching(server), _PATIENCE_S)
            return server

        first, second = serve("first"), serve("second")
        database = enter(open_database(url, folder))
        alerts = Alerts(database, Outbox(database, ["dispatch"]))
        _time_news(alerts, enter(first_admin(first)), second, receiver)

        with stopped_postgres(url):
            time.sleep(_OUTAGE_S)
        time.sleep(15)
        print(f"After an outage, the standby took charge: {'Taking charge' in second.log}")

        _time_takeover("SIGSTOP", lambda: os.kill(first.process.pid, signal.SIGSTOP), second)
        os.kill(first.process.pid, signal.SIGCONT)
        first.wait_for("Standing by")
        _time_takeover("SIGTERM", second.process.terminate, first)
        second = serve("second")
        _time_takeover("SIGKILL", first.process.kill, second)
        doubled = len(receiver.ids) - len(set(receiver.ids))
        print(f"{len(receiver.ids)} messages, {doubled} doubled. Load: {os.getloadavg()[1]:.1f}")


def _is_watching(server: Running) -> bool:
    return bool(server.health()["cameras"]["watched"])


def _time_news(alerts: Alerts, page: httpx.Client, standby: Running, receiver: Receiver) -> None:
    """From the click on one server to the news on a page of the other, and at the webhook."""
    api = httpx.URL(standby.link()).join("/api/v1/")
    delays_s: dict[str, list[float]] = {"other page": [], "webhook": []}

    def shown_at_s(alert_id: str) -> float:
        revision = ""
        while True:
            state = page.get("state", params={"revision": revision}).json()
            revision, listed = state["revision"], state["alerts"] or ()
            if any(each["id"] == alert_id and each["owner"] for each in listed):
                return time.monotonic()

    def received_at_s(count: int) -> float:
        until(lambda: len(receiver.ids) >= count)
        return time.monotonic()

    for number in range(_ALERTS):
        alerts.record(seen := sighting(track=number))
        received_at_s(2 * number + 1)
        with ThreadPoolExecutor() as pool:
            waits = pool.submit(shown_at_s, seen.id), pool.submit(received_at_s, 2 * number + 2)
            time.sleep(0.2)
            clicked_at_s = time.monotonic()
            page.post(api.join(f"alerts/{seen.id}/acknowledge")).raise_for_status()
        for delays, wait in zip(delays_s.values(), waits, strict=True):
            delays.append(wait.result() - clicked_at_s)
    for name, delays in delays_s.items():
        print(f"To the {name}: median {statistics.median(delays):.2f} s, most {max(delays):.2f} s")


def _time_takeover(name: str, end: Callable[[], None], successor: Running) -> None:
    ended_at_s = time.monotonic()
    end()
    # Each look costs a request, and takes time from the servers.
    for stage, is_reached in {
        "in charge": lambda: successor.health()["in_charge"],
        "watching": lambda: _is_watching(successor),
    }.items():
        until(lambda is_reached=is_reached: is_reached() or time.sleep(0.1), _PATIENCE_S)
        print(f"After {name}, {stage} in {time.monotonic() - ended_at_s:.1f} s", flush=True)


if __name__ == "__main__":
    main()
