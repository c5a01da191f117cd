import numpy as np

from sentinel.detection.people import Detection, Joint
from sentinel.geometry import Box
from sentinel.hands.body import measure
from sentinel.hands.doubt import meets_a_stranger, shares_an_arm
from sentinel.hands.hand import NOBODY, Hand, Owner
from sentinel.hands.ownership import assign
from sentinel.hands.pose import HandPose
from sentinel.hands.trail import Trail
from sentinel.simulation.hand import HandShape, hand_joints, named_pose
from tests.support.blank import BLANK

HAND_PX = 50


def hand_at(x, y):
    rng = np.random.default_rng(0)
    joints = hand_joints(named_pose("open", rng)[None], HandShape.random(rng))[0]
    pose = HandPose(0, joints[:, :2] * (HAND_PX, -HAND_PX) + (x, y), 1)
    return Hand(1, Trail(None, BLANK, pose, np.zeros(2)))


def person(x, left=None, right=None):
    """With keypoints for the wrists that are given, or as a box alone."""
    keypoints = np.zeros((17, 3))
    for joint, wrist in ((Joint.LEFT_WRIST, left), (Joint.RIGHT_WRIST, right)):
        if wrist:
            keypoints[joint] = (*wrist, 1)
    return measure(Detection(Box(x - 90, 0, x + 90, 465), 0.9, keypoints if left else None))


def test_each_hand_goes_to_the_side_whose_wrist_it_is_on():
    hands = [hand_at(130, 100), hand_at(270, 100)]
    assign(hands, {7: person(200, left=(272, 104), right=(128, 98))})
    assert [hand.owner for hand in hands] == [Owner(7, "right"), Owner(7, "left")]


def test_a_hand_in_front_of_a_neighbour_stays_with_its_own_arm():
    hand = hand_at(330, 100)
    bodies = {
        1: person(200, left=(325, 105), right=(150, 240)),
        2: person(360, left=(410, 240), right=(310, 240)),
    }
    assign([hand], bodies)
    assert hand.owner.track == 1


def test_a_hand_showing_from_behind_someone_is_not_theirs():
    hand = hand_at(280, 80)
    assign([hand], {1: person(200, left=(250, 240), right=(150, 240))})
    assert hand.owner == NOBODY


def test_a_hand_beside_a_neighbours_hanging_wrist_is_not_theirs():
    hand = hand_at(100, 240)
    assign([hand], {1: person(200, left=(260, 240), right=(140, 240))})
    assert hand.owner == NOBODY


def test_without_keypoints_the_box_decides():
    inside, outside = hand_at(130, 100), hand_at(500, 100)
    assign([inside, outside], {1: person(200)})
    assert (inside.owner, outside.owner) == (Owner(1, "right"), NOBODY)


def test_one_misplaced_wrist_does_not_take_a_hand_from_its_owner():
    hand = hand_at(130, 100)
    for right in [(130, 100), (130, 100), (150, 240)]:
        assign([hand], {1: person(200, left=(250, 240), right=right)})
    assert hand.owner == Owner(1, "right")


def test_a_hand_is_in_doubt_only_where_it_overlaps_someone_elses():
    hand, own, near, far = (hand_at(x, 100) for x in (130, 150, 110, 300))
    hand.owner, own.owner = Owner(1, "right"), Owner(1, "left")
    assert not meets_a_stranger(hand, [hand, own, far])
    assert meets_a_stranger(hand, [hand, near])


def test_two_hands_that_one_wrist_points_to_by_turns_are_in_doubt():
    hands = [hand_at(130, 100), hand_at(130, 200)]
    for right, in_doubt in [((130, 100), False), ((130, 200), True)]:
        assign(hands, {1: person(200, left=(250, 240), right=right)})
        assert shares_an_arm(hands[0], hands) == in_doubt
