"""Cameras that go away, through a real RTSP server, with the timeouts that users get."""

import math
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sentinel.inference.work import Work
from sentinel.workers import connecting
from sentinel.workers.pressure import Cut
from tests.support.clips import quadrants, write_clip
from tests.support.mediamtx import free_port, publishing, rtsp_server
from tests.support.proxy import rtsp_proxy
from tests.support.waiting import until
from tests.support.watching import BACK_WITHIN_S, watching


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("outages") / "clip.mp4", max_b_frames=0)


@pytest.fixture(scope="module")
def server(missing, clip):
    with rtsp_server(missing) as running, publishing(clip, f"{running.url}/door", loop=True):
        yield running


def stall(server, begin):
    """The camera is back at once, but never on this connection, which stays open."""
    with rtsp_proxy(server.url) as proxy, watching(f"{proxy.url}/door") as camera:
        camera.sees()
        begin(proxy.links[0])
        back_s = time.monotonic()
        cause = camera.loses()
        camera.sees()
        return cause, time.monotonic() - back_s


def never_answer(server):
    with rtsp_proxy(server.url) as proxy:
        proxy.answers = False
        with watching(f"{proxy.url}/door") as camera:
            until(lambda: proxy.links)
            proxy.answers, back_s = True, time.monotonic()
            cause = camera.loses()
            camera.sees()
            return cause, time.monotonic() - back_s


@pytest.fixture(scope="module")
def silences(server):
    """Together, since each must sit out a timeout."""
    with ThreadPoolExecutor(3) as pool:
        yield {
            "stall": pool.submit(stall, server, lambda link: link.flowing.clear()),
            "all but video": pool.submit(
                stall, server, lambda link: setattr(link, "is_video_dead", True)
            ),
            "no answer": pool.submit(never_answer, server),
        }


@pytest.mark.parametrize(
    ("silence", "words"),
    [("stall", "stopped"), ("all but video", "stopped"), ("no answer", "unreachable")],
)
def test_a_silent_connection_is_named_and_soon_replaced(silences, silence, words):
    cause, blind_s = silences[silence].result()
    assert words in cause
    assert blind_s < BACK_WITHIN_S


def test_a_camera_that_is_down_at_start_is_watched_when_it_comes_up(missing, clip):
    port = free_port()
    with watching(f"rtsp://127.0.0.1:{port}/door") as camera:
        assert "unreachable" in camera.loses()
        with (
            rtsp_server(missing, port=port) as server,
            publishing(clip, f"{server.url}/door", loop=True),
        ):
            camera.sees(within_s=BACK_WITHIN_S)
            assert camera.status.fault is None


def test_however_long_an_outage_the_next_try_is_soon():
    retries = connecting.Retries()
    assert max(retries.after(OSError(), -1)[1] for _ in range(100)) <= 3


def test_the_burst_after_a_stall_is_analysed_whole(server):
    with rtsp_proxy(server.url) as proxy, watching(f"{proxy.url}/door") as camera:
        camera.sees(10)
        camera.step_s, seen = 0.005, len(camera.frames)
        proxy.links[0].flowing.clear()
        time.sleep(2.5)
        proxy.links[0].flowing.set()
        until(lambda: len(camera.frames) > seen + 64)
        times_s = [frame.time_s for frame in camera.frames[seen - 1 :]]
        assert np.diff(times_s) == pytest.approx(0.04, abs=0.005)
        assert camera.status.fault is None


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_camera_that_restarts_with_other_settings_is_watched_again(server, clip, codec, tmp_path):
    url, other = f"{server.url}/{codec}", tmp_path / "other.mp4"
    write_clip(other, [quadrants(160, 96)] * 10, codec=codec)
    with watching(url) as camera:
        with publishing(clip, url, loop=True):
            assert camera.sees()[0].width == 96
        with publishing(other, url, loop=True):
            until(lambda: camera.frames[-1].width == 160, BACK_WITHIN_S)
    assert np.diff([frame.time_s for frame in camera.frames]).min() > 0


def test_a_quiet_camera_rests_under_pressure_and_a_raised_hand_wakes_it(server):
    with watching(f"{server.url}/door") as camera:
        camera.sees()
        camera.pressure.impose(Cut.QUIET_FRAMES, math.inf)
        until(lambda: camera.status.state == "behind")
        assert np.diff([frame.time_s for frame in camera.sees(10)]).max() > 0.5
        camera.scheduler.admits(Work.RAISED)
        times_s = [frame.time_s for frame in camera.sees(16)[6:16]]
        assert np.diff(times_s) == pytest.approx(0.04, abs=0.005)
