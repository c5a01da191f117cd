import numpy as np
import pytest

from sentinel.config.joint import CODEBOOK
from sentinel.rules.cross_validation import CODES, PAIRS, Evidence, Pair, cross_validate


def ring(**shares):
    """Such as `ring(_1=0.9)`. What is left is spread evenly."""
    probabilities = np.full(6, (1 - sum(shares.values())) / 6)
    for name, share in shares.items():
        probabilities[int(name[1]) - 1] += share
    return probabilities


def test_eighteen_codes_hold_the_default_commands_and_no_two_are_neighbours():
    assert {str(code) for code in CODES} - CODEBOOK.keys() == {"g3a3", "g5a3", "g4a6", "g6a6"}
    assert len(CODES) == 18
    assert not any(other.is_code for code in CODES for other in code.neighbours)


def test_a_code_that_is_seen_clearly_stands():
    ruling = cross_validate(Evidence(ring(_2=0.9), ring(_4=0.9)))
    assert (str(ruling.code), ruling.is_sure) == ("g2a4", True)


@pytest.mark.parametrize("code", CODES, ids=str)
def test_either_part_that_is_taken_for_a_neighbour_is_put_right(code):
    for seen in code.neighbours:
        shapes, actions = (
            0.01 + 0.57 * np.eye(6)[wrong] + 0.37 * np.eye(6)[right]
            for wrong, right in zip(seen, code, strict=True)
        )
        evidence = Evidence(shapes, actions)
        ruling = cross_validate(evidence)
        assert (evidence.plain, ruling.code, ruling.is_sure) == (seen, code, True)


def test_doubt_about_one_part_is_settled_by_the_other():
    assert cross_validate(Evidence(ring(_1=0.5, _2=0.49), ring(_1=0.98))).is_sure


@pytest.mark.parametrize(
    ("shapes", "actions"),
    [
        (ring(_1=0.5, _2=0.45), ring(_1=0.5, _2=0.45)),
        (ring(_1=0.5, _3=0.45), ring(_1=0.95)),
        (ring(_1=0.99), ring(_2=0.6, _1=0.2, _3=0.19)),
        (ring(), ring()),
    ],
)
def test_two_codes_that_fit_about_as_well_leave_it_unsure(shapes, actions):
    assert not cross_validate(Evidence(shapes, actions)).is_sure


@pytest.mark.parametrize("pair", [pair for pair in PAIRS if not pair.is_code][::5], ids=str)
def test_a_pair_that_is_clearly_no_code_is_not_made_into_one(pair):
    shapes, actions = np.eye(6)[list(pair)]
    actions[(pair.action + 1) % 6] = 0.002
    assert not cross_validate(Evidence(shapes, actions)).is_sure


def test_the_rings_are_closed():
    assert sorted(map(str, Pair(5, 0).neighbours)) == ["g1a1", "g5a1", "g6a2", "g6a6"]
