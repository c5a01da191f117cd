"""The live page in a real browser, against the real server, with the workers' reports made up."""

import re

import pytest
from playwright.sync_api import expect

from sentinel.config.camera import Camera
from sentinel.store.records import CameraLoad, CameraStatus, Counts, DetectorStatus
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.control_room import filming
from tests.support.sightings import sighting
from tests.support.waiting import until

ALARM_PIXELS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 60).length;
}"""


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


@pytest.fixture
def page(browser, service):
    page = signed_in_page(browser, service, "operator", name="day")
    expect(page.get_by_text("No open alerts")).to_be_visible()
    yield page
    page.context.close()


def card_of(page, alert):
    return page.locator(f".alert[data-alert-id='{alert.id}']")


def test_an_alert_arrives_and_is_acknowledged_and_resolved(page, site):
    alert = site.alerts.record(sighting(camera_name="<b>Lobby</b>", instructions="Call <4400>"))
    card = card_of(page, alert)
    expect(card.locator("h3")).to_have_text("<b>Lobby</b>")
    expect(card).to_contain_text("Ground floor")
    expect(card).to_contain_text("Call <4400>")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 320)
    expect(page).to_have_title("(1) ALERT · Live · Sentinel")
    assert_accessible(page)
    card.get_by_role("button", name="Acknowledge").click()
    expect(card).to_contain_text("Acknowledged by day")
    expect(card).to_be_focused()
    card.get_by_role("button", name="False alarm").click()
    expect(page.get_by_text("No open alerts")).to_be_visible()
    expect(page).to_have_title("Live · Sentinel")
    assert site.alerts.get(alert.id).outcome == "false"
    assert page.errors == []


def test_the_alerting_camera_comes_to_the_front_with_only_the_signaller_marked(page, site):
    page.get_by_role("button", name="Enlarge yard").click()
    site.alerts.record(sighting())
    front = page.locator("#front .tile[data-camera=lobby].showing canvas")
    with filming(site.board, "lobby"):
        until(lambda: front.evaluate(ALARM_PIXELS) > 0)
    with filming(site.board, "lobby", run="restarted"):
        until(lambda: front.evaluate(ALARM_PIXELS) == 0)


def test_a_tile_shows_the_count_and_is_covered_when_pictures_stop(page, site):
    tile = page.locator(".tile[data-camera=yard]")
    with filming(site.board, "yard"):
        expect(tile.get_by_text("2 of 3")).to_be_visible()
        expect(tile.locator(".state")).to_have_text("Live")
        expect(tile.locator(".cover")).to_be_hidden()
    expect(tile.locator(".cover")).to_contain_text("No picture")
    expect(tile.get_by_text("Last picture at")).to_be_visible()
    expect(tile.get_by_text("2 of 3")).to_be_hidden()


def test_a_lagging_tile_tells_what_it_goes_without(page, site):
    tile = page.locator(".tile[data-camera=yard]")
    with filming(site.board, "yard"):
        expect(tile.locator(".state")).to_have_text("Live")
        site.board.set_loads({"yard": CameraLoad(Counts(), Counts(75, 75, 3, 1), delay_s=1.2)})
        site.board.set_status("yard", CameraStatus("behind", "It is skipping frames.", "slow"))
        expect(tile.locator(".state")).to_have_text("Lagging")
        expect(tile.get_by_text("50% of frames skipped")).to_be_visible()
        assert "4 looks put off, and pictures up to 1.2 s" in tile.locator(".state").get_attribute(
            "title"
        )


def test_a_camera_that_repeats_one_picture_is_covered(page, site):
    tile = page.locator(".tile[data-camera=yard]")
    with filming(site.board, "yard"):
        expect(tile.locator(".state")).to_have_text("Live")
        page.evaluate("""() => {
          const now = Date.now;
          let ahead = 0;
          Date.now = () => now() + ahead;
          setInterval(() => (ahead += 500), 100);
        }""")
        expect(tile.locator(".cover")).to_contain_text("Not changing")


def test_a_disarmed_camera_shows_its_picture_and_says_that_it_is_disarmed(page, site, monkeypatch):
    monkeypatch.setattr(Camera, "is_armed", lambda *_: False)
    with filming(site.board, "yard"):
        tile = page.locator(".tile[data-camera=yard].showing")
        expect(tile.locator(".resting")).to_have_text("Disarmed")


def test_faults_are_shown_with_their_cause(page, site):
    site.board.set_status("yard", CameraStatus("offline", "It refused the login."))
    site.board.detector = DetectorStatus("mediapipe", "Using MediaPipe.")
    expect(page.get_by_text("It refused the login.")).to_be_visible()
    expect(page.get_by_text("Using MediaPipe.")).to_be_visible()


def test_a_half_written_note_outlasts_arrivals_a_reload_and_another_guard(page, site):
    alert = site.alerts.record(sighting())
    card = card_of(page, alert)
    note = card.get_by_role("textbox", name="Note")
    expect(card).to_be_visible()
    page.keyboard.type("nRed coat, ")
    page.reload()
    expect(note).to_be_focused()
    newer = site.alerts.record(sighting(track=2, camera_id="yard"))
    site.alerts.acknowledge(newer.id, "night")
    expect(card_of(page, newer)).to_contain_text("Acknowledged by night")
    site.alerts.resolve(alert.id, "night", "real")
    expect(card.locator(".timeline")).to_contain_text("Resolved as real by night")
    expect(card.locator(".stage")).to_have_text("Real")
    page.keyboard.type("went east\n")
    expect(card.locator(".timeline p")).to_have_text("Red coat, went east")
    expect(note).to_have_value("")


def test_the_keyboard_alone_handles_a_queue(page, site):
    hand = site.alerts.record(sighting())
    wave = site.alerts.record(sighting(track=2, camera_id="yard", gesture="two_arm_wave"))
    selected = page.locator(".alert[aria-current]")
    expect(page.locator(".alert .gesture")).to_have_text(["Signal for help", "Two arm wave"])
    page.keyboard.type("1a")
    expect(selected).to_have_attribute("data-alert-id", wave.id)
    site.alerts.acknowledge(wave.id, "night")
    expect(selected).to_contain_text("Acknowledged by night")
    page.keyboard.type("t")
    expect(selected).to_contain_text("Taken over by day")
    page.keyboard.type("k3")
    expect(page.locator(".alert")).to_have_count(1)
    assert site.alerts.get(hand.id).outcome == "drill"
    page.keyboard.type("?")
    page.get_by_label("Use shortcuts").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.type("n")
    expect(selected.get_by_role("textbox")).to_be_hidden()


def test_the_page_says_when_the_list_leaves_alerts_out(page, site, monkeypatch):
    monkeypatch.setattr("sentinel.store.queue._MOST_OPEN", 2)
    for track in range(5):
        site.alerts.record(sighting(track=track))
    expect(page.get_by_text("3 more open alerts not shown here.")).to_be_visible()


def test_a_viewer_on_a_phone_sees_an_alert_but_no_controls(browser, service):
    alert = service.site.alerts.record(sighting(location="W" * 200, instructions="W" * 500))
    page = signed_in_page(browser, service, "viewer", viewport=PHONE)
    with page.context:
        card = card_of(page, alert)
        card.get_by_text("Timeline and notes").click()
        expect(card.locator(".timeline")).to_contain_text("Raised")
        expect(card.locator("button, textarea")).to_have_count(0)
        assert_accessible(page)


def test_on_a_phone_the_alerting_camera_is_in_view_however_long_the_queue(browser, service):
    for track in range(12):
        service.site.alerts.record(sighting(track=track))
    page = signed_in_page(browser, service, "operator", viewport=PHONE)
    with page.context:
        expect(page.locator(".alert")).to_have_count(12)
        expect(page.get_by_role("button", name="Acknowledge").first).to_be_in_viewport()
        expect(page.locator("#front .tile")).to_be_in_viewport(ratio=0.5)


def test_an_outcome_is_corrected_on_the_alerts_own_page(page, site):
    alert = site.alerts.record(sighting())
    card_of(page, alert).get_by_role("link", name="Evidence").click()
    expect(page.get_by_role("heading", name="Signal for help on Lobby")).to_be_visible()
    site.alerts.resolve(alert.id, "night", "false")
    expect(page.get_by_role("button", name="False alarm", pressed=True)).to_be_visible()
    page.get_by_role("textbox", name="Note").fill("She came to the desk")
    page.get_by_role("button", name="Real").click()
    expect(page.locator(".timeline li").last).to_have_text(
        re.compile("Corrected to real by day.*She came to the desk")
    )
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename.endswith(".zip")
    assert_accessible(page)
    assert page.errors == []
