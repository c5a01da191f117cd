import numpy as np
import pytest

from sentinel.simulation.conditions import CONDITIONS


@pytest.mark.parametrize("hand_px", [32, 96])
@pytest.mark.parametrize("name", CONDITIONS)
def test_one_person_folds_three_times_in_view_within_ten_seconds(name, hand_px):
    scene = CONDITIONS[name](hand_px, hand_px)
    [made] = scene.signals
    first, _, third = made.folds
    assert third.closed_s - first.start_s < 10
    assert third.closed_s + 1 < scene.duration_s
    assert scene.truth(first.start_s)[0].hand_px[made.side] == pytest.approx(hand_px, rel=0.03)
    assert all(scene.visibility(fold.closed_s, 0, made.side) == 1 for fold in made.folds)


def test_someone_who_has_just_appeared_was_hidden_a_moment_before():
    for seed in range(5):
        scene = CONDITIONS["just_appeared"](seed, 48)
        [made] = scene.signals
        assert scene.visibility(made.folds[0].start_s - 1.2, 0, made.side) == 0


def test_someone_crossing_hides_the_hand_between_folds():
    scene = CONDITIONS["people_crossing"](1, 48)
    [made] = scene.signals
    times = np.arange(made.folds[0].closed_s, made.folds[2].start_s, 0.1)
    assert min(scene.visibility(time_s, 0, made.side) for time_s in times) < 0.5


def test_infrared_is_grey_and_low_light_is_dark():
    assert not np.ptp(CONDITIONS["infrared"](0, 48).render(1), axis=2).any()
    assert CONDITIONS["low_light"](0, 48).render(1).mean() < 70
