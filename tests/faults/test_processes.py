"""`kill -9` of each process of a real `sentinel serve`."""

import json
import os
import signal
from pathlib import Path

from tests.support.clips import write_clip
from tests.support.command import is_running, sentinel
from tests.support.waiting import until


def children_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return {int(child) for each in lists for child in each.read_text().split()}


def test_the_server_outlasts_all_its_children_and_none_outlasts_it(tmp_path):
    write_clip(tmp_path / "clip.mp4")
    cameras = [{"id": "good", "url": "clip.mp4"}, {"id": "down", "url": "absent.mp4"}]
    settings = {"cameras": cameras, "server": {"port": 0}, "alarms": {"fault_after": 1}}
    (tmp_path / "config.yaml").write_text(json.dumps(settings))
    with sentinel("serve", "--config", tmp_path / "config.yaml") as server:
        until(lambda: server.health()["cameras"]["watched"], 180)
        server.wait_for("SYSTEM ALERT: Camera lost: down")
        first = children_of(server.process.pid)
        assert first > set(server.children()), "multiprocessing has a helper beside the worker"
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        server.wait_for('Camera "good" is offline')
        until(lambda: server.health()["cameras"]["watched"], 180)
        second = children_of(server.process.pid)
        server.process.kill()
        until(lambda: not any(map(is_running, second)))
