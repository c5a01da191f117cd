"""Runs `sentinel serve` against published cameras, and measures it from outside."""

import io
import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cameras.publisher import Signal, camera_id, publishing
from benchmarks.processes import own_cpu_s, tree_cpu_s, tree_pss_mb
from sentinel.store.database import open_database
from sentinel.store.tokens import Tokens
from sentinel.store.users import Users
from tests.support.command import sentinel
from tests.support.mediamtx import rtsp_server
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

SETTLE_S = 10.0
"""Left out: models are compiled for each size that they meet."""
SAMPLE_EVERY_S = 5.0
EARLIEST_S, LATEST_S = -1.0, 8.0
"""An alert this near a third fold is that signal's. Any other is false."""


@dataclass(frozen=True)
class Result:
    seconds: float
    start_up_cpu_s: float
    cpu_s: float
    """Of Sentinel's whole process tree, over `seconds`."""
    rig_cpu_s: float
    peak_pss_mb: float
    signals: list[tuple[Signal, float | None]]
    """Each with the time from its third fold to its webhook, or None if it was missed."""
    false_alerts: list[str]
    """Their cameras."""
    counts: dict[str, Counter]
    """How much each of the cameras' counters grew, by metric and camera."""
    health: list[dict]
    """Every sample of /healthz."""
    system_alerts: list[str]
    log: str

    @property
    def latencies_s(self):
        return [latency_s for _, latency_s in self.signals if latency_s is not None]


def measure(cameras, seconds, settings=None):
    """`settings` are added to config.yaml."""
    with ExitStack() as stack:
        enter, arrivals = stack.enter_context, []
        # The server's log is printed as it stops.
        enter(redirect_stdout(io.StringIO()))
        rtsp = enter(rtsp_server(sys.exit))
        receiver = enter(receiving(lambda: _note_arrival(receiver, arrivals)))
        publisher = enter(publishing(rtsp.url, cameras))
        settings = _settings(rtsp.url, len(cameras), receiver.url) | (settings or {})
        server, client = serve(stack, settings)
        until(lambda: client.get("/healthz").json()["cameras"]["watched"] == len(cameras), 180)
        time.sleep(SETTLE_S)
        tree, rig = server.process.pid, (os.getpid(), rtsp.process.pid)
        counts, start_up_cpu_s, rig_cpu_s = _counts(client), tree_cpu_s(tree), own_cpu_s(*rig)
        publisher.began_s, memory_mb, health = time.monotonic(), [], []
        while (left_s := publisher.began_s + seconds - time.monotonic()) > 0:
            time.sleep(min(left_s, SAMPLE_EVERY_S))
            memory_mb.append(tree_pss_mb(tree))
            health.append(client.get("/healthz").json())
        signals, false_alerts = _match(publisher.signals, arrivals, publisher.began_s)
        return Result(
            seconds=time.monotonic() - publisher.began_s,
            start_up_cpu_s=start_up_cpu_s,
            cpu_s=tree_cpu_s(tree) - start_up_cpu_s,
            rig_cpu_s=own_cpu_s(*rig) - rig_cpu_s,
            peak_pss_mb=max(memory_mb),
            signals=signals,
            false_alerts=false_alerts,
            counts={name: now - counts[name] for name, now in _counts(client).items()},
            health=health,
            system_alerts=[
                each["summary"] for each in client.get("/api/v1/system-alerts").json()["alerts"]
            ],
            log=server.log,
        )


def _settings(rtsp_url, count, webhook_url):
    return {
        "cameras": [
            {"id": name, "url": f"{rtsp_url}/{name}"} for name in map(camera_id, range(count))
        ],
        "webhooks": [
            {"id": "rig", "url": webhook_url, "secret": SECRET, "events": ["alert.raised"]}
        ],
        "server": {"port": 0},
    }


def serve(stack, settings):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (config := folder / "config.yaml").write_text(json.dumps(settings))
    config.chmod(0o600)
    with open_database(None, folder) as database:
        user = Users(database).add("monitor", SECRET, "operator")
        _, token = Tokens(database).add("rig", "operator", user.id)
    server = stack.enter_context(sentinel("serve", "--config", config, SENTINEL_DATA=str(folder)))
    headers = {"Authorization": f"Bearer {token}"}
    client = httpx.Client(base_url=server.link(), headers=headers, trust_env=False, timeout=30)
    return server, stack.enter_context(client)


def _note_arrival(receiver, arrivals):
    """One subscriber's messages come one at a time."""
    arrivals.append((time.monotonic(), receiver.bodies[-1]["data"]["camera"]["id"]))
    return 204


def _match(signals, arrivals, began_s):
    left, matched = [each for each in arrivals if each[0] >= began_s], []
    for signal in signals:
        answers = (
            (at_s, camera)
            for at_s, camera in left
            if camera == signal.camera and EARLIEST_S < at_s - signal.folded_at_s < LATEST_S
        )
        if answer := next(answers, None):
            left.remove(answer)
        matched.append((signal, answer[0] - signal.folded_at_s if answer else None))
    return matched, [camera for _, camera in left]


def _counts(client):
    counts = {}
    for family in text_string_to_metric_families(client.get("/api/v1/metrics").text):
        if family.type == "counter" and family.name.startswith("sentinel_camera_"):
            by_camera = counts[family.name.removeprefix("sentinel_camera_")] = Counter()
            for sample in family.samples:
                by_camera[sample.labels["camera"]] += sample.value
    return counts
