import math
import pickle
from contextlib import nullcontext
from dataclasses import replace
from itertools import accumulate, chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.config.recognition import SAME_MOMENT_S, Rule
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.rules.possible import LATENESS_S


def fold(time_s, track=1, name="signal_for_help", hand=1):
    return Gesture(name, track, time_s, Box(0, 0, 10, 10), 0.9, hand)


def alerts(gestures, **rule):
    counter = CounterGesture(Rule(**rule))
    found = filter(None, map(counter.observe, gestures))
    return [(alert.gesture.time_s, alert.continued) for alert in found]


def test_the_third_fold_within_the_window_alerts():
    assert alerts(map(fold, [1, 4, 11])) == [(11, False)]


def test_folds_too_far_apart_do_not_alert():
    assert alerts(map(fold, [1, 6, 11.1, 16.2])) == []


def test_the_window_slides_instead_of_starting_at_the_first_fold():
    assert alerts(map(fold, [0, 9, 11, 12])) == [(12, False)]


def test_two_people_do_not_share_a_count():
    assert alerts([fold(1, 1), fold(2, 2), fold(3, 1), fold(4, 2)]) == []


def test_other_gestures_do_not_count():
    assert alerts([fold(1), fold(2, name="wave"), fold(3)]) == []


def test_two_hands_folding_together_count_once():
    assert alerts([fold(1), fold(1.3, hand=2), fold(4), fold(4.5, hand=2)]) == []


def test_quick_folds_of_one_hand_all_count():
    assert alerts(map(fold, [1, 1.4, 1.8])) == [(1.8, False)]


def test_someone_who_keeps_signalling_continues_one_alert():
    assert alerts(map(fold, range(1, 6))) == [(3, False), (4, True), (5, True)]


def test_signalling_again_after_a_long_pause_is_a_new_alert():
    assert alerts(map(fold, [1, 2, 3, 21, 22, 23])) == [(3, False), (23, False)]


def test_a_fold_that_is_found_late_still_completes_the_count():
    assert alerts(map(fold, [1, 3, 2])) == [(3, False)]


def test_the_count_shown_falls_as_folds_leave_the_window():
    counter = CounterGesture(Rule())
    for time_s in (1, 5):
        counter.observe(fold(time_s))
    assert [counter.count(1, now_s) for now_s in (6, 12, 16)] == [2, 1, 0]


@given(
    st.lists(st.tuples(st.integers(1, 12), st.integers(1, 3)), max_size=30),
    st.integers(1, 4),
    st.integers(1, 15),
)
def test_it_is_met_exactly_when_one_person_has_the_count_in_the_window(steps, count, window):
    times = accumulate(gap / 2 for gap, _ in steps)
    folds = [fold(time_s, track) for time_s, (_, track) in zip(times, steps, strict=True)]
    expected = [
        last.time_s
        for last in folds
        if count
        <= sum(f.track == last.track and 0 <= last.time_s - f.time_s <= window for f in folds)
    ]
    assert [time_s for time_s, _ in alerts(folds, count=count, window=window)] == expected


def folds_of(tracks, hands=1):
    """In order, an eighth of a second to six seconds apart."""
    steps = st.tuples(st.integers(1, 48), st.integers(1, tracks), st.integers(1, hands))
    return st.lists(steps, max_size=30).map(
        lambda drawn: [
            fold(eighths / 8, track, hand=hand)
            for eighths, (_, track, hand) in zip(
                accumulate(s[0] for s in drawn), drawn, strict=True
            )
        ]
    )


@given(folds_of(tracks=3, hands=2))
def test_other_people_change_nobodys_alerts(folds):
    apart = [alerts(f for f in folds if f.track == track) for track in (1, 2, 3)]
    assert alerts(folds) == sorted(chain(*apart))


@given(folds_of(tracks=2, hands=2))
def test_an_echo_of_each_fold_changes_nothing(folds):
    assert alerts(chain(*zip(folds, folds, strict=True))) == alerts(folds)


@given(folds_of(tracks=2, hands=2), st.integers(0, 10**8))
def test_uptime_changes_nothing(folds, start_s):
    later = alerts(replace(f, time_s=f.time_s + start_s) for f in folds)
    assert [(time_s - start_s, continued) for time_s, continued in later] == alerts(folds)


@given(folds_of(tracks=1))
def test_an_alert_is_new_exactly_after_a_pause_longer_than_the_window(folds):
    before_s = -math.inf
    for time_s, continued in alerts(folds):
        assert continued == (time_s - before_s <= 10)
        before_s = time_s


@given(st.lists(st.integers(0, 40), unique=True, max_size=8), st.data())
def test_folds_that_arrive_late_raise_an_alert_just_as_well(times_s, data):
    arrival_s = {time_s: time_s + data.draw(st.floats(0, LATENESS_S)) for time_s in times_s}
    late, prompt = sorted(times_s, key=arrival_s.get), sorted(times_s)
    assert bool(alerts(map(fold, late))) == bool(alerts(map(fold, prompt)))


@given(st.integers(1, 100), st.integers(1, 200))
def test_a_rule_is_refused_exactly_when_the_quickest_folds_cannot_meet_it(count, eighths):
    window = eighths / 8 + 0.001
    counter = CounterGesture(Rule.model_construct(count=count, window=window))
    can_be_met = any(counter.observe(fold(n * (SAME_MOMENT_S + 1e-9))) for n in range(count))
    with nullcontext() if can_be_met else pytest.raises(ValueError, match="never be met"):
        Rule(count=count, window=window)


def test_people_who_have_left_are_forgotten():
    counter = CounterGesture(Rule(count=1))
    for number in range(1000):
        counter.observe(fold(number, track=number))
    assert len(pickle.dumps(counter)) < 5000
