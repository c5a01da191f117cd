import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linear_sum_assignment

from sentinel.tracking.cascade import assign, match_by_age


def test_the_track_seen_last_wins_a_close_contest():
    assert match_by_age(np.array([[-5.5], [-5.0]]), [2.0, 0.5]) == {1: 0}


def test_a_hidden_track_keeps_a_detection_that_fits_it_far_better():
    assert match_by_age(np.array([[-8.0], [-1.0]]), [2.0, 0.5]) == {0: 0}


def test_tracks_of_one_age_are_matched_together_and_not_greedily():
    assert match_by_age(np.array([[-5.0, -4.0], [-4.0, np.inf]]), [0.5, 0.5]) == {0: 1, 1: 0}


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=5),
        elements=st.floats(-10, 5) | st.just(np.inf),
    ),
    st.lists(st.sampled_from([0.5, 1.0, 3.0]), min_size=5, max_size=5),
)
def test_matches_are_one_to_one_and_worth_making(costs, ages_s):
    matches = match_by_age(costs, ages_s[: len(costs)])
    assert len(set(matches.values())) == len(matches)
    assert all(costs[pair] < 0 for pair in matches.items())


@pytest.mark.parametrize("seed", range(20))
def test_assignment_costs_what_scipys_does_at_every_shape(seed):
    rng = np.random.default_rng(seed)
    costs = rng.normal(0, 5, rng.integers(0, 7, 2))
    costs[rng.random(costs.shape) < 0.2] = np.inf
    gains = np.minimum(costs, 0)
    total = sum(costs[pair] for pair in assign(costs).items())
    assert total == pytest.approx(gains[linear_sum_assignment(gains)].sum())
