import numpy as np
import pytest

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.trunk import Trunk
from sentinel.commanding.counting import number_shown
from sentinel.commanding.pointing import bearing_deg
from sentinel.hands.pose import HandPose
from sentinel.simulation.arms.tasks import Pointing, instructing


def held(sign, person=5000):
    scene = instructing(person, [sign])
    (truth,) = scene.truth(scene.actors[0].arms.bouts[0].peak_s)
    keypoints = np.column_stack([truth.keypoints, np.ones(17)])
    hands = tuple(HandPose(0, points, 1) for points in truth.hands.values())
    return BodyPose(0, truth.box, keypoints, hands=hands), Trunk.of(keypoints)


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_each_direction_is_read_and_is_no_number(degrees):
    assert bearing_deg(*held(Pointing(degrees))) == degrees
    assert number_shown(*held(Pointing(degrees))) is None


@pytest.mark.parametrize("number", range(1, 11))
def test_each_number_is_read_and_is_no_direction(number):
    assert number_shown(*held(number)) == number
    assert bearing_deg(*held(number)) is None


@pytest.mark.parametrize("gesture", ["lost_connection", "come_to_me", "move_away", "i_need_help"])
def test_other_gestures_are_neither(gesture):
    assert number_shown(*held(gesture)) is bearing_deg(*held(gesture)) is None


def test_half_of_a_number_is_not_read():
    pose, trunk = held(8)
    half = BodyPose(0, pose.box, pose.keypoints, hands=(pose.hands[0], None))
    assert number_shown(half, trunk) is None
