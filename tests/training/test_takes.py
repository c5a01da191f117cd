import numpy as np
import pytest

from sentinel.gestures.inputs import History
from sentinel.training.custom.takes import Timing, find_take, span_s
from sentinel.training.data.hands import ClipHand
from tests.support.histories import opening


@pytest.fixture
def hand():
    return opening(np.random.default_rng(0), "open")


def still(hand):
    return History(hand.times_s, hand.points[:1].repeat(len(hand.times_s), axis=0))


def test_a_gesture_is_done_before_the_hand_returns(hand):
    timing = find_take([ClipHand(hand, None)]).timing
    assert 0.3 < timing.start_s < timing.halfway_s < timing.done_s < 1.1
    assert timing.end_s > 1.3


def test_an_idle_hand_takes_no_part(hand):
    hands = [ClipHand(still(hand), hand), ClipHand(hand, still(hand))]
    take = find_take(hands)
    assert [each.own is hand for each in take.hands] == [True]
    assert not take.is_two_handed


def test_a_pose_held_throughout_counts_from_when_it_appears(hand):
    take = find_take([ClipHand(still(hand), None)])
    assert take.is_still
    assert take.timing.done_s < 1


def test_the_span_follows_the_gestures_length_within_limits():
    spans = [span_s([Timing(0, 0, 0, length_s)]) for length_s in (0.1, 2, 60)]
    assert spans == pytest.approx([1.2, 2.6, 6])
