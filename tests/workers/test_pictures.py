import cv2
import numpy as np
import pytest

from sentinel.geometry import Box
from sentinel.video.frame import Frame
from sentinel.workers.pictures import snapshot_jpeg


def test_a_snapshot_marks_the_person_and_the_hand_and_covers_neither():
    frame = Frame.from_rgb(0, np.zeros((720, 1280, 3), np.uint8))
    jpeg = snapshot_jpeg(frame, Box(400, 100, 800, 700), Box(500, 200, 560, 280))
    marked = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) > 60
    assert marked[400, 380:400].any()
    assert marked[240, 480:500].any()
    assert not marked[200:280, 500:560].any()
    assert not marked[320:700, 400:800].any()


def green_in_snapshot(person, size=(1920, 1080)):
    picture = np.zeros((size[1], size[0], 3), np.uint8)
    picture[person.y1 : person.y2, person.x1 : person.x2, 1] = 255
    jpeg = snapshot_jpeg(Frame.from_rgb(0, picture), person)
    blue, green, _ = cv2.split(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
    return (green > 200) & (blue < 80)


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (640, 480)])
@pytest.mark.parametrize("place", [0.05, 0.5, 0.9])
def test_a_distant_person_is_enlarged_in_a_corner_that_leaves_them_in_sight(size, place):
    x, y = round(place * size[0]), round(place * size[1])
    person = Box(x, y, x + 20, y + 40)
    green = green_in_snapshot(person, size)
    assert green[y + 2 : y + 38, x + 2 : x + 18].all()
    assert green.sum() > 8 * person.area


def test_someone_near_is_not_enlarged():
    person = Box(800, 300, 1000, 800)
    assert green_in_snapshot(person).sum() <= person.area
