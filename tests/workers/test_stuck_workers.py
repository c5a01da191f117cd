"""Real worker processes whose decoders hang and crash, on real RTSP cameras."""

import json
import logging
import multiprocessing
from contextlib import closing

import psutil
import pytest

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.workers.process import LocalHosts
from sentinel.workers.supervisor import Supervisor
from tests.support import decoders
from tests.support.clips import quadrants, write_clip
from tests.support.command import is_running, sentinel
from tests.support.mediamtx import free_port, publishing, rtsp_server
from tests.support.proxy import rtsp_proxy
from tests.support.waiting import until

PASSWORD = "hunter2#@/"


@pytest.fixture(scope="module")
def server(missing, tmp_path_factory):
    clip = write_clip(tmp_path_factory.mktemp("stuck") / "clip.mp4", rate=10)
    with (
        rtsp_server(missing, login=("guard", PASSWORD)) as running,
        publishing(clip, f"{running.url}/good", loop=True),
    ):
        yield running


def address(url, path, password=PASSWORD):
    return f"{url}/{path}".replace("//", f"//guard:{password}@")


@pytest.mark.parametrize("width", [decoders.HANGS_AT_PX, decoders.CRASHES_AT_PX])
def test_a_worker_whose_decoder_fails_is_ended_and_its_cameras_come_back(
    server, width, tmp_path, caplog, capfd
):
    caplog.set_level(logging.INFO)
    others = set(multiprocessing.active_children())
    board = Board(Camera(id=name, url=address(server.url, name)) for name in ("good", "bad"))
    poison = write_clip(tmp_path / "poison.mp4", [quadrants(width)] * 10, rate=10)
    config = Config(recognition={"detector": "mediapipe"})
    with closing(Supervisor(config, board, print)) as boss:
        boss.hosts = LocalHosts(config, board, print, decoders.run_fragile_worker)
        boss.start()
        until(lambda: board.statuses["good"].watched, 180)
        (pid,) = (child.pid for child in set(multiprocessing.active_children()) - others)
        with publishing(poison, f"{server.url}/bad", loop=True):
            until(lambda: not is_running(pid), 180)
        with publishing(write_clip(tmp_path / "sound.mp4"), f"{server.url}/bad", loop=True):
            until(lambda: all(status.watched for status in board.statuses.values()), 180)
    assert "Moving to a separate worker: bad." in caplog.text
    assert "hunter2" not in caplog.text + "".join(capfd.readouterr())


def test_no_password_shows_and_a_stuck_worker_ends_with_its_killed_server(server, tmp_path):
    with rtsp_proxy(server.url) as proxy:
        urls = {
            "good": address(proxy.url, "good"),
            "wrong": address(server.url, "good", "hunter2/not"),
            "absent": address(server.url, "absent?password=hunter2"),
            "down": address(f"rtsp://127.0.0.1:{free_port()}", "good"),
        }
        cameras = [{"id": name, "url": url} for name, url in urls.items()]
        config = tmp_path / "config.yaml"
        config.write_text(json.dumps({"cameras": cameras, "server": {"port": 0}}))
        with sentinel("serve", "--config", config) as running:
            for words in ('"good" is live', "refused the login", "no such stream", "unreachable"):
                running.wait_for(words)
            family = psutil.Process(running.process.pid).children(recursive=True)
            shown = [running.health(), [(each.cmdline(), each.environ()) for each in family]]
            proxy.links[0].is_video_dead = True
            running.wait_for('"good" is offline')
            running.process.kill()
            until(lambda: not any(is_running(each.pid) for each in family))
            assert "hunter2" not in f"{shown}{running.out}{running.log}"
