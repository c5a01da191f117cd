from dataclasses import replace

import cv2
import numpy as np
import pytest

from sentinel.detection.depth import DepthDetector
from sentinel.detection.depth_figure import find_figure
from sentinel.detection.people import Joint
from sentinel.geometry import Box
from sentinel.simulation.arms.operators import LENSES, operator
from sentinel.simulation.imaging.depth import DepthCamera
from sentinel.video.frame import Frame

WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
HANGING = ((25, 75), (26, 105))
"""An elbow and a hand, from the top of the head. The body is 180 px tall."""


def room():
    """A wall at 6 m, and a floor 1.2 m below a level camera."""
    below = np.arange(300)[:, None] - 120.0
    return np.minimum(1200 * 330 / below.clip(1), 6000).repeat(480, 1).astype(np.uint16)


def draw(picture, x, left=HANGING, right=HANGING, mm=3100, arms_mm=None):
    def line(start, end, width, depth=mm):
        cv2.line(picture, (x + start[0], 68 + start[1]), (x + end[0], 68 + end[1]), depth, width)

    line((0, 9), (0, 16), 17)
    line((0, 20), (0, 35), 10)
    cv2.rectangle(picture, (x - 18, 100), (x + 18, 165), mm, -1)
    for side, (elbow, hand) in ((1, left), (-1, right)):
        line((side * 10, 95), (side * 12, 174), 13)
        line((side * 19, 36), (side * elbow[0], elbow[1]), 9)
        line((side * elbow[0], elbow[1]), (side * hand[0], hand[1]), 8, arms_mm or mm)
    return picture


def detect(picture, area=None, side_px=512):
    frame = Frame.from_counts(0, picture)
    return DepthDetector().detect(frame, area or frame.box, side_px)


def assert_near(points, expected, within_px=15):
    assert np.linalg.norm(points[..., :2] - expected, axis=-1).max() < within_px


def test_someone_standing_on_a_floor_has_a_head_hanging_hands_and_feet():
    (person,) = detect(draw(room(), 200))
    assert_near(person.keypoints[Joint.NOSE], (200, 82), 6)
    assert_near(person.keypoints[WRISTS], [(225, 165), (175, 165)])
    assert_near(person.keypoints[Joint.LEFT_ANKLE :], [(212, 238), (188, 238)])


@pytest.mark.parametrize(
    "arm", [((50, 36), (90, 36)), ((40, 10), (50, -30)), ((50, 30), (30, -5))], ids=str
)
def test_a_hand_is_the_far_end_of_its_arm_even_when_that_is_bent(arm):
    (person,) = detect(draw(room(), 200, left=arm))
    assert_near(person.keypoints[WRISTS], [(200 + arm[1][0], 68 + arm[1][1]), (175, 165)])


def test_arms_crossed_overhead_are_not_taken_for_the_head():
    arm = ((26, 0), (-14, -34))
    (person,) = detect(draw(room(), 200, arm, arm))
    assert_near(person.keypoints[Joint.NOSE], (200, 82), 6)
    assert_near(person.keypoints[WRISTS], [(190, 37), (210, 37)], 10)


def test_a_hand_before_the_chest_is_found_by_its_distance():
    picture = draw(room(), 200)
    cv2.line(picture, (222, 140), (196, 116), 2800, 9)
    (person,) = detect(picture)
    assert_near(person.keypoints[Joint.LEFT_WRIST], (198, 118))


def test_holes_do_not_part_a_body_or_its_arm():
    picture = draw(room(), 200, left=((50, 36), (90, 36)))
    picture[140:145] = picture[95:115, 232:236] = 0
    picture[np.random.default_rng(0).random(picture.shape) < 0.1] = 0
    (person,) = detect(picture)
    assert person.box.height > 165
    assert_near(person.keypoints[Joint.LEFT_WRIST], (285, 104))


def test_people_are_told_apart_even_where_they_overlap():
    picture = draw(draw(draw(room(), 100), 340, mm=3100), 295, mm=2500)
    noses = sorted(person.keypoints[Joint.NOSE, 0] for person in detect(picture))
    assert noses == pytest.approx([100, 295, 340], abs=6)


def test_a_crop_gives_only_who_is_in_it_in_the_frames_pixels():
    picture = cv2.resize(draw(draw(room(), 100), 340), None, None, 3, 3, cv2.INTER_NEAREST)
    (person,) = detect(picture, Box.centred(1020, 400, 600, 600), 160)
    assert_near(person.keypoints[Joint.NOSE], (1020, 246), 20)
    assert detect(picture, Box(-90, -90, -10, -10)) == []


def test_furniture_and_blank_pictures_hold_nobody():
    picture = room()
    picture[70:248, 30:90] = picture[40:248, 130:150] = picture[170:178, 200:330] = 3100
    picture[170:248, 200:206] = picture[170:248, 324:330] = 3100
    noise = np.random.default_rng(0).integers(0, 8000, picture.shape, np.uint16)
    for each in (picture, noise, picture * 0, picture[:3, :3], picture | 0xFFFF):
        assert detect(each) == []


@pytest.mark.parametrize("person", range(7000, 7006))
def test_a_simulated_room_holds_its_operator_and_nobody_else(person):
    scene = operator(person, "standing", lens=LENSES["depth"], distance_m=(2.5, 4))
    (found,) = detect(DepthCamera(scene).render(1))
    assert found.box.iou(scene.truth(1)[0].box.intersection(Box(0, 0, 480, 270))) > 0.6
    assert detect(DepthCamera(replace(scene, actors=())).render(1)) == []


@pytest.mark.filterwarnings("error")
def test_no_shape_breaks_it():
    rng = np.random.default_rng(0)
    for _ in range(150):
        picture = draw(
            room() * (rng.random() < 0.5), 200, *rng.integers(-60, 90, (2, 2, 2)).tolist()
        )
        for _ in range(rng.integers(4)):
            start, end = rng.integers(60, 300, (2, 2)).tolist()
            cv2.line(
                picture, start, end, int(rng.choice([0, 2700, 3100])), int(rng.integers(1, 60))
            )
        area = Box.centred(*rng.uniform(100, 300, 2), *rng.uniform(5, 400, 2))
        for person in detect(picture, area, 160):
            assert np.isfinite(person.keypoints).all()


def test_two_posts_side_by_side_are_no_figure():
    posts = np.zeros((100, 80), np.uint16)
    posts[1:-1, 1:21] = posts[1:-1, -21:-1] = 3000
    assert find_figure(posts, goes_on=False) is None
