"""A model that learnt from cut takes, on the unbroken stream that a camera gives."""

from dataclasses import replace

import numpy as np
import pytest

from sentinel.bodies.pose import Activity
from sentinel.config.recognition import Recognition
from sentinel.gestures.body.model import BodyModel
from sentinel.gestures.body.reader import BodySpotter
from sentinel.hands.pose import HandPose
from sentinel.simulation.hand import HandShape, hand_joints, named_pose
from sentinel.training.body.learners import train_body
from sentinel.training.body.scoring import take_scores
from sentinel.training.body.takes import BodyTake
from tests.support.stick_figures import perform, takes_of

pytest.importorskip("onnx")

TAUGHT = "left_circle", "right_circle", "spread", "overhead"


def trained(folder, takes, network="skeleton-svm"):
    train_body(network, takes, folder / "model.onnx")
    return BodyModel(folder / "model.onnx")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("model"), takes_of(*TAUGHT, "standing"))


def reported(model, poses):
    return [model.classes[made.index] for made, _ in BodySpotter(model, Recognition()).read(poses)]


@pytest.mark.parametrize("seed", range(100, 102))
def test_each_bout_is_reported_once_and_nothing_else_is_on_the_way_up(model, seed):
    moves = np.random.default_rng(seed).permutation(TAUGHT).tolist()
    assert reported(model, perform(seed, *moves)) == moves


def test_a_long_bout_is_one_gesture(model):
    assert reported(model, perform(100, "left_circle", duration_s=12)) == ["left_circle"]


def test_a_wrist_that_is_lost_for_a_moment_does_not_start_another_bout(model):
    poses = perform(100, "left_circle", duration_s=8)
    poses[36:40] = [replace(pose, activity=Activity.NEUTRAL) for pose in poses[36:40]]
    assert reported(model, poses) == ["left_circle"]


def test_a_gesture_made_again_after_a_rest_counts_again(model):
    assert reported(model, perform(100, "spread", "spread")) == ["spread", "spread"]


@pytest.mark.parametrize("late", range(16, 24, 3))
def test_a_repetition_is_known_from_any_phase(model, late):
    poses = perform(100, "right_circle", duration_s=4)[late:]
    assert reported(model, poses) == ["right_circle"]


@pytest.mark.parametrize("move", ["phone", "clap", "point", "held_hand"])
def test_what_was_never_taught_is_not_reported(model, move):
    assert reported(model, perform(100, move)) == []


def test_a_resting_class_is_told_apart_but_is_no_gesture(model):
    assert "standing" not in model.classes
    assert model.labels[take_scores(model, perform(100, "standing")).argmax()] == "standing"


def test_one_gesture_by_one_person_is_enough_to_learn_from(tmp_path):
    takes = [BodyTake("spread", "p0", perform(seed, "spread")) for seed in range(3)]
    assert reported(trained(tmp_path, takes), perform(100, "clap", "spread")) == ["spread"]


def test_a_gesture_that_is_over_in_a_moment_is_still_reported(tmp_path):
    takes = [
        BodyTake(move, f"p{person}", perform(person, move, duration_s=0.5))
        for move in ("spread", "overhead")
        for person in range(5)
    ]
    poses = perform(100, "overhead", "spread", duration_s=0.5)
    assert reported(trained(tmp_path, takes), poses) == ["overhead", "spread"]


def test_stills_teach_a_pose_that_is_held(tmp_path):
    takes = [replace(it, poses=it.poses[24:25]) for it in takes_of("spread", "overhead")]
    moves = ["overhead", "spread"]
    assert reported(trained(tmp_path, takes), perform(100, *moves)) == moves


def with_hand(seed, shape):
    """The arms are the same for every shape."""
    name, turn = shape
    rng = np.random.default_rng(seed)
    points = (
        hand_joints(named_pose(name, rng)[None], HandShape.random(rng))[0, :, :2] * 300 * [1, -turn]
    )
    return [
        replace(pose, hands=(HandPose(pose.time_s, points + rng.normal(0, 1, (21, 2)), 1), None))
        for pose in perform(seed, "held_hand")
    ]


def test_the_hand_decides_between_gestures_with_the_same_arms(tmp_path):
    shapes = {
        "open": ("open", 1),
        "fist": ("fist_thumb_over", 1),
        "up": ("thumbs_up", 1),
        "down": ("thumbs_up", -1),
    }
    takes = [
        BodyTake(label, f"p{person}", with_hand(person, shape))
        for label, shape in shapes.items()
        for person in range(5)
    ]
    model = trained(tmp_path, takes, "skeleton-hands-svm")
    for label, shape in shapes.items():
        assert reported(model, with_hand(100, shape)) == [label]
