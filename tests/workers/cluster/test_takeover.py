"""Two `sentinel serve` processes on one PostgreSQL, and a cluster with room for one's cameras."""

import json
import signal
from contextlib import ExitStack

from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.postgres import postgres
from tests.support.ray import loopback_cluster
from tests.support.waiting import until

PATIENCE_S = 90
LIVE = '"lobby" is live'


def test_a_frozen_servers_cameras_make_room_for_its_successors(tmp_path, missing):
    with ExitStack() as stack:
        url = stack.enter_context(postgres(missing))
        cluster = stack.enter_context(loopback_cluster("--cores", 1))
        settings = {
            "cameras": [{"id": "lobby", "url": str(write_clip(tmp_path / "still.mp4", rate=5))}],
            "cluster": {"address": cluster.address, "cores_per_camera": 1},
            "workers": {"cameras_per_process": 1},
            "recognition": {"detector": "mediapipe"},
            "database": {"url": url.get_secret_value()},
            "server": {"port": 0},
        }
        (config := tmp_path / "config.yaml").write_text(json.dumps(settings))

        def serve(name):
            data = str(tmp_path / name)
            return stack.enter_context(sentinel("serve", "--config", config, SENTINEL_DATA=data))

        def watches(server, times):
            until(lambda: server.log.count(LIVE) >= times, PATIENCE_S)

        watches(first := serve("first"), 1)
        (second := serve("second")).wait_for("Standing by")

        first.process.send_signal(signal.SIGSTOP)
        stack.callback(first.process.send_signal, signal.SIGCONT)
        second.wait_for("Taking charge")
        watches(second, 1)
        first.process.send_signal(signal.SIGCONT)
        first.wait_for("Standing by")

        seen = first.log.count(LIVE)
        second.process.terminate()
        watches(first, seen + 1)
        assert "Traceback" not in first.log + second.log
