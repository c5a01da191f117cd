"""The camera pages in Chromium."""

import pytest
from playwright.sync_api import expect

from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.store.reach import HandSize, HandSizes
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.cameras import FakeInspector
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.waiting import until


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


@pytest.fixture
def editor(browser, service):
    """Opens the page of a camera that has just been taken over from config.yaml."""

    def editor(**options):
        service.site.cameras.inspector = FakeInspector()
        page = signed_in_page(browser, service, "admin", "/cameras/lobby", **options)
        expect(page.get_by_label("Instructions")).to_be_disabled()
        press(page, "Take over")
        press(page.get_by_role("dialog"), "Take over")
        expect(page.get_by_label("Instructions")).to_be_enabled()
        return page

    return editor


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def press(within, name):
    button(within, name).click()


def save(page):
    press(page, "Save")
    expect(button(page, "Save")).to_be_hidden()


def spot(page, x, y):
    box = page.locator("#stage").bounding_box()
    return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}


def test_a_camera_is_tested_added_watched_and_removed(browser, tmp_path, missing):
    config = Config(server={"port": 0}, recognition={"detector": "mediapipe"})
    with (
        rtsp_server(missing, login=("me", "hunter2")) as server,
        publishing(write_clip(tmp_path / "clip.mp4"), f"{server.url}/gate", loop=True),
        running(config, tmp_path / "data", lambda _: None) as service,
    ):
        service.supervisor.start()
        page = signed_in_page(browser, service, "admin", "/cameras")
        press(page, "Add camera")
        page.get_by_label("Name", exact=True).fill("<i>Gate")
        page.get_by_label("Address").fill(f"{server.url}/gate")
        page.get_by_label("Username").fill("me")
        press(page, "Test")
        expect(page.get_by_text("refused the login")).to_be_visible()
        page.get_by_label("Password").fill("hunter2")
        press(page, "Test")
        expect(page.get_by_role("img", name="The camera's picture")).to_be_visible()
        assert_accessible(page)
        press(page, "Add")

        expect(page.get_by_role("heading", name="<i>Gate", exact=True)).to_be_visible()
        until(lambda: service.site.board.statuses["i-gate"].watched, 180)
        expect(page.locator("#stage")).to_have_attribute("data-live", "true")
        expect(page.get_by_label("Password", exact=True)).to_have_value("")

        press(page, "Remove")
        press(page.get_by_role("dialog"), "Remove")
        expect(page.get_by_text("Nothing is being watched")).to_be_visible()
        assert page.errors == []


def test_zones_hours_and_rules_are_set_by_pointer_and_keyboard(editor, site):
    page = editor(timezone_id="America/Chicago")
    press(page, "Watch zone")
    for key in ("Tab", "Shift+ArrowLeft", "ArrowUp", "Enter", "Tab", "Delete"):
        page.keyboard.press(key)
    page.mouse.move(**spot(page, 0.8, 0.8))
    page.mouse.down()
    page.mouse.move(**spot(page, 1.1, 0.9))
    page.mouse.up()
    page.get_by_label("Arm only at set hours").check()
    page.get_by_label("Sun", exact=True).uncheck()
    page.get_by_label("Use rules of its own").check()
    page.get_by_label("times within").first.fill("2")
    assert_accessible(page)
    save(page)

    lobby = site.board.cameras["lobby"]
    corners = [(0.15, 0.19), (0.475, 0.195), (1, 0.9), (0.2, 0.8)]
    assert list(lobby.zones[0].points) == [pytest.approx(each, abs=0.005) for each in corners]
    assert lobby.schedule.time_zone == "America/Chicago"
    assert lobby.schedule.armed[0].days[-1] == "sat"
    assert lobby.rules[0].count == 2
    assert page.errors == []


def test_on_a_phone_zones_follow_a_finger_and_the_map_reads_in_words(editor, site):
    page = editor(viewport=PHONE, has_touch=True)
    button(page, "Ignore zone").tap()
    touch = page.context.new_cdp_session(page)
    drag = {"Start": [spot(page, 0.5, 0.65)], "Move": [spot(page, 0.5, 0.95)], "End": []}
    for phase, points in drag.items():
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
    save(page)
    assert site.board.cameras["lobby"].zones[0].points[3] == pytest.approx((0.5, 0.95), abs=0.01)

    site.board.add_hand_sizes(HandSizes("lobby", 1920, 1080, (HandSize(0.5, 0.2, 20),)))
    press(page, "Hand size")
    expect(page.get_by_text("Too small under 32 px: 1 square")).to_be_visible()
    assert_accessible(page)
    press(page, "Clear map")
    press(page, "Clear")
    expect(page.get_by_text("Too small under 32 px: 0 squares")).to_be_visible()
    assert page.errors == []


def test_an_operator_pauses_and_resumes_but_cannot_edit(browser, service):
    page = signed_in_page(browser, service, "operator", "/cameras")
    press(page, "Pause <b>Lobby</b>")
    page.get_by_label("Reason").fill("Cleaning")
    press(page, "Pause")
    expect(page.get_by_text("Paused by operator until")).to_contain_text("Cleaning")
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
    assert_accessible(page)
    press(page, "Resume <b>Lobby</b>")
    expect(page.get_by_text("2 connecting")).to_be_visible()
    assert page.errors == []


def test_a_depth_camera_is_chosen_in_the_page_and_offers_no_map_of_hands(editor, site):
    page = editor()
    page.get_by_label("Sensor").select_option("depth")
    save(page)
    assert site.board.cameras["lobby"].sensor.kind == "depth"
    page.reload()
    expect(page.get_by_label("Sensor")).to_have_value("depth")
    expect(page.get_by_text("shows no fingers")).to_be_visible()
    expect(button(page, "Hand size")).to_be_hidden()
    assert page.errors == []
