import numpy as np
import pytest

from sentinel.detection.choice import load_detector
from sentinel.detection.mediapipe import tiles
from sentinel.detection.people import Joint
from sentinel.geometry import Box
from sentinel.video.files import VideoFile


@pytest.fixture(scope="module")
def mediapipe():
    return load_detector("mediapipe")[0]


def first_frame(path):
    with VideoFile(path) as video:
        return next(iter(video))


@pytest.mark.parametrize(
    ("width", "height", "count"), [(1920, 1080, 3), (1080, 1920, 3), (640, 480, 2), (300, 300, 1)]
)
def test_square_tiles_cover_the_area_exactly(width, height, count):
    area = Box(10, 20, 10 + width, 20 + height)
    squares = tiles(area)
    assert [(tile.width, tile.height) for tile in squares] == [(min(width, height),) * 2] * count
    assert (*squares[0].bounds[:2], *squares[-1].bounds[2:]) == pytest.approx(area)


def test_two_people_are_each_found_once_where_yolo_finds_them(mediapipe, yolo, shared):
    frame = first_frame(shared / "data/signal/composed/both-signal.mp4")
    found = sorted(mediapipe.detect(frame, frame.box, 640), key=lambda person: person.box)
    expected = sorted(yolo.detect(frame, frame.box, 640)[:2], key=lambda person: person.box)
    arms = slice(Joint.LEFT_SHOULDER, Joint.RIGHT_WRIST + 1)
    for person, reference in zip(found, expected, strict=True):
        assert person.box.iou(reference.box) > 0.7
        assert np.abs(person.keypoints - reference.keypoints)[arms, :2].max() < 30
        assert person.keypoints[arms, 2].min() > 0.5


def test_an_empty_street_has_nobody(mediapipe, shared):
    frame = first_frame(shared / "data/street/empty.mp4")
    assert mediapipe.detect(frame, frame.box, 640) == []
