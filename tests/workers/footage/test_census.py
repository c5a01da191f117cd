import gc
import tracemalloc

import numpy as np
import pytest

from sentinel.config.recognition import Rule
from sentinel.events import Gesture, TrackView
from sentinel.geometry import Box
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.video.frame import Frame
from sentinel.video.places import Gap
from sentinel.workers.footage.census import Census, look_at
from sentinel.workers.footage.marks import Marker

LIT, SHADED = Box(0, 0, 40, 60), Box(60, 0, 100, 60)


def frame(time_s, level=200):
    image = np.full((60, 100, 3), 10, np.uint8)
    image[:, :50] = level
    return Frame.from_rgb(time_s, image)


def person(track, box=LIT, hand_px=50):
    return TrackView(track, box, (), None, hand_px)


def test_people_are_counted_once_by_how_they_were_most_of_the_time():
    census = Census(1)
    for second in range(5):
        approaching = person(4, hand_px=20 if second < 2 else 50)
        others = [person(1, hand_px=20), person(2, SHADED), person(3, SHADED, 20)]
        census.count(look_at(frame(second), [*others, approaching, person(5, hand_px=None)]))
    census.count(look_at(frame(100), []))
    counted = census.coverage()
    assert (counted.people, counted.too_small, counted.too_dark, counted.unreadable) == (4, 2, 2, 3)


def test_gaps_are_neither_analysed_nor_dark():
    census = Census(1)
    for second in (0, 1, 12, 13):
        if second == 12:
            census.skip(Gap("missing", 2, 12))
        census.reach(second)
        census.count(look_at(frame(second, level=10), []))
    census.skip(Gap("truncated", 14, 20))
    counted = census.coverage()
    assert (counted.reached_s, counted.analysed_s, counted.gaps, counted.gaps_s) == (14, 4, 2, 16)
    assert counted.dark_s == pytest.approx(4, abs=1)


def marks_of(marker, rule, track, times_s):
    for time_s in times_s:
        gesture = Gesture("signal_for_help", track, time_s, LIT, 0.95)
        for event in filter(None, (gesture, rule.observe(gesture))):
            yield from marker.observe(event, (100, 60))
        yield from marker.due(time_s, (100, 60))


def test_further_folds_extend_one_alert_and_stray_folds_are_a_possible_signal():
    marker, rule = Marker([Rule()], 0.9), CounterGesture(Rule())
    marks = {m.number: m for m in marks_of(marker, rule, 1, [1, 2, 3, 4, 5, 60, 61, 200])}
    alert, possible = marks.values()
    assert (alert.kind, alert.start_s, alert.end_s, len(alert.signal.folds)) == ("alert", 1, 5, 5)
    assert (possible.kind, possible.start_s, possible.end_s) == ("possible", 60, 61)
    assert alert.signal.folds[0].box == (0, 0, 0.4, 1)


def test_memory_does_not_grow_with_the_people_and_signals_of_a_long_file():
    census, marker, rule = Census(1), Marker([Rule()], 0.9), CounterGesture(Rule())

    def held_after(tracks):
        for track in tracks:
            census.count(look_at(frame(10 * track), [person(track)]))
            list(marks_of(marker, rule, track, range(10 * track, 10 * track + 3)))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(range(500)), held_after(range(500, 1500))
    finally:
        tracemalloc.stop()
    assert late - early < 10_000
