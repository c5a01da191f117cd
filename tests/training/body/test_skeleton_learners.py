from dataclasses import replace

import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.gestures.body.graph import COCO, GRAPH, encode_graph
from sentinel.gestures.body.joints import OPPOSITES
from sentinel.gestures.body.model import BodyModel
from sentinel.training.body.course import Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.skeleton_augment import augment
from sentinel.training.body.takes import BodyTake
from tests.support.stick_figures import perform, takes_of

pytest.importorskip("torch")

MOVES = "left_circle", "right_circle", "held_hand"
TIMES_S = 4.5 - GRAPH.ages_s


def badly_read(poses, rng):
    """No legs, a tenth of the other joints lost, and sides exchanged now and then."""
    for pose in poses:
        keypoints = pose.keypoints * (rng.random((len(Joint), 1)) > 0.1)
        keypoints[Joint.LEFT_KNEE :] = 0
        yield replace(pose, keypoints=keypoints[OPPOSITES] if rng.random() < 0.1 else keypoints)


@pytest.mark.parametrize("network", ["skeleton-lda", "motion-history", "st-gcn"])
def test_a_badly_read_stranger_is_understood_at_any_phase(network, tmp_path):
    takes = [*takes_of(*MOVES), BodyTake("no_person", "", ())]
    train_body(network, takes, tmp_path / "model.onnx", Options(epochs=2))
    model = BodyModel(tmp_path / "model.onnx")
    for move in MOVES:
        poses = list(badly_read(perform(99, move), np.random.default_rng(0)))
        answers = {model.labels[model.scores(poses[:end]).argmax()] for end in range(30, 38)}
        assert answers == {move}
    assert model.labels[model.scores(()).argmax()] == "no_person"


def test_augmentation_varies_a_gesture_and_leaves_it_on_its_own_side():
    windows = np.stack([encode_graph(perform(0, "point"), TIMES_S)] * 200)
    varied = augment(windows, np.random.default_rng(0), COCO)
    reaches = np.median(varied[:, :, Joint.LEFT_WRIST, 0], axis=1)
    assert reaches.min() > 0.5
    assert reaches.std() > 0.05
    assert set(np.unique(varied[..., 2])) == {0, 1}
    assert not varied[varied[..., 2] == 0].any()


def test_a_motion_history_is_brighter_where_it_is_newer_and_blank_where_nothing_was_seen():
    import torch

    from sentinel.training.body.motion_history import MotionHistory

    window = torch.zeros(1, GRAPH.samples, len(Joint), 3)
    window[0, :, Joint.LEFT_WRIST, 0] = torch.linspace(-1, 1, GRAPH.samples)
    window[0, :, Joint.LEFT_WRIST, 2] = 1
    head, left_hand, *others = MotionHistory(COCO, GRAPH.samples)(window)[0].numpy()
    stroke = left_hand[len(left_hand) // 2, 10:22]
    assert (np.diff(stroke) > 0).all()
    assert 0 < stroke.min() < stroke.max() <= 1
    assert not left_hand[:8].any()
    assert not np.any([head, *others])
