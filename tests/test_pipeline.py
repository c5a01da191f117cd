"""Simulated scenes, rendered and run through every real model."""

import numpy as np
import pytest

from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.inference.work import Work
from sentinel.pipeline import Pipeline
from sentinel.simulation.conditions import CONDITIONS
from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import hand_past_door, look_alikes, signalling
from sentinel.video.frame import Frame
from tests.support.footage import alerts, events_in, frames_of, gestures, perception


def three_folds(**options):
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.4)
    return signalling(0, hand_px=72, movement=movement, **options)


@pytest.fixture(scope="module")
def scene():
    return three_folds(bystanders=1)


@pytest.fixture(scope="module")
def frames(scene):
    return list(frames_of(scene))


@pytest.fixture(scope="module")
def events(frames):
    return events_in(frames)


def test_each_fold_is_one_gesture_and_the_third_alerts_on_the_right_person(scene, events):
    closed_s = [fold.closed_s for fold in scene.signals[0].folds]
    assert [gesture.time_s for gesture in gestures(events)] == pytest.approx(closed_s, abs=0.4)
    (alert,) = alerts(events)
    assert alert.gesture.box.iou(scene.truth(alert.gesture.time_s)[0].box) > 0.5


def test_gestures_count_only_where_the_hand_is_covered(scene, frames):
    signal = scene.signals[0]
    hand_y = scene.truth(signal.folds[0].start_s)[0].hands[signal.side][9][1] / scene.height
    assert events_in(frames, covers=lambda x, y: abs(y - hand_y) > 0.15) == []
    assert len(alerts(events_in(frames, covers=lambda x, y: abs(y - hand_y) < 0.15))) == 1


def test_the_same_frames_give_the_same_events(frames, events):
    assert events_in(frames) == events


def test_a_hand_past_a_door_alerts_on_a_track_of_its_own():
    scene = hand_past_door(0, hand_px=96)
    (alert,) = alerts(events_in(frames_of(scene)))
    (person,) = scene.truth(alert.gesture.time_s)
    assert alert.gesture.box.contains(*person.hands[scene.signals[0].side][9])
    assert alert.gesture.box.height < 2 * 96


@pytest.mark.parametrize(
    ("seed", "hand_px"),
    [
        pytest.param(1, 64, id="plainly"),
        pytest.param(9007, 48, id="taken for the arm of the person in front"),
    ],
)
def test_a_hand_from_behind_someone_marks_nobody_else(seed, hand_px):
    scene = CONDITIONS["behind_someone"](seed, hand_px)
    (alert,) = alerts(events_in(frames_of(scene)))
    signaller, *others = scene.truth(alert.gesture.time_s)
    assert alert.gesture.box.contains(*signaller.hands[scene.signals[0].side][9])
    assert all(alert.gesture.box.iou(other.box) < 0.4 for other in others)


def test_a_brief_occlusion_keeps_the_count(scene, frames):
    hidden_s = scene.signals[0].folds[1].released_s
    blank = np.full((scene.height, scene.width, 3), 90, np.uint8)
    before = [frame for frame in frames if frame.time_s < hidden_s]
    hidden = [Frame.from_rgb(hidden_s + step / 15, blank) for step in range(1, 22)]
    after = [
        Frame.from_rgb(time_s + 1.5, scene.render(time_s))
        for time_s in scene.frame_times()
        if time_s >= hidden_s
    ]
    assert len(alerts(events_in(before + hidden + after))) == 1


def test_a_fold_made_before_the_hand_was_found_still_counts(scene, frames):
    first = scene.signals[0].folds[0]
    now = {}

    def timed():
        for now["frame"] in frames:
            yield now["frame"]

    events = events_in(timed(), admits=lambda _: now["frame"].time_s > first.released_s)
    assert len(gestures(events)) == 3


def test_declining_glances_does_not_lose_a_raised_hand():
    frames = frames_of(three_folds(hold="shoulder"))
    assert len(alerts(events_in(frames, admits=lambda work: work < Work.GLANCE))) == 1


def test_opening_and_closing_the_hand_is_not_the_signal():
    scene = look_alikes(0, 8, hand_px=72, people=1, kind="open_and_fist")
    assert gestures(events_in(frames_of(scene))) == []


def test_the_view_shows_the_count_so_far(scene, frames):
    pipeline = Pipeline(perception(), [Rule()])
    for frame in frames:
        if frame.time_s < scene.signals[0].folds[2].start_s:
            pipeline.step(frame)
    assert [view.progress for view in pipeline.view() if view.progress] == [(2, 3)]


def test_a_rule_for_an_unknown_gesture_is_refused_with_the_known_ones():
    with pytest.raises(SentinelError, match=r'"wave".*signal_for_help'):
        Pipeline(perception(), [Rule(gesture="wave")])
