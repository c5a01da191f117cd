import itertools

import numpy as np
import pytest

from sentinel.detection.people import Detection
from sentinel.geometry import Box
from sentinel.tracking.tracker import Tracker
from tests.tracking.scenes import painted, stander_outcomes

RED, BLUE = [(170, 40, 40)], [(40, 60, 160)]
WALK_PX_PER_S = 170
STEPS_S = [0.2, 0.5, 1.0]


def person(x, score=0.5):
    return Detection(Box.centred(x, 130, 70, 200), score)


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
    raised = Detection(Box(565, -15, 675, 230), 0.5)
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
    red, blue = painted([(person(600).box, RED)]), painted([(person(600).box, BLUE)])
    tracker = watching_a_stander(frame=red)
    assert ids(tracker, 0.5, person(600), frame=blue) == [2]
    assert ids(tracker, 1.0, person(600), frame=red) == [1]


def test_clothes_tell_apart_two_people_who_change_places():
    tracker = Tracker()
    left, right = person(400), person(550)
    tracker.update(0, [left, right], painted([(left.box, RED), (right.box, BLUE)]))
    swapped = painted([(left.box, BLUE), (right.box, RED)])
    assert ids(tracker, 1, left, right, frame=swapped) == [2, 1]


def test_tracks_end_and_tentative_ones_end_sooner():
    tracker = watching_a_stander()
    tracker.update(0.5, [person(600), person(100)])
    living = {}
    for time_s in np.arange(1, 7, 0.5):
        tracker.update(time_s, [])
        living[time_s] = [track.id for track in tracker.tracks]
    assert (living[1], living[4], living[6]) == ([1, 2], [1], [])


def test_companions_who_overlap_each_get_a_track_but_a_double_box_does_not():
    assert ids(Tracker(), 0, person(100, 0.4), person(140, 0.4), person(105, 0.35)) == [1, 2, None]


@pytest.mark.parametrize("step_s", STEPS_S)
def test_a_stander_who_walks_off_keeps_their_id(step_s):
    tracker = watching_a_stander(step_s, painted([(person(600).box, RED)]))
    for time_s in np.arange(1, 4) * step_s:
        walker = person(600 - WALK_PX_PER_S * time_s)
        assert ids(tracker, time_s, walker, frame=painted([(walker.box, RED)])) == [1]


def test_everyone_keeps_their_id_when_the_camera_jerks_even_someone_hidden():
    tracker = Tracker()
    places = np.array([100, 230, 400, 520, 700, 810, 1000])
    for step in range(6):
        tracker.update(step * 0.2, [person(x) for x in places])
    assert ids(tracker, 1.2, *map(person, places[:-1] + 110)) == [1, 2, 3, 4, 5, 6]
    assert ids(tracker, 1.4, *map(person, places + 110)) == [1, 2, 3, 4, 5, 6, 7]


def test_a_stander_keeps_their_id_when_the_group_around_them_moves_off_together():
    tracker = Tracker()
    group = np.array([100, 230, 400, 520, 700])
    for step in range(6):
        tracker.update(step * 0.5, [person(1000), *map(person, group)])
    for step in range(1, 4):
        moved = map(person, group - 80 * step)
        assert ids(tracker, 2.5 + step * 0.5, person(1000), *moved) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("step_s", [0.5, 1])
def test_a_signaller_seldom_loses_their_id_in_a_simulated_crossing(step_s):
    kept, stolen = stander_outcomes(40, step_s, appearance=True)
    assert kept >= 36
    assert stolen <= 2
