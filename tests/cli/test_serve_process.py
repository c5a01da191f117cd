"""How `sentinel serve` starts, stops and looks after its workers."""

import json
import os
import signal
import socket

import pytest

from tests.support.clips import write_clip
from tests.support.command import is_running, sentinel
from tests.support.waiting import until


@pytest.fixture
def serve(tmp_path):
    write_clip(tmp_path / "clip.mp4")

    def serve(**changes):
        usual = {"cameras": [{"id": "good", "url": "clip.mp4"}], "server": {"port": 0}}
        (tmp_path / "config.yaml").write_text(json.dumps(usual | changes))
        return sentinel("serve", "--config", tmp_path / "config.yaml")

    return serve


def watching(server):
    return server.health()["cameras"]["watched"]


def refusal(starting):
    with starting as server:
        assert server.process.wait(180) == 1
        assert server.out == ""
        assert "Traceback" not in server.log
        assert "Restarting" not in server.log
        return server.log.splitlines()[-1]


def test_a_killed_worker_is_replaced_while_the_others_carry_on(serve):
    cameras = [{"id": "good", "url": "clip.mp4"}, {"id": "bad", "url": "absent.mp4"}]
    with serve(cameras=cameras, workers={"cameras_per_process": 1}) as server:
        until(lambda: watching(server) == 1)
        server.wait_for('Camera "bad" is offline.*absent.mp4')
        first, second = sorted(server.children())
        os.kill(first, signal.SIGKILL)
        server.wait_for('Camera "good" is offline')
        until(lambda: watching(server) == 1, 180)
        workers = server.children()
        assert len(workers) == 2
        assert second in workers

        server.process.terminate()
        assert server.process.wait(30) == 0
        assert not any(map(is_running, workers))


def test_no_worker_outlives_a_killed_server(serve):
    with serve() as server:
        until(lambda: watching(server))
        (worker,) = server.children()
        server.process.kill()
        until(lambda: not is_running(worker))


def test_ctrl_c_while_a_worker_is_starting_stops_quietly(serve):
    with serve() as server:
        (worker,) = until(server.children)
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(30) == 0
        assert not is_running(worker)
        assert "Traceback" not in server.log


def test_a_missing_model_is_an_error_at_start(serve):
    assert "absent.onnx" in refusal(serve(recognition={"models": ["absent.onnx"]}))


def test_a_rule_for_an_unknown_gesture_is_an_error_at_start(serve):
    assert '"curtsy", which no model knows' in refusal(serve(rules=[{"gesture": "curtsy"}]))


def test_a_busy_port_is_an_error(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: Address already in use" in refusal(serve(server={"port": port}))


def test_a_second_server_on_one_data_folder_is_an_error(serve):
    with serve(cameras=[]) as first:
        first.link()
        assert "already using the data folder" in refusal(serve(cameras=[]))
