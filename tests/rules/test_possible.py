import math
from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

from sentinel.config.recognition import Rule
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.rules.possible import PossibleSignals


def fold(time_s, confidence=0.95, track=1, hand=0, name="signal_for_help"):
    return Gesture(name, track, time_s, Box(0, 0, 9, 9), confidence, hand)


def play(*folds, late_s=0.0):
    """The times of the folds in each possible signal, and the alerts."""
    rule, possible, signals, alerts = CounterGesture(Rule()), PossibleSignals([Rule()]), [], []
    for gesture in folds:
        signals += possible.due(gesture.time_s + late_s)
        possible.observe(gesture)
        if alert := rule.observe(gesture):
            possible.observe(alert)
            alerts.append(alert)
    signals += possible.due(math.inf)
    return [[each.time_s for each in signal.gestures] for signal in signals], alerts


def test_one_or_two_confident_folds_are_one_possible_signal():
    assert play(fold(1), fold(40), fold(42))[0] == [[1], [40, 42]]


def test_it_is_due_once_and_only_when_no_alert_can_follow():
    possible = PossibleSignals([Rule()])
    possible.observe(fold(1))
    assert [len(possible.due(now_s)) for now_s in (12.5, 14.5, 15)] == [0, 1, 0]


def test_doubtful_folds_are_listed_only_beside_a_confident_one():
    assert play(fold(1, 0.5), fold(2, 0.6), fold(40, 0.5), fold(42))[0] == [[40, 42]]


def test_folds_in_an_alert_or_trailing_it_are_not_listed():
    assert play(fold(1), fold(2), fold(3), fold(12.5), fold(60))[0] == [[60]]


def test_another_persons_alert_withdraws_nothing():
    assert play(fold(0.5, track=2), fold(1), fold(2), fold(3))[0] == [[0.5]]


def test_both_hands_together_are_one_fold():
    assert play(fold(1), fold(1.3, hand=1))[0] == [[1]]


def test_a_gesture_without_a_rule_is_ignored():
    assert play(fold(1, name="wave"))[0] == []


@given(st.lists(st.integers(0, 80), unique=True), st.sampled_from([0, 1.6, 2.5]))
def test_no_fold_is_both_listed_and_alerted_and_none_is_forgotten(times_s, late_s):
    signals, alerts = play(*map(fold, sorted(times_s)), late_s=late_s)
    listed = [time_s for signal in signals for time_s in signal]
    assert all(len(signal) <= 2 for signal in signals)
    for time_s in times_s:
        counted = any(a.started_s <= time_s <= a.gesture.time_s for a in alerts)
        trailing = any(0 < time_s - a.gesture.time_s <= 10 for a in alerts)
        assert listed.count(time_s) == (not counted and not trailing)


crowds = st.lists(
    st.builds(fold, st.integers(0, 80), st.sampled_from([0.5, 0.95]), st.integers(1, 3)),
    unique_by=lambda gesture: gesture.time_s,
).map(lambda folds: sorted(folds, key=lambda gesture: gesture.time_s))


@given(crowds)
def test_other_people_change_nobodys_possible_signals(folds):
    apart = [play(*(f for f in folds if f.track == track))[0] for track in (1, 2, 3)]
    assert sorted(play(*folds)[0]) == sorted(chain(*apart))


@given(crowds)
def test_each_fits_one_window_and_has_a_confident_fold(folds):
    confident_s = {gesture.time_s for gesture in folds if gesture.confidence > 0.9}
    for signal in play(*folds)[0]:
        assert signal[-1] - signal[0] <= 10
        assert confident_s & set(signal)
