from dataclasses import replace

import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.gestures.body.graph import COCO, GRAPH, encode_graph, encode_graph_with_hands
from sentinel.gestures.body.summary import encode_summary
from sentinel.hands.pose import HandPose
from tests.support.stick_figures import perform

TIMES_S = 4.5 - GRAPH.ages_s


@pytest.fixture(params=["coco", "kinect"])
def skeleton(request):
    if request.param == "coco":
        return COCO
    pytest.importorskip("torch")
    from benchmarks.skeletons import KINECT

    return KINECT


def test_a_skeleton_is_a_tree_with_each_joint_in_one_part_and_matching_sides(skeleton):
    joints = list(range(len(skeleton.parents)))
    assert sorted(joint for part in skeleton.parts for joint in part) == joints
    roots = joints
    for _ in joints:
        roots = [skeleton.parents[joint] for joint in roots]
    assert len(set(roots)) == 1
    for left, right in (skeleton.parts[1:3], skeleton.parts[3:]):
        assert tuple(skeleton.opposites[joint] for joint in left) == right
        assert tuple(skeleton.parents[joint] for joint in left[1:]) == left[:-1]


def test_the_time_before_a_body_was_followed_is_blank():
    window = encode_graph([pose for pose in perform(0, "spread") if pose.time_s > 3], TIMES_S)
    assert not window[TIMES_S < 2.7].any()
    assert window[TIMES_S > 3, :, 2].all()


def test_a_hand_shape_goes_to_its_own_wrist_alone():
    hand = HandPose(0, np.random.default_rng(0).uniform(0, 40, (21, 2)), 1.0)
    poses = [replace(pose, hands=(None, hand)) for pose in perform(0, "spread")]
    window = encode_graph_with_hands(poses, TIMES_S)
    assert np.flatnonzero(window[..., 3:].any(axis=(0, 2))).tolist() == [Joint.RIGHT_WRIST]
    assert window[..., :3] == pytest.approx(encode_graph(poses, TIMES_S))


def test_a_summary_depends_on_the_gesture_far_more_than_on_its_phase():
    def summary(move, end_s):
        return encode_summary(perform(0, move, duration_s=6), end_s - GRAPH.ages_s)

    circle = summary("left_circle", 5)
    later, held = summary("left_circle", 5.5), summary("held_hand", 5)
    assert 4 * np.linalg.norm(later - circle) < np.linalg.norm(held - circle)
