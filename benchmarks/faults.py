"""Kills the server again and again while it takes alerts, and checks what came through.

    python -m benchmarks.faults [--alerts 1000] [--kills 50] [--seed 1]

The store, the outbox and the couriers are the real ones, in a real process. Only the cameras are
simulated. The seed fixes the alerts, the delays and the subscriber's whims; the scheduler decides
which instruction each kill lands on. docs/faults.md has the result.
"""

import argparse
import json
import logging
import multiprocessing
import random
import sqlite3
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import closing, contextmanager, nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from standardwebhooks import Webhook

from tests.support.bare_server import serve
from tests.support.outages import locked_sqlite
from tests.support.receiver import SECRET
from tests.support.sightings import sighting

WHIMS = {"take": 70, "refuse": 15, "hang up": 10, "dawdle": 5}
MOST_FAILURES = 3
"""Of one message. More would only make the run wait for longer retries."""
MEAN_GAP_S = 0.02
LONGEST_START_S = 0.4
LOCKED_S = (0.5, 3.0)
PATIENCE_S = 180


class Subscriber(ThreadingHTTPServer):
    def __init__(self, seed):
        super().__init__(("127.0.0.1", 0), _Request)
        self.seed = seed
        self.message_ids = defaultdict(set)
        self.requests, self.taken = Counter(), Counter()

    def handle_error(self, *_):
        """A kill cuts requests short."""


class _Request(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        event = Webhook(SECRET).verify(body, dict(self.headers))
        if event["type"] != "alert.raised":
            return self._answer(204)
        alert_id = event["data"]["id"]
        server.message_ids[alert_id].add(self.headers["webhook-id"])
        server.requests[alert_id] += 1
        chance = random.Random(f"{server.seed} {alert_id} {server.requests[alert_id]}")
        (whim,) = chance.choices(list(WHIMS), list(WHIMS.values()))
        if whim in ("refuse", "hang up") and server.requests[alert_id] <= MOST_FAILURES:
            return self._answer(503) if whim == "refuse" else None
        time.sleep(0.1 if whim == "dawdle" else 0)
        server.taken[alert_id] += 1
        return self._answer(204)

    def _answer(self, status):
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Run:
    def __init__(self, alerts, seed, folder, subscriber):
        self.chance = random.Random(seed)
        self.ids = [str(uuid.UUID(int=self.chance.getrandbits(128))) for _ in range(alerts)]
        self.database = folder / "sentinel.db"
        self.committed = Counter()
        """How often the server said that it had committed each."""
        self.kills = Counter()
        self._folder = folder
        self._subscriber = subscriber
        self._made = {}

    def kill_while_starting(self):
        with self._server():
            time.sleep(self.chance.uniform(0, LONGEST_START_S))
        self.kills["starting"] += 1

    def kill_while_busy(self, up_to, *, is_locked):
        """Makes the alerts up to this number. The kill comes a random moment after the last."""
        with self._server() as pipe:
            self._await_start(pipe)
            with locked_sqlite(self.database) if is_locked else nullcontext():
                self._offer(pipe, up_to)
                last_s = self.chance.uniform(*(LOCKED_S if is_locked else (0, 2 * MEAN_GAP_S)))
                time.sleep(last_s)
        self.kills["locked" if is_locked else "busy"] += 1

    def finish(self):
        with self._server() as pipe:
            self._await_start(pipe)
            self._offer(pipe, len(self.ids))
            deadline_s = time.monotonic() + PATIENCE_S
            while not self._is_settled() and time.monotonic() < deadline_s:
                time.sleep(0.2)
                self._listen(pipe)

    def query(self, statement):
        with closing(sqlite3.connect(self.database)) as connection:
            return [first for first, *_ in connection.execute(statement)]

    def _is_settled(self):
        waiting = self.query("SELECT id FROM outbox WHERE state = 'pending'")
        return not waiting and len(self.query("SELECT id FROM alerts")) >= len(self.ids)

    @contextmanager
    def _server(self):
        # Forking from a process that has the imports saves two seconds a start.
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.support.bare_server", "tests.support.sightings"])
        url = f"http://127.0.0.1:{self._subscriber.server_port}/"
        settings = {
            "webhooks": [{"id": "flaky", "url": url, "secret": SECRET}],
            "alarms": {"escalate_after": 86400},
        }
        pipe, far_end = context.Pipe()
        with far_end:
            process = context.Process(target=_serve_quietly, args=(far_end, settings, self._folder))
            process.start()
        with pipe:
            try:
                yield pipe
                assert process.is_alive(), "The server ended by itself."
            finally:
                process.kill()
                process.join()
            with suppress(EOFError, OSError):
                self._listen(pipe)

    def _await_start(self, pipe):
        while not (message := pipe.recv()).startswith("http"):
            self.committed[message] += 1

    def _offer(self, pipe, up_to):
        """One that was never confirmed is offered again, so one that was stored may come twice."""
        for track, alert_id in enumerate(self.ids[:up_to]):
            if alert_id not in self._made:
                time.sleep(self.chance.expovariate(1 / MEAN_GAP_S))
                self._made[alert_id] = sighting(id=alert_id, track=track)
            if alert_id not in self.committed:
                pipe.send(self._made[alert_id])
                self._listen(pipe)

    def _listen(self, pipe):
        while pipe.poll():
            if not (message := pipe.recv()).startswith("http"):
                self.committed[message] += 1


def _serve_quietly(*arguments):
    logging.disable()
    serve(*arguments)


def fault_run(alerts, kills, seed):
    with tempfile.TemporaryDirectory() as folder, Subscriber(seed) as subscriber:
        threading.Thread(target=subscriber.serve_forever, daemon=True).start()
        run = Run(alerts, seed, Path(folder), subscriber)
        for number, up_to in enumerate(sorted(run.chance.sample(range(1, alerts + 1), kills))):
            if number % 5 == 0:
                run.kill_while_starting()
            run.kill_while_busy(up_to, is_locked=number % 5 == 2)
        run.finish()
        subscriber.shutdown()
        return _report(run, subscriber)


def _report(run, subscriber):
    stored = set(run.query("SELECT id FROM alerts JOIN snapshots ON alert_id = id"))
    twice = {
        *run.query("SELECT id FROM alerts GROUP BY track HAVING count(*) > 1 OR max(repeats) > 0"),
        *run.query("SELECT alert_id FROM alert_steps GROUP BY alert_id HAVING count(*) > 1"),
        *(alert_id for alert_id, times in run.committed.items() if times > 1),
    }
    return {
        "alerts": len(run.ids),
        "kills": dict(run.kills),
        "confirmed": len(run.committed),
        "stored": len(stored),
        "requests": subscriber.requests.total(),
        "taken_more_than_once": sum(times > 1 for times in subscriber.taken.values()),
        "failures": {
            "committed_and_lost": len(run.committed.keys() - stored),
            "never_stored": len(set(run.ids) - stored),
            "stored_twice": len(twice),
            "never_delivered": len(set(run.ids) - subscriber.taken.keys()),
            "under_several_ids": sum(len(ids) > 1 for ids in subscriber.message_ids.values()),
            "database_damaged": int(run.query("PRAGMA integrity_check") != ["ok"]),
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--alerts", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50, help="a fifth more come during start-up")
    parser.add_argument("--seed", type=int, default=1)
    report = fault_run(**vars(parser.parse_args()))
    print(json.dumps(report, indent=2))
    sys.exit(any(report["failures"].values()))


if __name__ == "__main__":
    main()
