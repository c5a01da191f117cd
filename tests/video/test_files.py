import os
import wave
from fractions import Fraction

import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video.files import VideoFile
from sentinel.video.recordings import video_files
from tests.support.clips import BLUE, GREEN, GREY, RED, corner_colours, quadrants, write_clip
from tests.support.web_server import web_server


def read(path):
    with VideoFile(path) as video:
        return list(video)


def test_frames_are_timed_in_seconds_from_the_first(tmp_path):
    with VideoFile(write_clip(tmp_path / "clip.ts")) as video:
        assert [frame.time_s for frame in video] == pytest.approx(np.arange(10) / 25)
        assert video.duration_s == pytest.approx(0.4)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.avi"])
def test_a_title_that_is_not_utf_8_does_not_matter(tmp_path, name):
    clip = write_clip(tmp_path / name, title="Entree")
    content = clip.read_bytes()
    assert b"Entree" in content
    clip.write_bytes(content.replace(b"Entree", "Entrée".encode("latin-1")))
    with VideoFile(clip) as video:
        assert (len(list(video)), video.stated_start) == (10, None)


def test_frames_that_an_error_discards_do_not_swallow_it(tmp_path):
    frames = read(write_clip(tmp_path / "clip.mp4"))

    def then_failing():
        while frames:
            yield frames.pop()
        raise SentinelError("The camera stalled.")

    with pytest.raises(SentinelError, match="stalled"):
        list(then_failing())


def test_frames_outlive_later_frames_and_the_file(tmp_path):
    levels = range(0, 250, 5)
    clip = write_clip(tmp_path / "ramp.mp4", [np.full((64, 96, 3), v, np.uint8) for v in levels])
    frames = read(clip)
    assert [corner_colours(frame).mean() for frame in frames] == pytest.approx(levels, abs=2.5)
    assert not frames[0].planes.y.flags.owndata


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"colorspace": 1},
        {"colorspace": 1, "color_range": 2},
        {"pixels": "yuv444p"},
        {"pixels": "yuv420p10le"},
        {"pixels": "yuv420p10le", "colorspace": 1},
        {"pixels": "yuv420p10le", "colorspace": 1, "color_range": 2},
        {"codec": "mjpeg", "pixels": "yuvj422p"},
        {"codec": "png", "pixels": "rgb24"},
    ],
    ids=str,
)
def test_colours_are_true_in_every_encoding(tmp_path, settings):
    frame = read(write_clip(tmp_path / "clip.mov", **settings))[0]
    assert np.abs(corner_colours(frame) - [RED, GREEN, BLUE, GREY]).max() <= 4


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le", "gray"])
def test_no_colour_tag_stops_a_picture_being_read(tmp_path, pixels):
    for tag in range(1, 15):
        clip = write_clip(tmp_path / "clip.mkv", [quadrants()] * 2, pixels=pixels, colorspace=tag)
        assert np.abs(corner_colours(read(clip)[0])[3] - GREY).max() <= 4, tag


@pytest.mark.parametrize(
    ("rotation", "size", "corners"),
    [
        (90, (64, 192), [GREEN, GREY, RED, BLUE]),
        (180, (192, 64), [GREY, BLUE, GREEN, RED]),
        (-90, (64, 192), [BLUE, RED, GREY, GREEN]),
    ],
)
def test_pictures_are_upright_with_square_pixels(tmp_path, rotation, size, corners):
    clip = write_clip(tmp_path / "clip.mp4", rotation=rotation, sample_aspect_ratio=Fraction(2))
    frame = read(clip)[0]
    assert (frame.width, frame.height) == size
    assert np.abs(corner_colours(frame) - corners).max() <= 4


@pytest.mark.parametrize("name", ["12:30 front door.mp4", "rtsp:x.mp4", "100%d.mp4", "-É.MP4"])
def test_any_file_name_works(tmp_path, monkeypatch, name):
    write_clip(tmp_path / "clip.mp4").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(read(name)) == 10


def test_every_ordinary_container_reads_to_its_end(shared):
    paths = video_files([shared / "data/containers"])
    assert len(paths) == 14
    for path in paths:
        with VideoFile(path) as video:
            times = [frame.time_s for frame in video]
        assert times[0] == 0, path
        assert np.diff(times).min() > 0.01, path
        assert times[-1] == pytest.approx(video.duration_s or times[-1], abs=0.1), path


def write_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))


@pytest.mark.parametrize(
    ("name", "make", "problem"),
    [
        ("absent.mp4", lambda path: None, "No such file"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("pipe.mp4", os.mkfifo, "not a file"),
        ("page.mp4", lambda path: path.write_text("<html>" * 99), "not a video"),
        ("notes.txt", lambda path: path.write_text("Some notes.\n" * 999), "no video"),
        ("sound.wav", write_sound, "no video"),
        ("photo.jpg", lambda path: cv2.imwrite(path, quadrants()), "still picture"),
        ("photo.png", lambda path: cv2.imwrite(path, quadrants()), "still picture"),
    ],
)
def test_what_is_not_a_video_is_refused_in_one_line(tmp_path, name, make, problem):
    make(tmp_path / name)
    with pytest.raises(SentinelError, match=f"{name}.*{problem}") as raised:
        read(tmp_path / name)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cut.mp4", {"movflags": "frag_keyframe"}),
        ("cut.mkv", {}),
        ("cut.avi", {}),
        ("cut.flv", {}),
        ("cut.ts", {}),
        ("cut.m2ts", {}),
        ("cut.vob", {}),
        ("cut.h264", {}),
    ],
)
def test_a_truncated_file_gives_its_frames_then_says_where_it_ends(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 256, (50, 64, 96, 3), np.uint8)
    clip = write_clip(tmp_path / name, noise, options=options)
    assert len(read(clip)) == 50
    os.truncate(clip, clip.stat().st_size * 55 // 100 + 1)
    frames = []
    with VideoFile(clip) as video, pytest.raises(SentinelError, match="cut short") as raised:
        frames.extend(video)
    assert 20 < len(frames) < 35
    assert f"ends at {frames[-1].time_s:.1f} s" in str(raised.value)


def test_an_mp4_cut_before_its_index_says_so(tmp_path):
    clip = write_clip(tmp_path / "cut.mp4")
    os.truncate(clip, clip.read_bytes().index(b"moov") - 50)
    with pytest.raises(SentinelError, match="is cut short or damaged: it lacks the index"):
        read(clip)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nURL/a.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_nothing_else(tmp_path, name, text):
    write_clip(tmp_path / "other.ts")
    asked = []
    with web_server(asked.append) as url:
        (tmp_path / name).write_text(text.replace("URL", url))
        with pytest.raises(SentinelError, match="not a video"):
            read(tmp_path / name)
    assert asked == []


def test_folders_expand_in_order_and_named_files_stay(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c.MP4", "b/2.mkv", "b/1.ts", "a.mov", "labels.csv", "._a.mov"):
        (tmp_path / name).touch()
    found = video_files([tmp_path / "named.bin", tmp_path])
    assert found == [tmp_path / n for n in ("named.bin", "a.mov", "b/1.ts", "b/2.mkv", "c.MP4")]


def test_a_linked_folder_does_not_pass_for_an_empty_one(tmp_path):
    (tmp_path / "footage").mkdir()
    (tmp_path / "footage/monday").symlink_to(tmp_path)
    (link,) = video_files([tmp_path / "footage"])
    with pytest.raises(SentinelError, match=r"monday.* was not searched"):
        read(link)


def test_a_file_with_a_hole_gives_the_rest_and_then_says_so(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (60, 64, 96, 3), np.uint8)
    path = write_clip(tmp_path / "holed.mp4", list(noise))
    content = bytearray(path.read_bytes())
    quarter = len(content) // 4
    content[quarter : 3 * quarter] = bytes(2 * quarter)
    path.write_bytes(content)
    frames = []
    with VideoFile(path) as video, pytest.raises(SentinelError, match=r"damaged: 1\.\d s"):
        frames.extend(video)
    assert frames[-1].time_s > 2.3
