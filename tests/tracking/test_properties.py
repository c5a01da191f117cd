import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sentinel.detection.people import Detection
from sentinel.geometry import Box
from sentinel.tracking.motchallenge import track_rows
from sentinel.tracking.sequence import Step
from sentinel.tracking.track import MAX_AGE_S
from sentinel.tracking.tracker import Tracker
from tests.tracking.scenes import crossing, painted

places, sides = st.floats(-100, 700), st.floats(0, 400)
detections = st.builds(
    Detection, st.builds(Box.centred, places, places, sides, sides), st.floats(0, 1)
)
scripts = st.lists(st.tuples(st.floats(0, 3), st.lists(detections, max_size=6)), max_size=10)
seeds = st.integers(0, 10_000)
FRAME = painted([(Box(100, 0, 300, 240), [(200, 30, 30), (30, 30, 200)])])


@settings(max_examples=60)
@given(scripts, st.sampled_from([None, FRAME]))
def test_any_detections_give_one_track_each_at_most_with_finite_boxes_and_fresh_ids(script, frame):
    tracker, owners, time_s = Tracker(), {}, 0.0
    for step_s, found in script:
        time_s += step_s
        seen = tracker.update(time_s, found, frame)
        assert len({track.detection for track in seen} & set(found)) == len(seen)
        assert all(track.seen_s == time_s for track in seen)
        for track in tracker.tracks:
            assert owners.setdefault(track.id, track) is track
            assert time_s - track.seen_s <= MAX_AGE_S
            box = track.box_at(time_s + 1)
            assert np.isfinite(box).all()
            assert box.area > 0


def history(seed, change=lambda box: box, start_s=0.0, *, peek=False):
    tracker, given_ids = Tracker(), []
    for time_s, found, _ in crossing(seed, 0.7):
        people = {Detection(change(d.box), d.score): person for person, d in found.items()}
        seen = tracker.update(start_s + time_s, list(people))
        given_ids.append({people[track.detection]: track.id for track in seen})
        for track in tracker.tracks if peek else []:
            track.box_at(time_s + 2)
    return given_ids


@settings(max_examples=15)
@given(seeds, st.floats(0.25, 8), places, st.floats(0, 1e8))
def test_ids_do_not_depend_on_resolution_place_or_uptime(seed, scale, offset_px, start_s):
    moved = history(seed, lambda box: Box(*(edge * scale + offset_px for edge in box)), start_s)
    assert moved == history(seed)


@settings(max_examples=5)
@given(seeds)
def test_asking_for_a_prediction_changes_nothing(seed):
    assert history(seed, peek=True) == history(seed)


@settings(max_examples=15)
@given(seeds, st.integers(1, 15))
def test_later_frames_never_change_earlier_rows(seed, cut):
    steps = [
        Step(number, time_s, list(found.values()))
        for number, (time_s, found, _) in enumerate(crossing(seed, 0.7), start=1)
    ]
    early = [row for row in track_rows(steps) if int(row.split(",")[0]) <= cut]
    assert list(track_rows(steps[:cut])) == early


@settings(max_examples=15)
@given(seeds, st.randoms(use_true_random=False))
def test_the_order_of_detections_does_not_change_who_is_who(seed, random):
    plain, shuffled, renamed = Tracker(), Tracker(), {}
    for time_s, found, _ in crossing(seed, 0.7):
        people = list(found.values())
        ids = {track.detection: track.id for track in plain.update(time_s, people)}
        seen = shuffled.update(time_s, random.sample(people, len(people)))
        assert {track.detection for track in seen} == set(ids)
        for track in seen:
            assert renamed.setdefault(ids[track.detection], track.id) == track.id


@settings(max_examples=20)
@given(st.lists(st.tuples(st.floats(0.05, 1), st.integers(1, 4)), min_size=1, max_size=12))
def test_people_who_stand_apart_keep_their_ids_at_any_frame_rate(steps):
    people = [Detection(Box.centred(150 * place, 200, 60, 170), 0.9) for place in range(4)]
    tracker, ids, time_s = Tracker(), {}, 0.0
    for step_s, first in steps:
        time_s += step_s
        seen = tracker.update(time_s, people[first:] + people[:first])
        assert len(seen) == len(people)
        assert all(ids.setdefault(track.detection, track.id) == track.id for track in seen)
