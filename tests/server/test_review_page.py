"""Clips from a real RTSP server, through a camera's threads and the clip maker, into Chromium."""

import threading
import time
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import expect

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.evidence import EvidenceSettings
from sentinel.config.recognition import Rule
from sentinel.config.site import Config
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.store.records import Finding
from sentinel.video.live import live_frames
from sentinel.workers.watch import Watch
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.clips import write_clip
from tests.support.evidence import keep_clip, number_of, possible, ramp, write_rtp_mjpeg
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.waiting import until

FOLD_NUMBER = 60
CODECS = {
    "h264": partial(write_clip, max_b_frames=0),
    "b-frames": partial(write_clip, max_b_frames=2),
    "h264-422": partial(write_clip, pixels="yuv422p10le"),
    "h265": partial(write_clip, codec="libx265"),
    "mjpeg": write_rtp_mjpeg,
}
BRIGHTNESS_AT = """async (video, seconds) => {
    video.pause();
    video.currentTime = seconds;
    await new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
    const canvas = new OffscreenCanvas(8, 8).getContext("2d");
    canvas.drawImage(video, 0, 0, 8, 8);
    return canvas.getImageData(4, 4, 1, 1).data[1];
}"""


class OneFold:
    """Stands for the pipeline, which sees a fold in one picture of the ramp, and for the pipe."""

    previews_wanted = frozenset()

    def __init__(self, recorder):
        self._recorder, self._has_folded = recorder, False
        self.is_watching = False

    def step(self, frame):
        self.is_watching = True
        if self._has_folded or number_of(frame.scaled(8).mean()) < FOLD_NUMBER - 0.5:
            return []
        self._has_folded = True
        return [Gesture("signal_for_help", 1, frame.time_s, Box(20, 20, 40, 40), 0.95)]

    def finish(self):
        return []

    def view(self):
        return []

    def send(self, report):
        if isinstance(report, Finding):
            self._recorder.submit(report)


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


def watch(stack, site, name, source):
    stand_in, camera = OneFold(site.recorder), Camera(id=name, url=source)
    rules, settings = [Rule(window=0.5)], EvidenceSettings(before=1, after=1)
    connect = partial(live_frames, source)
    watching = Watch(camera, connect, lambda _: stand_in, stand_in, rules, settings)
    stack.callback(lambda: watching.join(time.monotonic() + 5))
    stack.callback(watching.stop)
    return stand_in


def test_every_cameras_clip_plays_and_seeks(browser, service, site, missing, tmp_path):
    with ExitStack() as stack:
        server, start, cameras = stack.enter_context(rtsp_server(missing)), threading.Event(), []
        for name, write in CODECS.items():
            video = write(tmp_path / f"{name}.mp4", ramp())
            url = f"{server.url}/{name}"
            stack.enter_context(publishing(video, url, loop=True, start=start))
            cameras.append(watch(stack, site, name, url))
        watch(stack, site, "file", str(tmp_path / "b-frames.mp4"))
        until(lambda: all(camera.is_watching for camera in cameras))
        start.set()
        until(lambda: site.reviews.counts() == {"open": len(CODECS) + 1}, 60)

    page = signed_in_page(browser, service, "viewer", "/review")
    for row, signal in enumerate(site.reviews.latest("open", 50)):
        page.locator("#signals button").nth(row).click()
        expect(page.locator("#signal-camera")).to_have_text(signal.camera_name)
        video = page.locator("video")
        page.get_by_role("button", name="Fold 1").click(timeout=90_000)
        expect(video).to_have_js_property("ended", True)
        (fold,) = site.evidence.clip_of_possible(signal).folds
        seen = [number_of(video.evaluate(BRIGHTNESS_AT, fold.time_s + s)) for s in (0.8, -0.8)]
        assert seen == pytest.approx([FOLD_NUMBER + 20, FOLD_NUMBER - 20], abs=5), signal.camera_id
    expect(page.get_by_role("button", name="Dismiss", exact=True)).to_have_count(0)
    assert (page.errors, site.alerts.current()) == ([], [])
    page.context.close()


def test_signals_dropped_unreviewed_are_counted_and_listed(browser, tmp_path):
    config = Config(server={"port": 0}, evidence={"possible_per_camera": 1})
    with running(config, tmp_path / "data", lambda _: None) as service:
        for name in ("Yard", "Hall"):
            service.site.reviews.add(possible(camera_name=name))
        page = signed_in_page(browser, service, "operator", "/review")
        expect(page.get_by_text("1 possible signal made way")).to_be_visible()
        page.get_by_role("button", name="Dropped 1").click()
        expect(page.locator("#signal-camera")).to_have_text("Yard")
        expect(page.locator("#signal-actions > *")).to_have_count(0)
        page.set_viewport_size(PHONE)
        assert_accessible(page)
        assert page.errors == []
        page.context.close()


def test_an_operator_dismisses_one_signal_and_raises_the_next(browser, service, site, tmp_path):
    page = signed_in_page(browser, service, "operator", "/review")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    video = write_clip(tmp_path / "in.mp4", ramp())
    older, newer = possible(camera_name="<b>Yard</b>"), possible(folds=1)
    for signal in (older, newer):
        site.reviews.add(signal)
    expect(page.get_by_role("link", name="Review 2")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The clip is being made")).to_be_visible()
    keep_clip(site.evidence, newer.sighting, video)
    expect(page.get_by_alt_text("Close-ups, a row for each fold")).to_be_visible()
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    page.get_by_role("button", name="Dismiss", exact=True).click()
    expect(page.locator("#signal-camera")).to_have_text("<b>Yard</b>")
    page.get_by_role("button", name="Raise as alert").click()
    page.get_by_role("dialog").get_by_role("button", name="Raise").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [alert.id for alert in site.alerts.current()] == [older.sighting.id]
    assert page.errors == []
    page.context.close()
