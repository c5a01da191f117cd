"""One camera's threads, between a scripted source and a pipeline that notes what it is given."""

import itertools
import math
import threading
import time

import cv2
import numpy as np
import pytest

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.store.records import Preview, Sighting
from sentinel.workers.pictures import snapshot_jpeg
from sentinel.workers.watch import HUNG_AFTER_S, Watch
from tests.support.sightings import PERSON, alert_event, grey_frame
from tests.support.waiting import until


class Rig:
    """Stands for both the pipeline and the server."""

    def __init__(self, connect, react=lambda _: []):
        self.previews_wanted = frozenset()
        self.pipelines, self.times_s, self.reports = 0, [], []
        self.undecided = []
        self._react = react
        self.watch = Watch(Camera(id="lobby", url="0"), connect, self._make_pipeline, self)

    def _make_pipeline(self, _admits):
        self.pipelines += 1
        return self

    def step(self, frame):
        self.times_s.append(frame.time_s)
        return self._react(frame)

    def finish(self):
        return self.undecided

    def view(self):
        return []

    def send(self, report):
        self.reports.append(report)

    def sent(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]

    def status(self, later_s=0):
        return self.watch.status(time.monotonic() + later_s)


@pytest.fixture
def rig():
    rigs = []
    yield lambda *parts: rigs.append(Rig(*parts)) or rigs[-1]
    for each in rigs:
        each.watch.stop()
        each.watch.join(time.monotonic() + 1)


def stream(frames=None):
    for number in itertools.islice(itertools.count(), frames):
        time.sleep(0.01)
        yield grey_frame(number / 100)
    raise SentinelError("It ended the stream.")


def test_a_renamed_camera_keeps_its_pipeline_and_alerts_under_its_new_name(rig):
    camera = rig(stream, lambda _: [alert_event()])
    until(lambda: camera.sent(Sighting))
    camera.watch.camera = Camera(id="lobby", url="0", name="Hall")
    until(lambda: camera.sent(Sighting)[-1].camera_name == "Hall")
    assert camera.pipelines == 1


def test_one_pipeline_sees_time_run_on_across_reconnects(rig):
    camera = rig(lambda: stream(3))
    until(lambda: len(camera.times_s) >= 7)
    steps_s = np.diff(camera.times_s[:7])
    assert camera.pipelines == 1
    assert steps_s[[0, 1, 3, 4]] == pytest.approx(0.01)
    assert min(steps_s[[2, 5]]) >= 0.25, "the outage counts as time that has passed"


def test_a_camera_that_is_down_says_why_and_comes_back_by_itself(rig):
    up = threading.Event()
    camera = rig(lambda: stream(None if up.is_set() else 0))
    until(lambda: camera.status().detail == "It ended the stream.")
    up.set()
    until(lambda: camera.status().watched)


def test_a_gesture_that_awaits_its_decision_is_decided_when_the_stream_ends(rig):
    counts, start = iter([3]), threading.Event()
    camera = rig(lambda: start.wait() and stream(next(counts, 0)))
    camera.undecided = [alert_event()]
    start.set()
    until(lambda: camera.sent(Sighting))
    assert len(camera.times_s) == 3


def test_a_gesture_that_awaits_its_decision_is_decided_when_the_watch_stops(rig):
    camera = rig(stream)
    camera.undecided = [alert_event()]
    until(lambda: len(camera.times_s) > 5)
    assert not camera.sent(Sighting)
    camera.watch.stop()
    until(lambda: camera.watch.has_ended)
    assert len(camera.sent(Sighting)) == 1


def test_an_unexpected_decoder_error_is_not_quoted(rig):
    def connect():
        raise OSError("rtsp://me:hunter2@camera")

    camera = rig(connect)
    assert "hunter2" not in until(lambda: camera.status().detail)


def test_a_stuck_decoder_is_first_offline_and_then_hung(rig):
    released = threading.Event()

    def connect():
        yield grey_frame()
        released.wait()

    camera = rig(connect)
    until(lambda: camera.times_s)
    assert "stopped sending" in camera.status(later_s=5).detail
    assert not camera.watch.is_hung(time.monotonic())
    assert camera.watch.is_hung(time.monotonic() + HUNG_AFTER_S + 1)
    released.set()


def test_a_slow_pipeline_skips_ahead_and_delays_no_other_camera(rig):
    released = threading.Event()
    slow, other = rig(stream, lambda _: released.wait() and []), rig(stream)
    until(lambda: slow.status().state == "behind" and len(other.times_s) > 30)
    assert slow.status().fault == "slow"
    released.set()
    until(lambda: len(slow.times_s) > 1)
    assert slow.times_s[1] - slow.times_s[0] > 0.015


def test_a_failed_pipeline_is_replaced_under_a_new_run(rig):
    steps = itertools.count()
    camera = rig(stream, lambda _: 1 / 0 if next(steps) == 1 else [alert_event()])
    until(lambda: not camera.status().watched and camera.times_s)
    first, second, *_ = until(lambda: len(camera.sent(Sighting)) > 1 and camera.sent(Sighting))
    assert camera.pipelines == 2
    assert first.run != second.run


def test_previews_are_made_only_while_they_are_wanted(rig):
    camera = rig(stream)
    camera.previews_wanted = {"yard"}
    until(lambda: len(camera.times_s) > 20)
    assert camera.reports == []
    camera.previews_wanted = {"lobby"}
    assert until(lambda: camera.sent(Preview))[0].camera_id == "lobby"


def test_a_snapshot_frames_the_person_without_covering_them():
    jpeg = np.frombuffer(snapshot_jpeg(grey_frame(), PERSON), np.uint8)
    changed = np.abs(cv2.imdecode(jpeg, cv2.IMREAD_COLOR).astype(int) - 90).max(axis=2) > 50
    rows, columns = np.nonzero(changed)
    mark = columns.min(), rows.min(), columns.max(), rows.max()
    assert math.dist(mark, PERSON) < 16
    assert not changed[PERSON.y1 : PERSON.y2, PERSON.x1 : PERSON.x2].any()
