"""What cameras really send, through a real RTSP server."""

import itertools
import random
import threading
import time
from contextlib import closing, contextmanager
from fractions import Fraction

import av
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video import live
from sentinel.video.live import live_frames
from tests.support.clips import BLUE, GREEN, GREY, RED, corner_colours, quadrants, write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.proxy import rtsp_proxy

_RTP_HEADER_BYTES = 12
_RTP_HZ = 90_000


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("odd") / "clip.mp4", max_b_frames=0)


@pytest.fixture(scope="module")
def server(missing, clip):
    with rtsp_server(missing) as running, publishing(clip, f"{running.url}/door", loop=True):
        yield running


@pytest.fixture
def tampered(server):
    """The frames of a camera that is already sending, and the link that they come through."""
    with rtsp_proxy(server.url) as proxy, closing(live_frames(f"{proxy.url}/door")) as frames:
        take(3, frames)
        yield frames, proxy.links[0]


def take(count, frames):
    return list(itertools.islice(frames, count))


def first_frames(url, count=3):
    with closing(live_frames(url)) as frames:
        return take(count, frames)


def is_true(frame):
    return np.abs(corner_colours(frame) - [RED, GREEN, BLUE, GREY]).max() < 8


@contextmanager
def encoding(url, codec="libx264", pixels="yuv420p", audio=None, title=None, **options):
    """A camera that encodes as it goes, at 25 frames a second."""
    stop = threading.Event()

    def send():
        for number in itertools.count():
            picture = av.VideoFrame.from_ndarray(quadrants(), format="rgb24")
            picture = picture.reformat(format=pixels, dst_color_range=2 if "j" in pixels else 1)
            picture.pts, picture.time_base = number, Fraction(1, 25)
            sink.mux(video.encode(picture))
            if sound:
                samples = av.AudioFrame.from_ndarray(np.zeros((1, 320), np.int16), "s16", "mono")
                samples.sample_rate, samples.pts = 8000, 320 * number
                sink.mux(sound.encode(samples))
            if stop.wait(0.04):
                return

    with av.open(url, "w", format="rtsp", container_options={"rtsp_transport": "tcp"}) as sink:
        sound = audio and sink.add_stream(audio, 8000, layout="mono")
        video = sink.add_stream(codec, 25, options, width=96, height=64, pix_fmt=pixels)
        video.codec_context.thread_count = 1
        if title:
            sink.metadata["title"] = title
        sink.start_encoding()
        sending = threading.Thread(target=send)
        sending.start()
        try:
            yield
        finally:
            stop.set()
            sending.join()


def test_h265_is_decoded(server, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", codec="libx265")
    with publishing(clip, f"{server.url}/h265", loop=True):
        assert is_true(first_frames(f"{server.url}/h265", 8)[-1])


def test_motion_jpeg_is_decoded(server):
    url = f"{server.url}/mjpeg"
    with encoding(url, "mjpeg", "yuvj420p", huffman="default", force_duplicated_matrix="1"):
        assert is_true(first_frames(url)[-1])


@pytest.mark.parametrize("audio", ["pcm_mulaw", "pcm_alaw"])
def test_g711_audio_is_passed_over(server, audio):
    with encoding(f"{server.url}/{audio}", audio=audio, tune="zerolatency", g="5"):
        assert is_true(first_frames(f"{server.url}/{audio}")[-1])


def test_a_title_that_is_not_utf_8_does_not_matter(server):
    url, title = f"{server.url}/latin", "Entrée".encode("latin-1").decode(errors="surrogateescape")
    with encoding(url, title=title, tune="zerolatency", g="5"):
        with av.open(url, container_options={"rtsp_transport": "tcp"}) as seen:
            assert seen.metadata["title"] == title
        assert is_true(first_frames(url)[-1])


def test_a_camera_that_refuses_tcp_is_read_over_udp(missing, clip):
    with (
        rtsp_server(missing, transport="udp") as server,
        publishing(clip, f"{server.url}/door", loop=True, transport="udp"),
    ):
        assert is_true(first_frames(f"{server.url}/door")[-1])


def test_a_camera_that_allows_tcp_is_read_over_it(tampered):
    frames, link = tampered
    carried = []
    link.alter = lambda packet: carried.append(packet) or packet
    assert any(carried for _ in itertools.islice(frames, 500))


def test_a_first_key_frame_is_awaited_for_ten_seconds(server):
    url = f"{server.url}/sparse"
    with encoding(url, tune="zerolatency", g="250", sc_threshold="0"):
        time.sleep(0.5)
        asked_s = time.monotonic()
        assert is_true(first_frames(url)[0])
        assert time.monotonic() - asked_s > live.SILENCE_S


@pytest.mark.parametrize(
    "restamp",
    [
        pytest.param(lambda stamp, first: first, id="missing"),
        pytest.param(lambda stamp, first: stamp - 3600 * _RTP_HZ, id="back"),
        pytest.param(lambda stamp, first: stamp + 3600 * _RTP_HZ, id="ahead"),
        pytest.param(lambda stamp, first: stamp - first - _RTP_HZ // 5, id="wrapping"),
    ],
)
def test_time_runs_on_evenly_whatever_the_timestamps(tampered, restamp):
    frames, link = tampered
    stamps = []

    def alter(packet):
        stamps.append(int.from_bytes(packet[4:8]))
        return packet[:4] + (restamp(stamps[-1], stamps[0]) % 2**32).to_bytes(4) + packet[8:]

    link.alter = alter
    times_s = [frame.time_s for frame in take(20, frames)]
    assert stamps
    assert np.diff(times_s).min() > 0
    assert 0.3 < times_s[-1] - times_s[0] < 5


def test_corrupt_packets_pass_and_the_picture_heals_on_the_same_connection(tampered):
    frames, link = tampered
    noise, left = random.Random(1), [*range(15)]

    def alter(packet):
        if not left:
            return packet
        kept = _RTP_HEADER_BYTES + left.pop() % 3
        return packet[:kept] + noise.randbytes(len(packet) - kept)

    link.alter = alter
    while left:
        next(frames)
    assert is_true(take(15, frames)[-1])


def replacing_video(link, clip):
    """From now on, each RTP packet holds the next unit of this raw stream."""
    units = itertools.cycle(unit.rstrip(b"\0") for unit in clip.read_bytes().split(b"\0\0\1")[1:])
    link.alter = lambda packet: packet[:_RTP_HEADER_BYTES] + next(units)


def test_a_change_of_resolution_is_followed_on_the_same_connection(tampered, tmp_path):
    frames, link = tampered
    larger = write_clip(tmp_path / "larger.h264", [quadrants(160, 96)] * 10, max_b_frames=0)
    replacing_video(link, larger)
    wide = (frame for frame in itertools.islice(frames, 500) if frame.width == 160)
    assert is_true(take(6, wide)[-1])


def test_a_change_of_codec_ends_the_connection(tampered, tmp_path, monkeypatch):
    frames, link = tampered
    monkeypatch.setattr(live, "SILENCE_S", 1.0)
    replacing_video(link, write_clip(tmp_path / "other.hevc", codec="libx265"))
    with pytest.raises(SentinelError, match=r"no video|stalled"):
        take(500, frames)
