"""`sentinel serve` from end to end: real footage, RTSP server, database, browser and subscriber.

A busy machine drops frames, and folds with them. So each camera repeats its scene until it is seen.
"""

import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from sentinel.geometry import Box
from sentinel.simulation.arms.scenes import waving
from sentinel.simulation.recording import write_video
from tests.support.browser import DESKTOP, assert_accessible, chromium, create_account, errors_of
from tests.support.clips import quadrants, write_clip
from tests.support.command import sentinel
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

PASSWORD = "p@ss#word"
LOGIN = {"username": "viewer", "password": "${CAMERA_PASSWORD}"}
PATIENCE_MS = 300_000
"""For what waits on the models, or on a process of low priority."""


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


@pytest.fixture
def composed(shared):
    return shared / "data/signal/composed"


@pytest.fixture
def rtsp(missing):
    with rtsp_server(missing, login=("viewer", PASSWORD)) as server:
        yield server


@pytest.fixture
def serve(browser, tmp_path):
    """Starts the server, and gives it with the page of its first user, who has just signed in."""

    def serve(**settings):
        config = tmp_path / "config.yaml"
        config.write_text(json.dumps({"server": {"port": 0}, **settings}))
        enter = stack.enter_context
        server = enter(sentinel("serve", "--config", config, CAMERA_PASSWORD=PASSWORD))
        page = enter(browser.new_context(viewport=DESKTOP)).new_page()
        page.errors = errors_of(page)
        create_account(page, server.link())
        return server, page

    with ExitStack() as stack:
        yield serve


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("navigation").get_by_role("link", name=re.compile(f"^{name}")).click()


def add_camera(page, url):
    visit(page, "Cameras")
    press(page, "Add camera")
    page.get_by_label("Name", exact=True).fill("Gate")
    page.get_by_label("Location").fill("High Street")
    page.get_by_label("Address").fill(url)
    page.get_by_label("Username").fill("viewer")
    page.get_by_label("Password").fill(PASSWORD)
    assert_accessible(page)
    press(page, "Add")
    expect(page.get_by_role("heading", name="Gate", exact=True)).to_be_visible()


def acknowledge_first_alert(page):
    """Returns its card."""
    visit(page, "Live")
    first = page.locator(".alert").first
    expect(first).to_be_visible(timeout=PATIENCE_MS)
    evidence = first.get_by_role("link", name="Evidence").get_attribute("href")
    card = page.locator(".alert", has=page.locator(f'a[href="{evidence}"]'))
    expect(page.locator("#front .tile")).to_have_attribute("data-camera", "gate")
    expect(card).to_contain_text("High Street")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 1920)
    card.get_by_role("button", name="Acknowledge").click()
    return card


def play_clip(page):
    page.get_by_role("button", name="Fold 1").click(timeout=PATIENCE_MS)
    clip = page.locator("#evidence video")
    until(lambda: clip.evaluate("video => video.played.length > 0 && video.videoWidth === 1920"))


def upload(page, video):
    visit(page, "Footage")
    page.get_by_label("Videos to upload").set_input_files(video)
    expect(page.get_by_text("Analysed", exact=True)).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_role("link", name=video.name).click()


def test_from_first_login_to_a_resolved_alert_and_a_finding_in_footage(composed, rtsp, serve):
    video = composed / "three-folds-p0-96px.mp4"
    with receiving() as receiver:
        webhook = {"id": "dispatch", "url": receiver.url, "secret": SECRET}
        server, page = serve(webhooks=[webhook], alarms={"escalate_after": 3600})
        with publishing(video, f"{rtsp.url}/gate", loop=True):
            add_camera(page, f"{rtsp.url}/gate")
            card = acknowledge_first_alert(page)
        expect(page.locator(".tile .state")).to_have_text("Offline")
        assert_accessible(page)
        card.get_by_role("link", name="Evidence").click()
        play_clip(page)
        alert_id = page.url.rpartition("/")[2]
        page.get_by_role("button", name="Drill").click()
        until(lambda: any(body["type"] == "alert.resolved" for body in receiver.bodies))
        assert_accessible(page)

        upload(page, video)
        page.get_by_role("button", name="Alert 0:0").click()
        expect(page.locator(".box[data-kind=alert]")).to_be_visible(timeout=PATIENCE_MS)
        assert_accessible(page)
        assert page.errors == []
        page.close()
        server.process.terminate()
        assert server.process.wait(60) == 0

    assert PASSWORD not in server.log + server.out
    assert {body["data"]["camera"]["id"] for body in receiver.bodies} == {"gate"}
    sent = [body for body in receiver.bodies if body["data"]["id"] == alert_id]
    assert [each["type"] for each in sent] == [
        "alert.raised",
        "alert.acknowledged",
        "alert.resolved",
    ]
    assert sent[-1]["data"]["outcome"] == "drill"


def test_two_folds_are_counted_and_listed_for_review_but_raise_no_alert(composed, rtsp, serve):
    url = f"{rtsp.url}/gate"
    # The rest is as long as the rule's window, so that no fold is counted with the next round's.
    with publishing(composed / "two-folds.mp4", url, loop=True, rest_s=10):
        server, page = serve(cameras=[{"id": "gate", "url": url, **LOGIN}])
        expect(page.locator(".tile .count")).to_have_text("2 of 3", timeout=PATIENCE_MS)
    visit(page, "Review")
    page.get_by_role("button", name="2 folds").first.click(timeout=PATIENCE_MS)
    expect(page.get_by_role("button", name="Fold 2")).to_be_visible(timeout=PATIENCE_MS)
    assert "ALERT: signal_for_help" not in server.log
    assert page.errors == []


def test_sixteen_cameras_are_live_at_once_in_two_tabs(rtsp, serve, tmp_path):
    # A flicker too faint to count as motion keeps the tiles from saying "Not changing".
    video = write_clip(tmp_path / "tiny.mp4", [quadrants() + n for n in range(5)], rate=5)
    url = f"{rtsp.url}/tiny"
    cameras = [{"id": f"camera-{number}", "url": url, **LOGIN} for number in range(16)]
    with publishing(video, url, loop=True):
        _, page = serve(cameras=cameras, recognition={"detector": "mediapipe"})
        other = page.context.new_page()
        other.errors = errors_of(other)
        expect(page.locator(".tile")).to_have_count(16)
        other.goto(page.url)
        for tab in (page, other):
            expect(tab.locator(".tile.showing")).to_have_count(16, timeout=PATIENCE_MS)
    assert_accessible(page)
    assert page.errors == other.errors == []


def test_a_distant_wave_reaches_the_wall_the_evidence_and_a_subscriber(
    shared, rtsp, serve, tmp_path
):
    video, url = tmp_path / "wave.mp4", f"{rtsp.url}/field"
    scene = waving(1, height_px=80, waves=4, period_s=1.5)
    write_video(scene, video)
    with receiving() as receiver, publishing(video, url, loop=True):
        webhook = {"id": "dispatch", "url": receiver.url, "secret": SECRET}
        _, page = serve(cameras=[{"id": "field", "url": url, **LOGIN}], webhooks=[webhook])
        card = page.locator(".alert").first
        expect(card).to_contain_text("Two arm wave", timeout=PATIENCE_MS)
        expect(card).to_contain_text("Medium priority")
        raised = until(lambda: receiver.bodies)[0]
        card.get_by_role("link", name="Evidence").click()
        page.get_by_role("button", name="Wave 2").click(timeout=PATIENCE_MS)
    assert (raised["type"], raised["data"]["priority"]) == ("alert.raised", "medium")
    assert {body["data"]["gesture"] for body in receiver.bodies} == {"two_arm_wave"}
    frame = page.locator(".evidence-pointer rect[x]").first
    expect(frame).to_be_visible()
    x, y, width, height = (float(frame.get_attribute(it)) for it in ("x", "y", "width", "height"))
    assert height < 250
    assert Box(x, y, x + width, y + height).contains(*scene.truth(0)[0].box.centre)
    assert not re.search(r"\b(hand|fold)s?\b", page.inner_text("main"), re.IGNORECASE)
    assert_accessible(page)
    assert page.errors == []
