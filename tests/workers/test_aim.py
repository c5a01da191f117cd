import cv2
import numpy as np
import pytest

from sentinel.events import TrackView
from sentinel.geometry import Box
from sentinel.store.reach import Reach
from sentinel.workers.aim import Aim
from sentinel.workers.surveyor import Surveyor
from tests.support.sightings import grey_frame


def noise(seed, height=90, width=160):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


SCENE = cv2.GaussianBlur(noise(0, 200, 400), (3, 3), 0)
VIEW = SCENE[:90, :160]


def changes(later):
    aim = Aim()
    return sum(aim.has_changed(image) for image in [VIEW] * 8 + later)


@pytest.mark.parametrize("view", [SCENE[:90, 12:172], cv2.resize(SCENE[:60, :107], (160, 90))])
def test_a_turn_or_a_zoom_is_noticed_once(view):
    assert changes([view] * 20) == 1


def test_dusk_a_dark_night_a_shake_and_a_moment_of_cover_are_not():
    night, covered = [noise(seed) // 32 for seed in range(20)], [noise(1)] * 3
    assert changes([VIEW // 4] * 8 + night + [SCENE[:90, 1:161]] * 8 + covered + [VIEW] * 8) == 0


def test_people_are_mapped_where_they_stand_and_a_hand_alone_is_not():
    frame, reports = grey_frame(0), []
    box = Box(0, 0, frame.width / 20, frame.height)
    tracks = [TrackView(1, box, (), None, 35.0), TrackView(2, box, (), None)]
    Surveyor("lobby", reports.append).observe(frame, lambda: tracks)
    (cell,) = Reach().with_sizes(*reports).cells()
    assert (cell.column, cell.row, cell.grade, len(reports[0].sizes)) == (0, 8, "marginal", 1)
