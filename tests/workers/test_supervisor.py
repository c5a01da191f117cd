import logging
import multiprocessing
import os
import signal
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board, Pause
from sentinel.workers import keeper, process
from sentinel.workers.supervisor import Supervisor
from sentinel.workers.worker import Worker
from tests.support.clips import write_clip
from tests.support.command import is_running
from tests.support.waiting import until


class Rig:
    def __init__(self, clip):
        self.board = Board([])
        self._clip = clip
        self._others = set(multiprocessing.active_children())

    def camera(self, camera_id, **settings):
        return Camera(id=camera_id, url=str(self._clip), **settings)

    def pids(self):
        return {child.pid for child in set(multiprocessing.active_children()) - self._others}

    def until_watched(self, *ids):
        until(lambda: all(self.board.statuses[each].watched for each in ids), 180)


@pytest.fixture
def rig(tmp_path):
    rig = Rig(write_clip(tmp_path / "clip.mp4"))
    config = Config(recognition={"detector": "mediapipe"})
    with closing(Supervisor(config, rig.board, lambda _: None)) as supervisor:
        supervisor.start()
        yield rig


def test_cameras_come_change_and_go_without_disturbing_their_neighbour(rig, caplog):
    caplog.set_level(logging.INFO)
    board, lobby, yard = rig.board, rig.camera("lobby"), rig.camera("yard")
    assert not rig.pids()
    board.arrange([lobby], {})
    rig.until_watched("lobby")
    (pid,) = rig.pids()
    caplog.clear()

    board.arrange([lobby, rig.camera("yard", rules=[{"gesture": "curtsy"}])], {})
    until(lambda: "no model knows" in board.statuses["yard"].detail)
    board.arrange([lobby, yard], {})
    rig.until_watched("yard")
    board.arrange([lobby, yard], {"yard": Pause("guard", datetime.now(UTC) + timedelta(seconds=1))})
    assert board.statuses["yard"].state == "paused"
    rig.until_watched("yard")
    assert rig.pids() == {pid}
    assert not any(f'"lobby" is {state}' in caplog.text for state in ("offline", "connecting"))

    board.arrange([], {})
    until(lambda: not is_running(pid))


def test_a_group_that_crashes_as_it_begins_is_split(rig):
    rig.board.arrange([rig.camera("lobby"), rig.camera("yard")], {})
    rig.until_watched("lobby", "yard")
    (pid,) = rig.pids()
    os.kill(pid, signal.SIGUSR1)
    until(lambda: len(rig.pids() - {pid}) == 2)
    rig.until_watched("lobby", "yard")


def test_a_hung_camera_moves_out_and_its_old_worker_is_replaced(rig, monkeypatch):
    workers = []

    class FakeWorker(Worker):
        alive = True

        def __init__(self, board, on_finding, *_):
            super().__init__(board, on_finding)
            self.ready, self.watching = True, []
            workers.append(self)

        def order(self, orders):
            self.heard_at_s, self.watching = time.monotonic(), [each.id for each in orders.cameras]

        def end(self):
            self.alive, self.watching = False, []
            return "Stopped."

    monkeypatch.setattr(process, "WorkerProcess", FakeWorker)
    rig.board.arrange([rig.camera("lobby"), rig.camera("yard")], {})
    until(lambda: [worker.watching for worker in workers] == [["lobby", "yard"]])
    workers[0].hung = frozenset({"yard"})
    until(lambda: sorted(worker.watching for worker in workers) == [[], ["lobby"], ["yard"]])
    assert not workers[0].alive


def test_a_worker_that_stops_answering_is_killed_and_replaced(rig, monkeypatch, caplog):
    rig.board.arrange([rig.camera("lobby")], {})
    rig.until_watched("lobby")
    (pid,) = rig.pids()
    with monkeypatch.context() as patch:
        patch.setattr(keeper, "SILENT_AFTER_S", 1.0)
        os.kill(pid, signal.SIGSTOP)
        until(lambda: not rig.board.statuses["lobby"].watched)
    assert not is_running(pid)
    rig.until_watched("lobby")
    assert "has not answered" in caplog.text
