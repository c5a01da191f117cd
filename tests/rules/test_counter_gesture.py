from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from sentinel.config.recognition import Rule
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.rules.counter_gesture import CounterGesture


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
