"""What a guard hears, in a real browser that reaches the server by name over plain HTTP."""

import socket

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.database import open_database
from tests.support.api import entry_link
from tests.support.browser import chromium, errors_of
from tests.support.control_room import EAR, HAND_TUNE, HIDE, LOST_TUNE, OTHER_TUNE, filming
from tests.support.sightings import sighting
from tests.support.waiting import until

HOST = "sentinel.test"
CAMERA_IDS = [f"camera-{number}" for number in range(16)]


@pytest.fixture(scope="module")
def browser(missing):
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    with chromium(missing, *flags) as browser:
        yield browser


@pytest.fixture
def service(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config = Config(
        cameras=[Camera(id=each, url="clip.mp4") for each in CAMERA_IDS],
        server=Server(port=port, public_url=f"http://{HOST}:{port}"),
    )
    with running(config, tmp_path / "data", lambda _: None) as service:
        yield service


@pytest.fixture
def context(browser, service):
    with browser.new_context(base_url=service.address) as context:
        context.add_init_script(EAR)
        yield context


@pytest.fixture
def page(context, site):
    """Signed in, on a page other than the wall, with sound allowed."""
    page = context.new_page()
    page.goto(entry_link(site, "operator"))
    page.goto("/account")
    page.get_by_role("heading").first.click()
    assert page.evaluate("isSecureContext") is False
    return page


def hear(page, tune, times=1):
    until(lambda: page.evaluate("tunes").count(tune) >= times)


def is_quiet(page):
    """Over longer than the gap between two soundings of a hand signal."""
    page.evaluate("tunes.length = 0")
    for _ in range(3):
        with page.expect_response("**/state*"):
            pass
    return page.evaluate("tunes") == []


def asks_meanwhile(tab, leader):
    """Whether `tab` makes any request while `leader` gets two answers."""
    count = "performance.getEntriesByType('resource').length"
    tab.evaluate("performance.clearResourceTimings()")
    for _ in range(2):
        with leader.expect_response("**/state*"):
            pass
    return tab.evaluate(count) > 0


def test_an_alert_sounds_on_any_page_until_someone_acknowledges_it(page, site):
    site.alerts.record(sighting(track=3, trial=True))
    wave = site.alerts.record(sighting(track=2, gesture="two_arm_wave"))
    hear(page, OTHER_TUNE)
    site.alerts.record(sighting())
    hear(page, HAND_TUNE, times=2)
    assert "Signal for help. Lobby, Ground floor." in page.evaluate("spoken")[-1]
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator("#alarm-banner")).to_contain_text("Two arm wave")
    site.alerts.acknowledge(wave.id, "night")
    expect(page.locator("#alarm-banner")).to_be_hidden()
    assert is_quiet(page)


def test_an_alert_can_be_acknowledged_while_a_dialog_is_open(page, site):
    page.evaluate("""async () => {
      const shell = document.querySelector("script[src$='/shell.js']").src;
      (await import(new URL("feedback.js", shell))).confirmed("Remove it?", "", "Remove");
    }""")
    site.alerts.record(sighting())
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator("#alarm-banner")).to_be_hidden()
    site.alerts.record(sighting(track=2))
    expect(page.locator("dialog #alarm-banner")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".alarm-bar #alarm-banner")).to_be_visible()


def test_blocked_sound_is_announced_with_a_test(context, site):
    # Playwright's own calls count as touching the page, which would lift the browser's block.
    context.add_init_script("""
      window.AudioContext = class extends AudioContext {
        constructor() { super(); this.suspend(); }
      };""")
    page = context.new_page()
    page.goto(entry_link(site, "viewer"))
    page.get_by_role("button", name="Turn on and test").click()
    hear(page, HAND_TUNE)
    expect(page.get_by_text("Sound is blocked.")).to_be_hidden()


def test_an_alert_that_the_database_refuses_sounds_too(page, site):
    with open_database(None, site.folder) as database:
        with database.writing() as session:
            session.execute(text("ALTER TABLE snapshots RENAME TO away"))
        site.recorder.submit(sighting())
        hear(page, HAND_TUNE)
        expect(page.locator("#alarm-banner")).to_contain_text("Not stored")
        wall = page.context.new_page()
        wall.goto("/")
        expect(wall.get_by_role("button", name="Silence")).to_be_visible()
        wall.close()
        page.get_by_role("button", name="Silence").click()
        # The system alert about storage may sound meanwhile.
        assert is_quiet(page) or HAND_TUNE not in page.evaluate("tunes")
        with database.writing() as session:
            session.execute(text("ALTER TABLE away RENAME TO snapshots"))
    hear(page, HAND_TUNE)


def test_a_lost_connection_is_said_aloud_and_the_page_catches_up(page, site):
    page.goto("/")
    page.get_by_text("No open alerts").click()
    page.context.set_offline(True)
    expect(page.get_by_text("Connection lost.")).to_be_visible()
    expect(page.get_by_text("No open alerts")).to_be_hidden()
    hear(page, LOST_TUNE)
    assert "lost its connection" in page.evaluate("spoken")[-1]
    site.alerts.record(sighting())
    page.context.set_offline(False)
    expect(page.locator("#open-alerts .alert")).to_have_count(1)
    expect(page.get_by_text("Connection lost.")).to_be_hidden()


def test_a_lost_login_is_said_aloud_and_signing_in_elsewhere_mends_it(page, site):
    page.context.clear_cookies()
    expect(page.get_by_text("You are signed out.")).to_be_visible()
    hear(page, LOST_TUNE)
    assert "signed out" in page.evaluate("spoken")[-1]
    alert = site.alerts.record(sighting())
    page.context.new_page().goto(entry_link(site, "operator"))
    page.get_by_role("button", name="Acknowledge").click()
    until(lambda: site.alerts.get(alert.id).owner == "operator")


def test_a_change_of_shift_in_another_tab_reaches_this_one(page, site):
    page.context.new_page().goto(entry_link(site, "viewer", "night"))
    expect(page.get_by_role("button", name="Account: night")).to_be_visible()


def test_ten_tabs_of_sixteen_cameras_share_their_connections(context, site):
    tabs = [context.new_page() for _ in range(10)]
    errors = [errors_of(tab) for tab in tabs]
    tabs[0].goto(entry_link(site, "operator"))
    for tab in tabs[1:]:
        tab.goto("/")
    first, *middle, last = tabs
    first.get_by_role("heading", name="Cameras").click()
    for tab in (first, *middle[1:]):
        tab.evaluate(HIDE)
    with filming(site.board, *CAMERA_IDS):
        for visible in (middle[0], last):
            expect(visible.locator(".tile.showing")).to_have_count(16)
        site.alerts.record(sighting(camera_id="camera-7"))
        hear(first, HAND_TUNE, times=2)
        for tab in tabs:
            assert tab.locator(".alert").count() == 1
        until(lambda: not asks_meanwhile(last, first))

        for tab in (first, *middle):
            tab.close()
        site.alerts.record(sighting(camera_id="camera-8"))
        expect(last.locator(".alert")).to_have_count(2)
        expect(last.locator(".tile.showing")).to_have_count(16)
        last.evaluate(HIDE)
        until(lambda: not site.board.previews_wanted)
    assert errors == [[]] * 10
