from dataclasses import replace

import av
import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.simulation.demo import DEMO_SCENES
from sentinel.simulation.recording import write_video
from sentinel.simulation.scenes import hand_past_door, look_alikes, passers_by, signalling
from sentinel.simulation.sensor import Sensor


def people_pixels(scene, time_s):
    empty = replace(scene, actors=()).render(time_s).astype(int)
    return np.abs(scene.render(time_s) - empty).max(axis=2) > 0


def test_a_seed_always_gives_the_same_picture():
    first, again, other = (signalling(seed).render(2) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_window_shows_what_the_whole_picture_does():
    scene = signalling(3, side="left")
    x, y = scene.truth(2)[0].hands["left"][9].astype(int)
    window = scene.render(2, Box(x - 60, y - 60, x + 60, y + 60))
    whole = scene.render(2)[y - 60 : y + 60, x - 60 : x + 60]
    assert np.abs(window.astype(int) - whole).mean() < 1


def test_a_window_is_black_outside_the_picture():
    window = signalling(3).render(0, Box(-10, 0, 30, 20))
    assert window.shape == (20, 40, 3)
    assert not window[:, :10].any()
    assert window[:, 10:].all()


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_truth_lies_on_the_painted_hand(side):
    scene = signalling(4, hand_px=48, side=side, hold="high", elevation_deg=0, turn_deg=0)
    time_s = scene.signals[0].folds[0].start_s
    [person] = scene.truth(time_s)
    joints = person.hands[side]
    x, y = joints.astype(int).T
    assert people_pixels(scene, time_s)[y, x].all()
    assert np.linalg.norm(joints[12] - joints[0]) == pytest.approx(48, rel=0.1)
    assert np.allclose(person.keypoints[Joint[f"{side.upper()}_WRIST"]], joints[0])
    # Someone facing the camera has their right hand on the picture's left, index finger inwards.
    assert (joints[0, 0] < person.keypoints[Joint.NOSE, 0]) == (side == "right")
    assert (joints[5, 0] > joints[17, 0]) == (side == "right")


@pytest.mark.parametrize("seed", range(4))
def test_only_an_arm_shows_past_the_door(seed):
    scene = hand_past_door(seed)
    [made] = scene.signals
    time_s = made.folds[0].start_s
    [person] = scene.truth(time_s)
    shown = people_pixels(scene, time_s)
    x, y = person.keypoints[: Joint.LEFT_ELBOW].astype(int).clip(0, (1279, 719)).T
    assert not shown[y, x].any()
    assert scene.visibility(time_s, 0, made.side) == 1
    assert scene.visibility(0, 0, made.side) == 0


def test_nobody_signals_among_look_alikes_and_passers_by():
    for scene in (look_alikes(0), passers_by(0)):
        assert scene.truth(7)
        assert scene.signals == ()


def test_a_hand_too_large_for_the_picture_is_refused():
    with pytest.raises(SentinelError, match="smaller hand"):
        signalling(0, hand_px=400, size=(160, 120))


def test_a_video_keeps_the_pictures_and_the_gaps_of_dropped_frames(tmp_path):
    sensor = Sensor(fps=8, dropped_share=0.25)
    scene = replace(signalling(5, hand_px=24, sensor=sensor, size=(320, 240)), duration_s=3)
    write_video(scene, tmp_path / "scene.mp4")
    with av.open(tmp_path / "scene.mp4") as container:
        frames = list(container.decode(video=0))
    assert len(frames) <= 18
    assert [frame.time for frame in frames] == pytest.approx(scene.frame_times())
    last = frames[-1].to_ndarray(format="rgb24").astype(int)
    assert np.abs(last - scene.render(frames[-1].time)).mean() < 6


def test_one_demo_camera_signals_within_seven_seconds():
    [made] = [made for demo in DEMO_SCENES for made in demo.scene().signals]
    assert len(made.folds) == 3
    assert made.folds[-1].closed_s < 7


@pytest.mark.parametrize("demo", DEMO_SCENES, ids=lambda demo: demo.camera_id)
def test_a_demo_scene_ends_as_it_starts(demo):
    scene = demo.scene()
    first, last = scene.truth(0), scene.truth(scene.duration_s)
    assert [person.actor for person in first] == [person.actor for person in last]
    for before, after in zip(first, last, strict=True):
        assert np.abs(before.keypoints - after.keypoints).max() < 12
