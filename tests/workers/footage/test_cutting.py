import pytest

from sentinel.store.footage.stretches import Stretch
from sentinel.video.files import VideoFile
from sentinel.video.places import Bookmark
from sentinel.workers.footage.cutting import cut
from tests.support.recordings import punch_hole, shown_s, write_counter


def played(video, bookmark, start_s, end_s):
    (path,) = cut(Stretch(video, "clip", bookmark, start_s, end_s), video.with_name("out.mp4"))
    with VideoFile(path) as stretch:
        return [(start_s + frame.time_s, shown_s(frame)) for frame in stretch]


def test_a_stretch_of_h265_shows_each_picture_at_its_own_time(tmp_path):
    clip, bookmarks = write_counter(tmp_path / "clip.hevc", 4, codec="libx265"), []
    with VideoFile(clip) as video:
        video.on_bookmark = bookmarks.append
        list(video)
    times, shown = zip(*played(clip, bookmarks[1], 2, 3), strict=True)
    assert times == pytest.approx([2 + n / 25 for n in range(25)])
    assert shown == pytest.approx(times)


def test_a_bookmark_that_leads_nowhere_still_gives_the_right_pictures(tmp_path):
    clip = write_counter(tmp_path / "clip.mp4", 3)
    assert played(clip, Bookmark(1, 7, 3), 2, 3)[0] == (2, 2)


def test_a_gap_is_black_and_takes_its_time(tmp_path):
    frames = played(punch_hole(write_counter(tmp_path / "clip.mp4", 8)), None, 4, 7)
    assert frames[0] == (4, 0)
    assert frames[-1] == pytest.approx((6.96, 6.96))
