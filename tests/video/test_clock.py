import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.video.clock import MediaClock


def times(stamps, **settings):
    clock = MediaClock(**settings)
    return [clock.advance(stamp, 0.1) for stamp in stamps]


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        pytest.param([7, 7.2, 8], [0, 0.2, 1], id="uneven"),
        pytest.param([None, None, None], [0, 0.1, 0.2], id="missing"),
        pytest.param([None, 5, 5.3], [0, 0.1, 0.4], id="first missing"),
        pytest.param([3, 3, 3], [0, 0.1, 0.2], id="stuck"),
        pytest.param([50, 50.2, 0, 0.2], [0, 0.2, 0.3, 0.5], id="reset"),
        pytest.param([0, 0.2, 900, 900.2], [0, 0.2, 0.3, 0.5], id="jump"),
        pytest.param([0, 0.2, 0.1, 0.3], [0, 0.2, 0.201, 0.3], id="reordered"),
    ],
)
def test_faulty_timestamps_do_not_disturb_the_pace(stamps, expected):
    assert times(stamps, max_jump_s=2) == pytest.approx(expected)


def test_a_recordings_gaps_are_kept():
    assert times([0, 900]) == [0, 900]


@given(st.lists(st.none() | st.floats(-1e6, 1e6), min_size=2))
def test_times_always_start_at_zero_and_increase(stamps):
    result = times(stamps)
    assert result[0] == 0
    assert np.diff(result).min() > 0
