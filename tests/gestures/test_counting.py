import numpy as np
import pytest

from sentinel.gestures.counting import is_counting
from sentinel.hands.pose import HandPose
from sentinel.simulation.choreography import Script
from sentinel.simulation.hand import HandShape

CLOSED_S = 1.3


def hand(*poses, x=0):
    """Spends 0.8 s on the way to its second pose, and then moves to its third."""
    rng = np.random.default_rng(0)
    script = Script(rng, poses[0])
    for move_s, pose, hold_s in ((0.3, poses[1], 0.5), (0.3, poses[2], 0.4)):
        script.move(move_s, pose)
        script.hold(hold_s)
    times = np.arange(0, CLOSED_S, 1 / 15)
    joints = script.finish("test", script.now_s).joints(times, HandShape.random(rng))
    mirror = (-100 if x else 100, -100)
    points = joints[..., :2] * mirror + (x, 0)
    return [HandPose(*at, 1) for at in zip(times, points, strict=True)]


SIGNAL = ("open", "tucked", "folded")


def test_showing_nine_and_closing_both_hands_is_counting():
    four, five = hand(*SIGNAL), hand("open", "open", "fist_thumb_over", x=120)
    assert is_counting(four, five, 1.1)
    assert is_counting(five, four, 1.1)


@pytest.mark.parametrize(
    "other",
    [
        pytest.param([], id="one hand"),
        pytest.param(hand(*SIGNAL, x=120), id="both hands signal"),
        pytest.param(hand("open", "open", "open", x=120), id="the other stays open"),
        pytest.param(hand(*["fist_thumb_over"] * 3, x=120), id="the other stays closed"),
        pytest.param(hand("open", "open", "fist_thumb_over", x=350), id="hands held apart"),
    ],
)
def test_a_signal_is_not_counting(other):
    assert not is_counting(hand(*SIGNAL), other, 1.1)
