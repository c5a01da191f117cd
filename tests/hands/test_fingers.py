import numpy as np
import pytest

from sentinel.hands.fingers import count_fingers
from sentinel.hands.pose import HandPose
from sentinel.simulation.hand import HandShape, hand_joints, named_pose
from sentinel.simulation.space import rotation


def counts(name, yaw=0.0, presence=1.0):
    """Of 40 people, with either hand and at any roll."""
    rng = np.random.default_rng(0)
    for person in range(40):
        [joints] = hand_joints(named_pose(name, rng)[None], HandShape.random(rng))
        turned = joints @ rotation(yaw=yaw).T @ rotation(roll=rng.uniform(-3, 3)).T
        yield count_fingers(HandPose(0, 60 * turned[:, :2] * ((-1) ** person, -1), presence))


@pytest.mark.parametrize(
    ("name", "fingers"),
    [
        ("fist_thumb_over", 0),
        ("point", 1),
        ("thumbs_up", 1),
        ("two", 2),
        ("ell", 2),
        ("three", 3),
        ("three_with_thumb", 3),
        ("four", 4),
        ("spread", 5),
    ],
)
def test_digits_are_counted_whichever_they_are(name, fingers):
    found = list(counts(name))
    assert set(found) <= {fingers, None}
    assert found.count(fingers) >= 32


def test_a_thumb_along_the_index_finger_is_neither_four_nor_five():
    assert set(counts("flat")) == {None}


def test_a_hand_seen_edge_on_has_no_count():
    assert set(counts("spread", yaw=np.pi / 2)) == {None}


def test_a_doubtful_hand_has_no_count():
    assert set(counts("spread", presence=0.55)) == {None}
