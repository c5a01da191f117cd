import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video.files import IncompleteVideoError
from sentinel.video.recordings import open_recording, recordings_in
from sentinel.video.sequences import pictures_in
from tests.support.sensors import write_pictures

NUMBERED = [np.full((9, 11), 1000 + number, np.uint16) for number in range(12)]


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
def test_pictures_come_in_natural_order_at_the_stated_rate(tmp_path, suffix):
    with open_recording(write_pictures(tmp_path / "take", NUMBERED, 4, suffix), fps=30) as frames:
        read = [(frame.time_s, frame.counts[0, 0]) for frame in frames]
    assert read == [(number / 4, 1000 + number) for number in range(12)]


@pytest.mark.parametrize(
    "names",
    [
        ["9.5.png", "10.png", "10.25.png", "10.5.png", "last.png"],
        ["t9.95.png", "t10.00.png", "t10.05.png", "t10.10.png"],
        ["cam1.2.png", "cam1.9.png", "cam1.10.png", "cam1.11.png", "cam1.100.png"],
    ],
)
def test_pictures_named_by_their_time_or_with_a_dot_are_in_order(tmp_path, names):
    for name in [*names, "._9.5.png"]:
        (tmp_path / name).touch()
    assert [path.name for path in pictures_in(tmp_path)] == names


@pytest.mark.parametrize("rate", [None, "fast", 0, "nan", 1e9])
def test_a_rate_is_never_guessed(tmp_path, rate):
    with pytest.raises(SentinelError, match=r"no usable rate.*fps\.txt"):
        open_recording(write_pictures(tmp_path / "take", NUMBERED, rate))


def test_damaged_pictures_leave_a_gap_and_an_error_after_the_rest(tmp_path):
    folder = write_pictures(tmp_path / "take", NUMBERED, 2)
    (folder / "frame3.png").write_text("no picture")
    (folder / "frame4.png").write_text("")
    sequence, gaps, times_s = open_recording(folder), [], []
    sequence.on_gap = gaps.append
    with pytest.raises(IncompleteVideoError, match=r"1\.0 s of it"):
        times_s.extend(frame.time_s for frame in sequence)
    assert times_s[:4] == [0, 0.5, 1, 2.5]
    assert [(gap.kind, gap.start_s, gap.end_s) for gap in gaps] == [("damaged", 1.5, 2.5)]


def test_thumbnails_are_no_recording_unless_a_rate_is_given(tmp_path):
    take = write_pictures(tmp_path / "a" / "take", NUMBERED, 5)
    thumbnails = write_pictures(tmp_path / "thumbnails", NUMBERED)
    (video := tmp_path / "b.mp4").touch()
    assert recordings_in(tmp_path) == [take, video]
    assert recordings_in(tmp_path, fps=5) == [take, video, thumbnails]


@pytest.mark.parametrize(
    ("stated", "given", "cure"),
    [("29,97", 30, "Its fps.txt must be"), (None, 0, "in place of 0"), (None, None, "Put how")],
)
def test_an_unusable_rate_is_traced_to_where_it_was_given(tmp_path, stated, given, cure):
    write_pictures(tmp_path / "take", NUMBERED, stated)
    (take,) = recordings_in(tmp_path if given is not None else tmp_path / "take", given)
    with pytest.raises(SentinelError, match=cure):
        open_recording(take, fps=given)


@pytest.mark.parametrize("stray", ["cover.jpg", "frame3.png", "preview.jpg"])
def test_a_colour_picture_among_depth_ones_is_passed_over(tmp_path, stray):
    folder = write_pictures(tmp_path / "take", NUMBERED, 10)
    cv2.imwrite(str(folder / stray), np.zeros((9, 11, 3), np.uint8))
    read = [frame.counts[0, 0] - 1000 for frame in open_recording(folder)]
    assert read == [number for number in range(12) if stray != f"frame{number}.png"]
