from dataclasses import replace

import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.gestures.body.joints import OPPOSITES, joints_at
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.skeleton import SKELETON, encode_skeleton
from sentinel.training.body.learners import LEARNERS
from tests.support.stick_figures import perform

TIMES_S = 4 - SKELETON.ages_s


def without(pose, joints):
    keypoints = pose.keypoints.copy()
    keypoints[joints] = 0
    return replace(pose, keypoints=keypoints)


def test_place_and_size_make_no_difference():
    near, far = perform(0, "left_circle"), perform(0, "left_circle", trunk_px=20, at=(900, 50))
    assert encode_skeleton(far, TIMES_S) == pytest.approx(encode_skeleton(near, TIMES_S), abs=1e-5)


def test_a_joint_lost_for_a_moment_is_filled_in_and_one_lost_for_long_is_unseen():
    poses = perform(0, "spread")
    whole, _ = joints_at(poses, TIMES_S)
    poses[20] = without(poses[20], Joint.LEFT_WRIST)
    points, seen = joints_at([without(pose, Joint.NOSE) for pose in poses], TIMES_S)
    assert points[:, Joint.LEFT_WRIST] == pytest.approx(whole[:, Joint.LEFT_WRIST], abs=0.06)
    assert seen[:, Joint.LEFT_WRIST].all()
    assert not seen[:, Joint.NOSE].any()


def test_a_person_cut_off_at_the_waist_keeps_their_size():
    poses = perform(0, "spread")
    cut = [without(pose, slice(Joint.LEFT_HIP, None)) for pose in poses]
    arms = [joints_at(each, TIMES_S)[0][-1, Joint.LEFT_WRIST] for each in (poses, cut)]
    assert arms[1] == pytest.approx(arms[0], abs=0.2)


def test_sides_that_the_detector_exchanges_once_are_put_back():
    poses = perform(0, "left_circle")
    whole = encode_skeleton(poses, TIMES_S)
    poses[20] = replace(poses[20], keypoints=poses[20].keypoints[OPPOSITES])
    assert encode_skeleton(poses, TIMES_S) == pytest.approx(whole)


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_has_a_learner_and_encodes_nobody(name):
    kind = KINDS[name]
    assert name in LEARNERS
    assert np.isfinite(kind.encode((), -kind.ages_s[-1 if kind.votes else 0 :])).all()
