import math

import numpy as np
import pytest

from sentinel.bodies.pose import Activity, Needs
from sentinel.bodies.separator import Separator, wakes
from sentinel.bodies.trunk import WRISTS, Trunk, reaches
from tests.support.skeletons import ARM_PX, keypoints


def verdicts(joints_at, rate=7.5, jitter_px=2.0):
    rng, separator = np.random.default_rng(0), Separator()
    jitter = [jitter_px, jitter_px, 0]
    return [
        separator.classify(time_s, joints_at(time_s) + rng.normal(0, jitter, (17, 3)), ARM_PX)
        for time_s in np.arange(0, 3, 1 / rate)
    ]


def test_arms_that_swing_by_the_body_are_neutral():
    swinging = verdicts(lambda t: keypoints(180 + 20 * math.sin(6 * t), 180 - 20 * math.sin(6 * t)))
    assert set(swinging) == {Activity.NEUTRAL}


@pytest.mark.parametrize("rate", [5, 7.5, 10])
def test_pointing_is_static_once_the_arm_has_come_to_rest(rate):
    pointing = verdicts(lambda t: keypoints(max(180 - 180 * t, 90), 180), rate)
    assert list(dict.fromkeys(pointing)) == [Activity.NEUTRAL, Activity.DYNAMIC, Activity.STATIC]
    assert set(pointing[round(1.5 * rate) :]) == {Activity.STATIC}


@pytest.mark.parametrize("period_s", [0.8, 2.0])
def test_waving_is_dynamic_throughout(period_s):
    waving = verdicts(lambda t: keypoints(50 + 45 * math.sin(math.tau * t / period_s), 180))
    assert set(waving) == {Activity.DYNAMIC}


def test_a_wrist_that_is_lost_for_a_moment_stays_where_it_was():
    def joints_at(time_s):
        joints = keypoints(90, 180)
        if 1.5 < time_s < 1.8:
            joints[WRISTS] = 0
        return joints

    assert set(verdicts(joints_at)[8:]) == {Activity.STATIC}


def test_a_body_wakes_only_the_recognisers_whose_arms_it_has_raised():
    one, both, folded = (
        reaches(joints, ARM_PX)
        for joints in (keypoints(90, 180), keypoints(90, 60), keypoints(-130, -130, 0.5))
    )
    assert [wakes(Needs(), reach) for reach in (one, both, folded)] == [True, True, True]
    wave = Needs(arms=2, wide=True)
    assert [wakes(wave, reach) for reach in (one, both, folded)] == [False, True, False]


def test_a_body_measures_the_same_from_behind_and_without_its_legs():
    joints = keypoints(60, 120)
    swapped = joints[[0, *(n + 1 if n % 2 else n - 1 for n in range(1, 17))]]
    swapped[11:] = 0
    assert reaches(swapped, ARM_PX) == pytest.approx(reaches(joints, ARM_PX))
    assert Trunk.of(swapped).arm_px == pytest.approx(ARM_PX, rel=0.02)
