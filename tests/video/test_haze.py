import numpy as np

from sentinel.geometry import Region
from sentinel.video.frame import Frame
from sentinel.video.haze import unveiled


def figure_on(ground, figure):
    picture = np.full((200, 300, 3), ground, np.uint8)
    picture[50:150, 140:160] = figure
    return Frame.from_rgb(0, picture)


def test_a_clear_picture_and_a_dark_one_are_left_alone():
    for frame in (figure_on(150, 30), figure_on(20, 35), figure_on(230, 100)):
        assert unveiled(frame) is frame


def test_a_faint_figure_in_smoke_stands_out_even_at_the_pictures_edge():
    crop = unveiled(figure_on(150, 138)).crop(Region(150, 100, 300, 300), 150, 150).astype(int)
    assert crop[75, 50, 0] - crop[75, 75, 0] > 4 * 12
    assert np.ptp(crop[:, 20]) < 10
