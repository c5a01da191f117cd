import numpy as np
import skimage.feature

from sentinel.bodies.pose import BodyPose
from sentinel.geometry import Box
from sentinel.gestures.body.hog import HOG, HOG_VOTE

NOW = np.zeros(1)


def pose(time_s=0.0, moving=np.s_[:0]):
    mask = np.zeros((HOG.needs.crop_px,) * 2, np.uint8)
    mask[moving] = 255
    return BodyPose(time_s, Box(0, 0, 9, 9), np.zeros((17, 3)), foreground=mask)


def test_a_window_is_its_frames_in_order_and_empty_where_nobody_was_followed():
    left, right = pose(0, np.s_[20:60, 30:38]), pose(1, np.s_[20:60, 90:98])
    first, gap, last = HOG.encode([left, right], np.array([0, 0.5, 1])).reshape(3, -1)
    assert np.array_equal(first, HOG_VOTE.encode([left], NOW))
    assert np.array_equal(last, HOG_VOTE.encode([right], NOW + 1))
    assert not np.array_equal(first, last)
    assert not gap.any()


def test_standing_still_differs_from_nobody_and_specks_of_noise_change_nothing():
    still = HOG_VOTE.encode([pose()], NOW)
    assert not np.array_equal(still, HOG_VOTE.encode([], NOW))
    assert np.array_equal(still, HOG_VOTE.encode([pose(0, np.s_[::9, ::9])], NOW))


def test_each_frame_of_a_stream_is_described_once(monkeypatch):
    calls, hog = [], skimage.feature.hog
    monkeypatch.setattr(skimage.feature, "hog", lambda *a, **k: calls.append(1) or hog(*a, **k))
    poses = []
    for time_s in np.arange(30) * 0.15:
        poses.append(pose(time_s))
        for kind in (HOG, HOG_VOTE):
            kind.encode(poses, time_s - kind.ages_s)
    assert len(calls) == len(poses)
