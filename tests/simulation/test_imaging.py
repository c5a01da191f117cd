from dataclasses import replace

import av
import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.geometry import Box
from sentinel.simulation.appearance import Gear
from sentinel.simulation.arms.operators import operator
from sentinel.simulation.imaging.depth import DepthCamera
from sentinel.simulation.imaging.thermal import ThermalCamera
from sentinel.simulation.recording import film_once, write_depth, write_thermal

TRUNK = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.LEFT_HIP, Joint.RIGHT_HIP]


def room(condition="clear", away_m=3.0):
    return operator(5003, "i_need_help", condition, distance_m=(away_m, away_m), duration_s=0.5)


def on_chest(scene, picture):
    x, y = scene.truth(0)[0].keypoints[TRUNK].mean(axis=0).astype(int)
    return picture[y - 6 : y + 6, x - 6 : x + 6]


def contrast(scene, render):
    """Between the person and what is behind them."""
    empty = replace(scene, actors=())
    return np.abs(on_chest(scene, render(scene).astype(float) - render(empty))).mean()


def kept_in_smoke(away_m, render):
    smoky = room("smoke", away_m)
    return contrast(smoky, render) / contrast(replace(smoky, smoke=None), render)


def test_smoke_hides_more_the_further_away_someone_is():
    near, far = (kept_in_smoke(away_m, lambda scene: scene.render(0)) for away_m in (2, 5))
    assert far < 0.3
    assert far < near < 0.7


def test_smoke_drifts():
    scene = replace(room("smoke"), actors=())
    assert np.abs(scene.render(0).astype(int) - scene.render(3)).mean() > 5


def test_a_window_shows_the_same_smoke_as_the_whole_picture():
    scene = room("smoke")
    window = scene.render(0, Box(200, 100, 400, 300)).astype(int)
    assert np.abs(window - scene.render(0)[100:300, 200:400]).mean() < 3


def test_a_thermal_camera_sees_through_smoke():
    assert kept_in_smoke(5, lambda scene: ThermalCamera(scene).celsius(0)) > 0.8


def test_gear_insulates():
    clear, gear = (
        contrast(room(name), lambda scene: ThermalCamera(scene).celsius(0))
        for name in ("clear", "gear")
    )
    assert 0.5 < gear < 0.8 * clear


@pytest.mark.parametrize("bits", [8, 16])
def test_a_person_is_bright_in_white_hot_and_dark_in_black_hot(bits):
    scene = room()
    white, black = (ThermalCamera(scene, bits, hot).render(0) for hot in ("white", "black"))
    assert white.itemsize * 8 == bits
    assert on_chest(scene, white).mean() > np.median(white)
    assert on_chest(scene, black).mean() < np.median(black)


def test_depth_is_in_millimetres_with_a_few_holes():
    scene = room()
    picture = DepthCamera(scene).render(0)
    assert np.median(on_chest(scene, picture)) == pytest.approx(2900, abs=150)
    assert 0.002 < (picture == 0).mean() < 0.2


def test_raised_hands_stand_out_in_depth():
    scene = room()
    depths_m = scene.depths_m(0)
    for joints in scene.truth(0)[0].hands.values():
        x, y = joints[9].astype(int)
        assert depths_m[y, x] < 3.1


def test_smoke_blinds_a_depth_camera():
    assert (DepthCamera(room("smoke")).render(0) == 0).mean() > 0.7


def test_gloves_have_the_colour_asked_for():
    scene = room(away_m=2)
    [actor] = scene.actors
    gloved = replace(actor, appearance=actor.appearance.wearing(Gear(gloves=(20, 220, 20))))
    picture = replace(scene, actors=(gloved,)).render(0).astype(int)
    for joints in scene.truth(0)[0].hands.values():
        x, y = joints[[0, 9]].mean(axis=0).astype(int)
        red, green, blue = picture[y, x]
        assert green > 3 * max(red, blue)


@pytest.mark.parametrize(
    ("write", "camera"), [(write_depth, DepthCamera), (write_thermal, ThermalCamera)]
)
def test_sixteen_bits_are_written_without_loss(tmp_path, write, camera):
    scene = room()
    write(scene, tmp_path / "clip.mkv")
    with av.open(tmp_path / "clip.mkv") as container:
        pictures = [frame.to_ndarray() for frame in container.decode(video=0)]
    assert np.array_equal(pictures, list(map(camera(scene).render, scene.frame_times())))


def test_eight_bit_thermal_is_ordinary_video(tmp_path):
    write_thermal(room(), tmp_path / "clip.mp4", bits=8, hot="black")
    with av.open(tmp_path / "clip.mp4") as container:
        picture = next(container.decode(video=0)).to_ndarray(format="gray")
    assert np.abs(picture.astype(int) - ThermalCamera(room(), 8, "black").render(0)).mean() < 4


def test_a_clip_that_is_there_is_not_filmed_again(tmp_path):
    path = tmp_path / "clips" / "clip.mp4"
    film_once(room(), path)
    first = path.read_bytes()
    film_once(room("dark"), path)
    assert path.read_bytes() == first
    assert list(path.parent.iterdir()) == [path]
