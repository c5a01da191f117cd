import gc
import itertools
import signal
import socket
import threading
import time
import traceback
from contextlib import closing, suppress
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video import live
from sentinel.video.live import live_frames
from tests.support.clips import BLUE, GREEN, GREY, RED, corner_colours, quadrants, write_clip
from tests.support.mediamtx import free_port, publishing, rtsp_server
from tests.support.web_server import web_server

LOGIN = ("guard", "s3cret@#+&!")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("live") / "clip.mp4")


@pytest.fixture(scope="module")
def server(missing):
    with rtsp_server(missing) as running:
        yield running


@pytest.fixture(scope="module")
def locked_camera(missing, clip):
    with (
        rtsp_server(missing, login=LOGIN) as running,
        publishing(clip, f"{running.url}/door", loop=True),
    ):
        yield f"{running.url}/door"


def take(count, source, **login):
    with closing(live_frames(source, **login)) as frames:
        return list(itertools.islice(frames, count))


def assert_timed_from_zero(frames):
    times = [frame.time_s for frame in frames]
    assert times[0] == 0
    assert np.diff(times).min() > 0


def test_an_rtsp_camera_gives_its_pictures_at_its_own_times(server, clip):
    with publishing(clip, f"{server.url}/looped", loop=True):
        frames = take(20, f"{server.url}/looped")
    assert_timed_from_zero(frames)
    assert np.diff([frame.time_s for frame in frames[5:]]) == pytest.approx(0.04, abs=0.001)
    assert np.abs(corner_colours(frames[0]) - [RED, GREEN, BLUE, GREY]).max() < 6


def test_an_anamorphic_camera_is_shown_with_square_pixels(server, tmp_path):
    clip = write_clip(tmp_path / "wide.mp4", sample_aspect_ratio=Fraction(2))
    with publishing(clip, f"{server.url}/wide", loop=True):
        assert take(1, f"{server.url}/wide")[0].width == 192


def test_a_held_clip_is_seen_from_its_start(server, tmp_path):
    ramp = [np.full((64, 96, 3), 20 * step, np.uint8) for step in range(12)]
    start, steps = threading.Event(), []
    with (
        publishing(write_clip(tmp_path / "ramp.mp4", ramp), f"{server.url}/held", start=start),
        closing(live_frames(f"{server.url}/held")) as frames,
    ):
        while 6 not in steps:
            steps.append(round(corner_colours(next(frames)).mean() / 20))
            start.set()
    assert list(dict.fromkeys(steps)) == list(range(7))


def test_a_password_may_hold_an_addresses_own_punctuation(locked_camera):
    assert take(1, locked_camera, username=LOGIN[0], password=LOGIN[1])


def test_a_refused_login_is_named_and_its_password_is_not(locked_camera, capfd):
    source = locked_camera.replace("//", "//guard:hunter2@")
    with pytest.raises(SentinelError, match="refused the login") as raised:
        take(1, source)
    assert "hunter2" not in "".join(
        [*traceback.format_exception(raised.value), *capfd.readouterr()]
    )


def test_a_wrong_path_is_named(server):
    with pytest.raises(SentinelError, match="no such stream"):
        take(1, f"{server.url}/nothing")


@pytest.mark.parametrize("scheme", ["rtsp", "rtsps", "http", "https"])
def test_a_closed_port_is_unreachable(scheme):
    with pytest.raises(SentinelError, match="unreachable"):
        take(1, f"{scheme}://127.0.0.1:{free_port()}/stream")


def test_a_camera_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(live, "OPEN_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source = f"rtsp://127.0.0.1:{silent.getsockname()[1]}/stream"
        with pytest.raises(SentinelError, match="unreachable"):
            take(1, source)


def test_a_camera_that_hangs_up_has_ended(server, clip):
    frames = live_frames(f"{server.url}/brief")
    with publishing(clip, f"{server.url}/brief", loop=True):
        next(frames)
    with pytest.raises(SentinelError, match="ended"):
        list(frames)


def test_a_connection_that_has_ended_frees_its_decoder_without_the_collector(server, clip):
    def decoders():
        return sum(type(each) is av.VideoCodecContext for each in gc.get_objects())

    frames = live_frames(f"{server.url}/freed")
    gc.collect()
    gc.disable()
    try:
        before = decoders()
        with publishing(clip, f"{server.url}/freed", loop=True):
            next(frames)
        with suppress(SentinelError):
            list(frames)
        assert decoders() == before
    finally:
        gc.enable()


def test_a_camera_that_falls_silent_has_stalled(server, clip, monkeypatch):
    monkeypatch.setattr(live, "SILENCE_S", 1.0)
    frames = live_frames(f"{server.url}/frozen")
    with publishing(clip, f"{server.url}/frozen", loop=True):
        next(frames)
        server.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(SentinelError, match="stalled"):
                list(frames)
        finally:
            server.process.send_signal(signal.SIGCONT)


def motion_jpeg(jpeg, period_s):
    def answer(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=part")
        request.end_headers()
        head = f"--part\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        while True:
            request.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(period_s)

    return answer


def test_motion_jpeg_is_timed_by_its_arrival():
    jpeg = cv2.imencode(".jpg", quadrants()[..., ::-1])[1].tobytes()
    with web_server(motion_jpeg(jpeg, period_s=0.15)) as url:
        frames = take(10, url)
    assert_timed_from_zero(frames)
    assert frames[-1].time_s != pytest.approx(9 / 25)
    assert np.abs(corner_colours(frames[0]) - [RED, GREEN, BLUE, GREY]).max() < 6


def test_data_without_pictures_is_given_up(monkeypatch):
    monkeypatch.setattr(live, "PICTURE_TIMEOUT_S", 0.1)
    with (
        web_server(motion_jpeg(bytes(4000), period_s=0.001)) as url,
        pytest.raises(SentinelError, match="no video"),
    ):
        take(1, url)


def test_a_web_page_is_not_a_camera():
    with (
        web_server(lambda request: request.reply(b"<html>Log in</html>")) as url,
        pytest.raises(SentinelError, match="no video"),
    ):
        take(1, url)


def test_a_file_loops_no_faster_than_real_time(clip):
    started_s = time.monotonic()
    frames = take(13, str(clip))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(13) / 25)
    assert time.monotonic() - started_s >= 12 / 25


def test_an_absent_device_is_named():
    with pytest.raises(SentinelError, match='"987" cannot be opened'):
        take(1, "987")


@pytest.mark.parametrize("source", ["guard:hunter2@camera/stream", "ftp://guard:hunter2@camera"])
def test_a_mistyped_address_is_refused_without_its_password(source):
    with pytest.raises(SentinelError, match="not a camera address") as raised:
        take(1, source)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("scheme", ["http", "https", "rtsps"])
def test_a_proxy_in_the_environment_is_not_given_the_camera(monkeypatch, scheme):
    monkeypatch.setattr(live, "OPEN_TIMEOUT_S", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.delenv("no_proxy", raising=False)
        with pytest.raises(SentinelError, match="unreachable"):
            take(1, f"{scheme}://127.0.0.1:{free_port()}/stream")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
