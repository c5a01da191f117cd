import itertools

import numpy as np
import pytest

from sentinel.detection.people import Detection
from sentinel.geometry import Box
from sentinel.tracking.tracker import Tracker
from sentinel.video.frame import Frame

RED, BLUE = (170, 40, 40), (40, 60, 160)
WALK_PX_PER_S = 170
STEPS_S = [0.2, 0.5, 1.0]


def person(x, score=0.5):
    return Detection(Box.centred(x, 300, 70, 200), score)


def picture(*dressed):
    """Paints each (detection, colour) over the ones before."""
    image = np.full((480, 1280, 3), 120, np.uint8)
    for detection, colour in dressed:
        x1, y1, x2, y2 = (max(round(edge), 0) for edge in detection.box)
        image[y1:y2, x1:x2] = colour
    return Frame.from_rgb(0, image)


def ids(tracker, time_s, *detections, frame=None):
    """The id given to each detection."""
    given = {track.detection: track.id for track in tracker.update(time_s, detections, frame)}
    return [given.get(detection) for detection in detections]


def watching_a_stander(step_s=0.5, frame=None):
    """A tracker that has seen track 1 stand at x = 600 until time 0."""
    tracker = Tracker()
    for step in range(-6, 1):
        tracker.update(step * step_s, [person(600)], frame)
    return tracker


def test_a_plain_detection_gets_a_tentative_track_at_once_and_keeps_its_id():
    tracker = Tracker(itertools.count(7))
    [track] = tracker.update(0, [person(600, 0.4)])
    assert (track.id, track.confirmed) == (7, False)
    for time_s in (0.5, 1.0, 1.5):
        assert tracker.update(time_s, [person(600, 0.4)]) == [track]
    assert (track.id, track.confirmed, track.seen_s) == (7, True, 1.5)


def test_a_doubtful_detection_continues_a_track_but_starts_none():
    assert ids(watching_a_stander(), 0.5, person(602, 0.15), person(100, 0.15)) == [1, None]


@pytest.mark.parametrize("step_s", STEPS_S)
@pytest.mark.parametrize("speed", [WALK_PX_PER_S, -1.5 * WALK_PX_PER_S])
def test_a_walker_keeps_their_id_from_their_second_detection(step_s, speed):
    tracker = Tracker()
    for time_s in np.cumsum(np.array([0, 1, 0.7, 1.2, 0.9, 1]) * step_s):
        assert ids(tracker, time_s, person(600 + speed * time_s)) == [1]
    assert tracker.tracks[0].velocity == pytest.approx((speed, 0), abs=15)


@pytest.mark.parametrize("step_s", STEPS_S)
def test_a_stander_keeps_their_id_when_an_arm_goes_up_and_down(step_s):
    tracker = watching_a_stander(step_s)
    raised = Detection(Box(565, 155, 675, 400), 0.5)
    for step, detection in enumerate([raised, raised, person(600), raised], start=1):
        assert ids(tracker, step * step_s, detection) == [1]


@pytest.mark.parametrize("step_s", STEPS_S)
def test_a_stander_keeps_their_id_while_a_slow_passer_by_hides_them(step_s):
    tracker = watching_a_stander(step_s)
    for time_s in np.arange(step_s, 9, step_s):
        passer_by = person(400 + 50 * time_s, 0.8)
        if abs(time_s - 4) < 1.5:
            assert ids(tracker, time_s, passer_by) == [2]
        else:
            assert ids(tracker, time_s, passer_by, person(600)) == [2, 1]


@pytest.mark.parametrize("hidden_s", [0.5, 1, 2, 3])
def test_a_newcomer_a_few_steps_away_does_not_inherit_a_hidden_standers_id(hidden_s):
    tracker = watching_a_stander()
    for time_s in np.arange(0.5, hidden_s, 0.5):
        tracker.update(time_s, [])
    assert ids(tracker, hidden_s, person(800)) == [2]


def test_a_newcomer_in_other_clothes_does_not_inherit_the_id_even_on_the_same_spot():
    red, blue = picture((person(600), RED)), picture((person(600), BLUE))
    tracker = watching_a_stander(frame=red)
    assert ids(tracker, 0.5, person(600), frame=blue) == [2]
    assert ids(tracker, 1.0, person(600), frame=red) == [1]


def test_clothes_tell_apart_two_people_who_change_places():
    tracker = Tracker()
    left, right = person(500), person(650)
    tracker.update(0, [left, right], picture((left, RED), (right, BLUE)))
    assert ids(tracker, 1, left, right, frame=picture((left, BLUE), (right, RED))) == [2, 1]


def test_tracks_end_and_tentative_ones_end_sooner():
    tracker = watching_a_stander()
    tracker.update(0.5, [person(600), person(100)])
    living = {}
    for time_s in np.arange(1, 7, 0.5):
        tracker.update(time_s, [])
        living[time_s] = [track.id for track in tracker.tracks]
    assert (living[1], living[4], living[6]) == ([1, 2], [1], [])
