"""The page in a real browser, against the real server, with the workers' reports made by hand."""

import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from sentinel.events import TrackView
from sentinel.store.records import CameraStatus, DetectorStatus, Preview
from tests.support.browser import chromium, create_account, errors_of
from tests.support.sightings import JPEG, PERSON, sighting


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


@pytest.fixture
def page(browser, service):
    with browser.new_context() as context:
        page = context.new_page()
        create_account(page, service.address + service.site.invitations.to_set_up())
        expect(page.get_by_text("No open alerts")).to_be_visible()
        yield page


@contextmanager
def filming(board, camera_id):
    stopped = threading.Event()

    def film():
        while not stopped.wait(0.1):
            board.set_preview(
                Preview(camera_id, JPEG, 320, 180, (TrackView(1, PERSON, (), (2, 3)),))
            )

    board.set_status(camera_id, CameraStatus("live"))
    threading.Thread(target=film).start()
    try:
        yield
    finally:
        stopped.set()


def test_an_alert_arrives_and_is_acknowledged_and_resolved(page, site):
    errors = errors_of(page)
    page.reload()
    site.alerts.record(sighting(camera_name="<b>Lobby</b>"))
    card = page.locator("#open-alerts .alert")
    expect(card.locator("h3")).to_have_text("<b>Lobby</b>")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 320)
    expect(page.locator(".tile[data-alert=new] h3")).to_have_text("<b>Lobby</b>")
    expect(page).to_have_title("(1) ALERT · Sentinel")
    card.get_by_role("button", name="Acknowledge").click()
    expect(card).to_contain_text("Acknowledged by guard")
    card.get_by_role("button", name="Resolve").click()
    expect(page.get_by_text("No open alerts")).to_be_visible()
    assert [alert.state for alert in site.alerts.current()] == ["resolved"]
    assert errors == []


def test_a_tile_shows_the_count_and_is_covered_when_pictures_stop(page, site):
    tile = page.locator(".tile[data-camera=yard]")
    with filming(site.board, "yard"):
        expect(tile.get_by_text("2 of 3")).to_be_visible()
        expect(tile.locator(".state")).to_have_text("Live")
        expect(tile.locator(".cover")).to_be_hidden()
    expect(tile.locator(".state")).to_have_text("No picture")
    expect(tile.get_by_text("Last picture at")).to_be_visible()
    expect(tile.get_by_text("2 of 3")).to_be_hidden()


def test_faults_are_shown_with_their_cause(page, site):
    site.board.set_status("yard", CameraStatus("offline", "It refused the login."))
    site.board.detector = DetectorStatus("mediapipe", "Using MediaPipe.")
    expect(page.get_by_text("It refused the login.")).to_be_visible()
    expect(page.get_by_text("Using MediaPipe.")).to_be_visible()


def test_a_lost_connection_is_announced_and_the_page_catches_up(page, site):
    page.context.set_offline(True)
    expect(page.get_by_text("Connection lost.")).to_be_visible()
    expect(page.get_by_text("No open alerts")).to_be_hidden()
    site.alerts.record(sighting())
    page.context.set_offline(False)
    expect(page.locator("#open-alerts .alert")).to_have_count(1)
    expect(page.get_by_text("Connection lost.")).to_be_hidden()


def test_a_lost_login_is_announced(page):
    page.context.clear_cookies()
    expect(page.get_by_text("You are signed out.")).to_be_visible()


def test_more_tabs_than_connections_all_get_the_alert(page, service):
    tabs = [page.context.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(service.address)
    service.site.alerts.record(sighting())
    for tab in [page, *tabs]:
        expect(tab.locator("#open-alerts .alert")).to_have_count(1)
