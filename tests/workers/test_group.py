import pytest

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.store.records import CameraStatus
from sentinel.workers.group import Group
from tests.support.cameras import hours_from_now

LOBBY, YARD = (Camera(id=name, url=f"{name}.mp4") for name in ("lobby", "yard"))


class FakeWatch:
    def __init__(self, camera):
        self.camera = camera
        self.stopped = self.hung = self.has_ended = False

    def stop(self):
        self.stopped = True

    def status(self, _now_s):
        return CameraStatus("live")

    def load(self, _now_s):
        return None

    def is_hung(self, _now_s):
        return self.hung


@pytest.fixture
def watches():
    return []


@pytest.fixture
def group(watches):
    def begin(camera):
        if camera.rules:
            raise SentinelError("No model knows it.")
        watches.append(FakeWatch(camera))
        return watches[-1]

    group = Group(begin)
    group.follow([LOBBY, YARD])
    return group


def test_only_a_changed_camera_starts_afresh(group, watches):
    group.follow([LOBBY.model_copy(), YARD.model_copy(update={"username": "guard"})])
    assert [watch.stopped for watch in watches] == [False, True, False]


def test_new_words_hours_and_modes_reach_a_watch_without_stopping_it(group, watches):
    words = {"name": "Yard", "location": "North", "instructions": "Run.", "trial": True}
    edited = Camera(id="yard", url="yard.mp4", schedule=hours_from_now(2, 4), **words)
    group.follow([LOBBY, edited])
    assert [(watch.stopped, watch.camera) for watch in watches] == [(False, LOBBY), (False, edited)]


def test_a_camera_that_cannot_begin_is_offline_until_it_is_mended(group):
    group.follow([LOBBY, Camera(id="yard", url="yard.mp4", rules=[{"gesture": "curtsy"}])])
    statuses = group.heartbeat(0).statuses
    assert statuses["lobby"].watched
    assert statuses["yard"] == CameraStatus.lost("No model knows it.")
    group.follow([LOBBY, YARD])
    assert group.heartbeat(0).statuses["yard"].watched


def test_a_hang_ends_the_worker_only_when_no_camera_is_left_working(group, watches):
    watches[1].hung = True
    assert group.heartbeat(0).hung == {"yard"}
    watches[0].hung = True
    with pytest.raises(SentinelError, match="has hung"):
        group.heartbeat(0)


def test_a_hung_thread_is_still_reported_after_its_camera_is_paused(group, watches):
    group.follow([LOBBY])
    watches[1].hung = True
    assert group.heartbeat(0).hung == {"yard"}
    watches[1].has_ended = True
    assert not group.heartbeat(0).hung
