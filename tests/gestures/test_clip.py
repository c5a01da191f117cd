import numpy as np

from sentinel.gestures.clip import Landmarks
from sentinel.simulation.hand import HandShape
from sentinel.simulation.movements import signal
from sentinel.simulation.space import rotation

TIMES, AGES = np.arange(30) / 15, np.array([1.0, 0.4, 0.0])


def hand():
    rng = np.random.default_rng(0)
    return signal(rng).joints(TIMES, HandShape.random(rng))[..., :2] * (60, -60)


def test_shapes_do_not_depend_on_place_size_tilt_or_side():
    moved = 2 * (hand() * (-1, 1)) @ rotation(roll=0.7)[:2, :2] + (300, 40)
    shapes, _ = Landmarks(TIMES, hand()).clips(TIMES[-1:], AGES)
    other_shapes, _ = Landmarks(TIMES, moved).clips(TIMES[-1:], AGES)
    np.testing.assert_allclose(shapes, other_shapes, atol=1e-5)


def test_a_moment_with_no_reading_near_it_is_blank():
    kept = np.abs(TIMES - (TIMES[-1] - 0.4)) > 0.25
    shapes, context = Landmarks(TIMES[kept], hand()[kept]).clips(TIMES[-1:], AGES)
    assert context[0, :, 0].tolist() == [1, 0, 1]
    assert not shapes[0, 1].any()
