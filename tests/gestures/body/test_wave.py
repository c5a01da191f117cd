import math

import numpy as np
import pytest

from sentinel.config.recognition import Recognition
from sentinel.gestures.body.reader import BodySpotter
from sentinel.gestures.body.wave import TwoArmWave
from tests.support.skeletons import keypoints, pose


def waves(joints_at, duration_s, rate=7.5):
    poses = [pose(time_s, joints_at(time_s)) for time_s in np.arange(0, duration_s, 1 / rate)]
    spotter = BodySpotter(TwoArmWave(), Recognition())
    windows = (poses[max(end - round(4.5 * rate), 0) : end + 1] for end in range(len(poses)))
    return [made.time_s for window in windows for made, _ in spotter.read(window)]


def swing(time_s, period_s, widest, top):
    return top + (widest - top) * (1 + math.cos(math.tau * time_s / period_s)) / 2


@pytest.mark.parametrize("rate", [5, 7.5, 10])
@pytest.mark.parametrize(
    ("widest", "top", "period_s"), [(175, 10, 1.4), (175, 10, 3.5), (90, 5, 1), (45, -25, 0.8)]
)
def test_each_swing_to_overhead_and_back_is_one_wave(widest, top, period_s, rate):
    found_s = waves(
        lambda t: keypoints(*[swing(t, period_s, widest, top)] * 2), 6.1 * period_s, rate
    )
    assert [math.ceil(time_s / period_s - 0.5) for time_s in found_s] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "joints_at",
    [
        pytest.param(lambda t: keypoints(swing(t, 1.5, 170, 5), 175), id="one arm"),
        pytest.param(lambda t: keypoints(swing(t, 1.5, 90, 5), 5), id="one, the other held up"),
        pytest.param(
            lambda t: keypoints(swing(t, 1.5, 40, -40), swing(t, 1.5, -40, 40)), id="swaying"
        ),
        pytest.param(lambda t: keypoints(*[swing(t, 1.5, 175, 85)] * 2), id="flapping"),
        pytest.param(lambda t: keypoints(8, 8, swing(t, 2, -1, 1)), id="straight up and down"),
        pytest.param(lambda t: keypoints(90, 90, swing(t, 1, 1, -0.3)), id="clapping"),
        pytest.param(
            lambda t: keypoints(*[np.interp(t, [0, 1, 4, 5], [175, 5, 5, 175])] * 2), id="a stretch"
        ),
    ],
)
def test_other_movements_are_no_wave(joints_at):
    assert waves(joints_at, 6) == []


def test_a_doubtful_wave_is_still_decided_when_the_video_ends_on_it():
    spotter = BodySpotter(TwoArmWave(), Recognition(t_early=1))
    poses = [pose(n / 7, keypoints(degrees, degrees)) for n, degrees in enumerate([90, 5, 90])]
    for each in poses:
        each.keypoints[:, 2] = 0.8
    assert list(spotter.read(poses, now_s=0.3)) == []
    assert len(list(spotter.read(poses, now_s=math.inf))) == 1
