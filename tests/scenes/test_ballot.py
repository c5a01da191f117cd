"""What a picture votes for, and what the votes decide."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.scenes.ballot import Ballot
from sentinel.scenes.risk import CLASSES, is_too_loose, vote_of


def decided(*looks):
    """After each look. A name stands for a picture that is certainly of that class."""
    ballot, scenes = Ballot(), []
    for turn, look in enumerate(looks):
        ballot.age(3.0 * turn)
        ballot.add(3.0 * turn, {look: 1.0} if isinstance(look, str) else look)
        scenes.append(ballot.scene)
    return scenes


@pytest.mark.parametrize(
    ("chances", "vote"),
    [
        ({"woods": 0.6, "square": 0.4}, "woods"),
        ({"square": 0.6, "woods": 0.4}, None),
        ({"square": 0.8, "woods": 0.2}, "square"),
        ({"square": 0.8, "water": 0.2}, None),
        ({"buildings": 0.8, "indoor": 0.2}, None),
        ({"indoor": 0.6, "buildings": 0.4}, "indoor"),
        ({"woods": 0.5, "square": 0.5}, None),
        ({"woods": 0.6, "other": 0.4}, None),
        ({"other": 1.0}, None),
        ({"woods": float("nan")}, None),
    ],
)
def test_doubt_counts_by_what_the_mistake_would_cost(chances, vote):
    assert vote_of(chances) == vote


def test_the_scene_is_unknown_until_three_votes_agree():
    assert decided("woods", "woods", "woods") == [None, None, "woods"]


def test_a_tie_decides_nothing():
    assert not any(decided("woods", "square", "other", "woods", "square"))


def test_a_stray_vote_for_looser_limits_changes_nothing():
    assert set(decided(*["woods"] * 3, "square", "woods", "square")[2:]) == {"woods"}


def test_stricter_limits_withdraw_the_scene_at_once_and_replace_it_by_a_majority():
    scenes = decided(*["square"] * 5, *["woods"] * 3)
    assert scenes[4:] == ["square", None, None, "woods"]


def test_a_hint_of_water_stops_landing_though_it_is_no_vote():
    assert decided(*["square"] * 4, {"square": 0.6, "water": 0.4})[-1] is None


@pytest.mark.parametrize("hazard", ["water", "indoor"])
def test_one_vote_for_water_or_indoors_outweighs_the_other_four(hazard):
    assert decided(hazard, *["square"] * 5) == [None] * 5 + ["square"]


@given(st.lists(st.sampled_from(CLASSES), min_size=1, max_size=12))
def test_the_limits_are_never_too_loose_for_the_latest_picture(places):
    assert not any(map(is_too_loose, decided(*places), places, strict=True))
