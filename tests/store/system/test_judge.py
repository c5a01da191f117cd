from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.config.alarms import Alarms
from sentinel.config.camera import Camera
from sentinel.store.board import Board, Pause
from sentinel.store.records import CameraStatus
from sentinel.store.system.judge import Judge
from sentinel.store.system.survey import CameraSurvey

CAMERAS = [Camera(id=name, url="clip.mp4") for name in ("door", "hall", "lobby", "roof", "yard")]
LIVE, CONNECTING = CameraStatus("live"), CameraStatus("connecting")
LOST = CameraStatus.lost("It does not answer.")
SLOW = CameraStatus("behind", "It is skipping frames.", "slow")
BLACK = CameraStatus("live", "Its picture is black.", "black")


class Site:
    """A real board, looked over once for each simulated second."""

    def __init__(self, still_open=(), at_start=LIVE):
        self.board = Board(CAMERAS)
        self.judge = Judge(Alarms(), still_open)
        self.events = []
        self._survey = CameraSurvey(self.board)
        self._now_s = 0
        self.run(0, **{camera.id: at_start for camera in CAMERAS})

    def run(self, seconds, **statuses):
        """Returns the types of the events that come meanwhile."""
        for camera_id, status in statuses.items():
            self.board.set_status(camera_id, status)
        before = len(self.events)
        for _ in range(seconds):
            self._now_s += 1
            readings = self._survey.read(self._now_s)
            self.events += self.judge.update(readings, self._now_s, datetime.now(UTC))
        return [event.type for event in self.events[before:]]

    @property
    def alert(self):
        (alert,) = self.judge.open.values()
        return alert


@pytest.fixture
def site():
    return Site()


def test_a_lost_camera_raises_one_alert_which_clears_when_it_stays_back(site):
    assert site.run(3600, door=LOST) == ["system.raised", "camera.lost"]
    assert (site.alert.summary, site.alert.detail) == ("Camera lost: door", "It does not answer.")
    assert site.run(25, door=LIVE) == []
    assert site.alert.mending
    assert site.run(10) == ["camera.back", "system.cleared"]
    assert not site.judge.open
    assert [event.alert.sequence for event in site.events] == [1, 2, 3, 4]


def test_a_short_outage_now_and_then_raises_nothing(site):
    for _ in range(20):
        assert site.run(10, door=LOST) + site.run(60, door=LIVE) == []


@pytest.mark.parametrize("fault", ["black", "covered", "frozen"])
def test_a_bad_picture_raises_one_alert(site, fault):
    assert site.run(600, hall=CameraStatus("live", "Look at it.", fault)) == ["system.raised"]
    assert site.alert.summary == f"Picture {fault}: hall"
    assert site.run(60, hall=LIVE) == ["system.cleared"]


def test_a_slow_machine_raises_one_alert_whichever_cameras_lag(site):
    assert site.run(12, door=SLOW) + site.run(100, door=LIVE) == []
    assert site.run(60, door=SLOW) + site.run(60, door=LIVE, yard=SLOW) == ["system.raised"]
    assert site.alert.kind == "slow"
    assert site.run(40, yard=LIVE) == ["system.cleared"]


def test_cameras_lost_together_make_one_alert_and_come_back_one_by_one(site):
    for camera in CAMERAS:
        site.run(2, **{camera.id: LOST})
    assert site.run(60) == ["system.raised"] + ["camera.lost"] * 5
    assert site.alert.summary == "5 cameras lost: door, hall, lobby and 2 more"
    assert site.run(40, door=LIVE, hall=LIVE, lobby=LIVE, roof=LIVE) == ["camera.back"] * 4
    assert site.alert.summary == "Camera lost: yard"
    assert site.run(40, yard=LIVE) == ["camera.back", "system.cleared"]


def test_an_acknowledged_alert_does_not_hide_a_camera_lost_later(site):
    site.run(20, door=LOST)
    site.judge.acknowledge(site.alert.id, "night", datetime.now(UTC))
    assert site.run(20, yard=LOST) == ["system.raised", "camera.lost"]
    assert [alert.acknowledged_by for alert in site.judge.open.values()] == ["night", None]


@pytest.mark.parametrize(
    ("down_s", "up_s", "alerts"), [(3, 3, 1), (12, 1, 1), (20, 25, 1), (20, 60, 2), (60, 600, 2)]
)
def test_flapping_is_raised_and_not_over_and_over(site, down_s, up_s, alerts):
    events = [site.run(down_s, door=LOST) + site.run(up_s, door=LIVE) for _ in range(12)]
    assert sum(each.count("system.raised") for each in events) == alerts
    assert site.run(1000)[-1] == "system.cleared"


def test_a_camera_that_is_down_or_never_connects_at_start_is_lost():
    assert Site(at_start=LOST).run(20).count("system.raised") == 1
    starting = Site(at_start=CONNECTING)
    assert starting.run(100) == []
    assert starting.run(60).count("system.raised") == 1


@pytest.mark.parametrize("way", ["paused", "removed"])
def test_a_camera_that_is_paused_or_removed_is_not_lost_and_not_back(site, way):
    site.run(20, door=LOST)
    if way == "paused":
        site.board.arrange(CAMERAS, {"door": Pause("night", datetime(2999, 1, 1, tzinfo=UTC))})
    else:
        site.board.arrange(CAMERAS[1:], {})
    assert site.run(1) == ["system.cleared"]
    assert site.events[-1].alert.subjects[0].ended == "withdrawn"
    assert site.run(600) == []


@pytest.mark.parametrize("status", [LOST, BLACK, SLOW])
def test_a_restart_neither_doubles_nor_strands_an_alert(site, status):
    site.run(60, door=status)
    still, mended = (Site([site.alert], at_start=CONNECTING) for _ in range(2))
    live = {camera.id: LIVE for camera in CAMERAS}
    # A worker takes up to 30 s to judge a picture.
    unjudged_s = 30 if status is BLACK else 0
    assert still.run(90) + still.run(unjudged_s, **live) + still.run(600, door=status) == []
    assert still.alert.id == site.alert.id
    assert mended.run(60, **live)[-1] == "system.cleared"


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["door", "hall", "yard"]),
            st.sampled_from([LIVE, LOST, BLACK, SLOW]),
            st.integers(1, 40),
        ),
        max_size=8,
    )
)
def test_whatever_happens_a_camera_is_lost_and_back_by_turns(steps):
    site = Site()
    for camera_id, status, seconds in steps:
        site.run(seconds, **{camera_id: status})
    site.run(40)
    for camera, status in site.board.standing():
        told = [e.type for e in site.events if e.camera and e.camera.id == camera.id]
        assert told == (["camera.lost", "camera.back"] * 8)[: len(told)]
        assert status != LOST or told[-1] == "camera.lost"
    assert len({event.key for event in site.events}) == len(site.events)
