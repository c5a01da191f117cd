from fractions import Fraction

import av
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video import clips
from sentinel.video.files import VideoFile
from tests.support.clips import corner_colours, write_clip
from tests.support.evidence import packets_of, pictures_in, ramp, tapped

MONTHS_S = 1e7
SOURCES = {
    "h264.mp4": {"max_b_frames": 0},
    "b-frames.mp4": {"max_b_frames": 3},
    "annex-b.ts": {},
    "raw.h264": {},
    "10-bit.mp4": {"pixels": "yuv420p10le"},
    "422.mp4": {"pixels": "yuv422p"},
    "h265.mp4": {"codec": "libx265"},
    "mjpeg.avi": {"codec": "mjpeg", "pixels": "yuvj422p", "qmax": 2},
    "mpeg4.avi": {"codec": "mpeg4", "qmax": 2},
}


def rewritten(source, start_s=0.0):
    path = source.with_name("out.mp4")
    return path, clips.write_clip(packets_of(tapped(source, MONTHS_S)), path, MONTHS_S + start_s)


@pytest.mark.parametrize("name", SOURCES)
def test_any_source_becomes_plain_h264_with_each_picture_at_its_time(tmp_path, name):
    path, stretch = rewritten(write_clip(tmp_path / name, ramp(30), **SOURCES[name]))
    times_s, numbers = np.transpose(pictures_in(path))
    assert times_s == pytest.approx(np.arange(30) / 25, abs=0.001)
    assert numbers == pytest.approx(np.arange(30), abs=1.6)
    assert stretch == pytest.approx((MONTHS_S, 1.2), abs=0.001)
    with av.open(str(path)) as container:
        context = container.streams.video[0].codec_context
        assert (context.name, context.pix_fmt) == ("h264", "yuv420p")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_safe_h264_is_copied_bit_for_bit_from_its_key_frame(tmp_path):
    source = write_clip(tmp_path / "in.mp4", ramp(30), max_b_frames=3)
    path, _ = rewritten(source, start_s=0.5)
    assert [p.data for p in packets_of(tapped(path))] == [
        p.data for p in packets_of(tapped(source))
    ]


def test_a_transcode_starts_when_asked_and_has_a_key_frame_each_second(tmp_path):
    path, stretch = rewritten(write_clip(tmp_path / "in.mp4", ramp(), pixels="yuv422p"), 0.99)
    assert stretch.start_s == pytest.approx(MONTHS_S + 1, abs=0.001)
    assert [p.time_s for p in packets_of(tapped(path)) if p.key] == [0, 1, 2]


@pytest.mark.parametrize("look", [{"rotation": 90}, {"sample_aspect_ratio": Fraction(2)}])
def test_a_clip_looks_as_the_analysed_picture_did(tmp_path, look):
    source = write_clip(tmp_path / "in.mp4", **look)
    with VideoFile(source) as before, VideoFile(rewritten(source)[0]) as after:
        was, now = next(iter(before)), next(iter(after))
        assert (now.width, now.height) == (was.width, was.height)
        assert np.abs(corner_colours(now) - corner_colours(was)).max() < 8


def test_a_webcams_raw_pictures_are_kept_compressed_at_a_lower_rate(tmp_path):
    source = write_clip(tmp_path / "in.avi", ramp(50), codec="rawvideo", pixels="yuyv422")
    assert sum(len(p.data) for p in packets_of(tapped(source))) < source.stat().st_size / 20
    times_s, numbers = np.transpose(pictures_in(rewritten(source)[0]))
    assert len(times_s) == 17
    assert numbers == pytest.approx(times_s * 25, abs=1.6)


@pytest.mark.parametrize("width", [96, 128])
def test_a_clip_runs_on_across_a_reconnect_even_to_another_size(tmp_path, width):
    first = write_clip(tmp_path / "first.mp4", ramp(10))
    second = write_clip(tmp_path / "second.mp4", ramp(20, width)[10:])
    packets = packets_of(tapped(first)) + packets_of(tapped(second, 3.0))
    clips.write_clip(packets, tmp_path / "out.mp4", 0)
    times_s, numbers = np.transpose(pictures_in(tmp_path / "out.mp4"))
    assert times_s[8:12] == pytest.approx([0.32, 0.36, 3.0, 3.04])
    assert numbers == pytest.approx(np.arange(20), abs=1.6)


def test_a_clip_runs_on_where_timestamps_start_again(tmp_path):
    halves = [write_clip(tmp_path / f"{n}.ts", ramp(50)[n : n + 25]) for n in (0, 25)]
    (joined := tmp_path / "joined.ts").write_bytes(b"".join(half.read_bytes() for half in halves))
    times_s, numbers = np.transpose(pictures_in(rewritten(joined)[0]))
    assert times_s == pytest.approx(np.arange(50) / 25, abs=0.001)
    assert numbers == pytest.approx(np.arange(50), abs=1.6)


def test_a_packet_damaged_on_the_way_never_reaches_the_browser(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (10, 64, 96, 3), np.uint8)
    source = write_clip(tmp_path / "in.h264", list(noise), max_b_frames=0)
    victim = packets_of(tapped(source))[3].data
    source.write_bytes(source.read_bytes().replace(victim, victim[: len(victim) // 2]))
    assert any(packet.damaged for packet in packets_of(tapped(source)))
    packets = packets_of(tapped(rewritten(source)[0]))
    assert [packet.damaged for packet in packets] == [False] * 10


def test_no_pictures_is_an_error(tmp_path):
    with pytest.raises(SentinelError, match="no picture"):
        clips.write_clip([], tmp_path / "out.mp4", 0)
