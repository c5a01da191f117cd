import multiprocessing
import os
import signal
from contextlib import closing

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.workers import keeper, supervisor
from tests.support.clips import write_clip
from tests.support.command import is_running
from tests.support.waiting import until


def test_a_worker_that_stops_answering_is_killed_and_replaced(tmp_path, monkeypatch, caplog):
    camera = Camera(id="lobby", url=str(write_clip(tmp_path / "clip.mp4")))
    config = Config(cameras=[camera], recognition={"detector": "mediapipe"})
    board, others = Board(config.cameras), set(multiprocessing.active_children())
    with closing(supervisor.Supervisor(config, board, lambda _: None)) as workers:
        workers.start()
        until(lambda: board.statuses["lobby"].watched)
        (pid,) = (child.pid for child in set(multiprocessing.active_children()) - others)
        with monkeypatch.context() as patch:
            patch.setattr(keeper, "SILENT_AFTER_S", 1.0)
            os.kill(pid, signal.SIGSTOP)
            until(lambda: not board.statuses["lobby"].watched)
        assert not is_running(pid)
        until(lambda: board.statuses["lobby"].watched, 180)
    assert "has not answered" in caplog.text
