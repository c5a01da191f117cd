from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.clips import write_clip
from tests.support.evidence import keep_clip, ramp
from tests.support.sightings import sighting

EVENING = datetime(2024, 7, 1, 19, tzinfo=UTC)


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


def test_an_operator_filters_pages_and_exports(browser, service, site, tmp_path):
    for number in range(32):
        camera = {"camera_id": "gate", "camera_name": "<i>Gate</i>"} if number < 4 else {}
        seen = sighting(track=number, seen_at=EVENING - timedelta(hours=number), **camera)
        site.alerts.record(seen)
        site.alerts.resolve(seen.id, "guard", "real" if number % 4 else "false")
    keep_clip(site.evidence, seen, write_clip(tmp_path / "clip.mp4", ramp()))
    options = {"timezone_id": "Asia/Kolkata", "locale": "en-GB"}
    page = signed_in_page(browser, service, "operator", "/history", **options)
    rows = page.locator("#alerts tr")
    expect(page.get_by_text("No alerts here")).to_be_visible()

    page.get_by_label("Time", exact=True).select_option("all")
    expect(rows).to_have_count(25)
    expect(rows.first).to_contain_text("2 Jul 2024 00:30:00")
    expect(page.locator("#chart-false .headline")).to_have_text("25%")
    page.get_by_text("Show the charts as a table").click()
    expect(page.locator("#periods tr").first).to_be_visible()
    assert_accessible(page)
    for button, count in (("Older", 7), ("Newer", 25)):
        page.get_by_role("button", name=button).click()
        expect(rows).to_have_count(count)

    page.get_by_role("button", name="Training set").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export", exact=True).click()
    assert download.value.path().read_bytes().startswith(b"PK")

    page.get_by_label("Camera", exact=True).select_option(label="<i>Gate</i> (removed)")
    page.get_by_label("Time", exact=True).select_option("custom")
    page.get_by_label("From", exact=True).fill("2024-07-02T00:00")
    expect(rows).to_have_count(1)
    page.reload()
    expect(rows).to_contain_text(["<i>Gate</i>"])
    expect(page.get_by_label("From", exact=True)).to_have_value("2024-07-02T00:00")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    (line,) = download.value.path().read_text().splitlines()[1:]
    assert line.startswith("2024-07-02 00:30:00,UTC+05:30,<i>Gate</i>")
    page.go_back()
    expect(rows).to_have_count(4)
    assert page.errors == []


def test_a_viewer_on_a_phone_sees_an_old_open_alert_but_no_exports(browser, service, site):
    site.alerts.record(sighting(seen_at=EVENING))
    page = signed_in_page(browser, service, "viewer", "/history?state=new", viewport=PHONE)
    expect(page.locator("#alerts tr")).to_contain_text(["Lobby"])
    expect(page.get_by_text("Export CSV")).to_have_count(0)
    expect(page.locator("#alerts tr")).to_be_in_viewport()
    expect(page.get_by_label("State")).to_be_hidden()
    page.get_by_role("button", name="More filters (1 in use)").click()
    expect(page.get_by_label("State")).to_be_visible()
    assert_accessible(page)
    assert page.errors == []

    page.goto("/history?priority=urgent")
    expect(page.locator("#problem")).to_contain_text("priority")
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator("#problem")).to_be_hidden()
