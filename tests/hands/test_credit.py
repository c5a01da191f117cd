import itertools

import numpy as np
import pytest

from sentinel.detection.people import Detection
from sentinel.geometry import Box
from sentinel.hands.credit import Credit
from sentinel.hands.hand import Hand, Owner
from sentinel.hands.pose import HandPose
from sentinel.hands.trail import Trail
from sentinel.tracking.tracker import Tracker
from tests.support.blank import BLANK
from tests.support.histories import opening

PEOPLE = Tracker().update(0, [Detection(Box(x, 0, x + 100, 300), 0.9) for x in (0, 500)])


def hand_of(track):
    hand = Hand(0, Trail(None, BLANK, HandPose(0, np.zeros((21, 2)), 1), np.zeros(2)))
    hand.owner = Owner(track)
    return hand


def test_a_count_begun_with_no_owner_in_sight_passes_to_the_owner():
    credit, hand = Credit(itertools.count(10)), hand_of(None)
    assert credit.settle(hand) == 10
    hand.owner = Owner(1)
    credit.update([hand], PEOPLE)
    assert [credit.settle(each) for each in (hand, hand_of(1), hand_of(2))] == [10, 10, 2]


def test_an_unbroken_trail_keeps_its_count_when_two_tracks_swap():
    credit, hand = Credit(itertools.count(10)), hand_of(1)
    credit.settle(hand)
    hand.owner = Owner(2)
    credit.update([hand], PEOPLE)
    assert credit.settle(hand) == 1


def test_someone_who_takes_the_place_of_a_lost_hand_does_not_inherit_its_count():
    credit, hand = Credit(itertools.count(10)), hand_of(1)
    credit.settle(hand)
    hand.owner, hand.has_returned = Owner(2), True
    credit.update([hand], PEOPLE)
    assert credit.settle(hand) == 2


@pytest.mark.parametrize(
    ("x", "time_s", "track"), [(120, 0.1, 10), (900, 0.1, 11), (120, 2.0, 11)], ids=str
)
def test_two_ownerless_hands_share_a_count_only_if_they_fold_together(x, time_s, track):
    credit, first, second = Credit(itertools.count(10)), hand_of(None), hand_of(None)
    points = opening(np.random.default_rng(0), "open").points[0]
    first.trail.latest = HandPose(0, points, 1)
    second.trail.latest = HandPose(time_s, points + np.array([x, 0]), 1)
    assert [credit.settle(first, second), credit.settle(second, first)] == [10, track]
