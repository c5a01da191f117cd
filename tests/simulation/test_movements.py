import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.simulation.hand import POSES, HandShape, hand_joints, named_pose
from sentinel.simulation.movements import LOOK_ALIKES, look_alike, signal


def tucked_and_folded(movement, times, shape):
    """When the hand shows each of the signal's poses, judged from its joints alone."""
    joints = hand_joints(movement.channels(times)[:, :22], shape)
    reach = np.linalg.norm(joints[:, 8::4], axis=-1)
    thumb_in = (joints[:, 4, 0] < 0.03) & (joints[:, 4, 2] < 0.21)
    return thumb_in & (reach.min(axis=1) > 0.72), thumb_in & (reach.max(axis=1) < 0.52)


def test_bones_keep_their_length_in_every_pose():
    rng = np.random.default_rng(0)
    shape = HandShape.random(rng)
    joints = hand_joints(np.array([named_pose(name, rng) for name in POSES]), shape)
    bones = np.linalg.norm(np.diff(joints[:, 1:].reshape(-1, 5, 4, 3), axis=2), axis=-1)
    assert np.allclose(bones, shape.bones)


def test_an_open_hand_is_one_hand_length_long():
    rng = np.random.default_rng(1)
    joints = hand_joints(named_pose("open", rng)[None], HandShape.random(rng))[0]
    assert np.linalg.norm(joints[12]) == pytest.approx(1, abs=0.03)


def test_each_fold_goes_from_tucked_to_folded_when_it_says():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        movement, shape = signal(rng), HandShape.random(rng)
        times = np.array([[f.start_s, f.closed_s, f.released_s] for f in movement.folds])
        tucked, folded = tucked_and_folded(movement, times.ravel(), shape)
        assert tucked.tolist() == [True, False, False] * 3
        assert folded.tolist() == [False, True, True] * 3


@pytest.mark.parametrize("fold_s", [0.1, 0.6, 2.0, None])
def test_three_folds_fit_in_ten_seconds(fold_s):
    for seed in range(40):
        first, _, third = signal(np.random.default_rng(seed), fold_s=fold_s).folds
        assert third.closed_s - first.start_s < 10


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_no_look_alike_folds_the_fingers_over_the_thumb(kind):
    times = np.arange(0, 8, 0.04)
    for seed in range(10):
        rng = np.random.default_rng(seed)
        movement = look_alike(rng, 8, kind)
        _, folded = tucked_and_folded(movement, times, HandShape.random(rng))
        assert not folded.any()
        assert movement.folds == ()


def test_an_unknown_look_alike_is_refused_with_the_choices():
    with pytest.raises(SentinelError, match="wave"):
        look_alike(np.random.default_rng(0), 1, "juggle")
