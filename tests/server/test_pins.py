import uuid

from playwright.sync_api import expect

from tests.support.api import audited, signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.sightings import sighting


def test_real_alerts_are_pinned_and_an_operator_has_the_last_word(site):
    client, alert_id = signed_in_client(site, "operator"), site.alerts.record(sighting()).id
    pin = f"/api/v1/alerts/{alert_id}/pin"
    assert client.get(pin).json == {"pinned": False}
    assert client.put(pin).json == client.get(pin).json == {"pinned": True}
    assert client.delete(pin).json == client.get(pin).json == {"pinned": False}
    site.alerts.resolve(alert_id, "guard", "false")
    assert client.get(pin).json == {"pinned": False}
    site.alerts.correct(alert_id, "guard", "real")
    assert client.get(pin).json == {"pinned": True}
    assert client.delete(pin).json == client.get(pin).json == {"pinned": False}
    assert audited(site)[:2] == [("operator", f"alert.{n}pinned", alert_id) for n in ("", "un")]
    assert client.put(f"/api/v1/alerts/{uuid.uuid4()}/pin").status_code == 404


def test_the_alerts_page_shows_and_changes_the_pin(service, site, missing):
    alert_id = site.alerts.record(sighting()).id
    with chromium(missing) as browser:
        page = signed_in_page(browser, service, "operator", f"/alerts/{alert_id}", viewport=PHONE)
        pin, unpin = (page.get_by_role("button", name=n, exact=True) for n in ("Pin", "Unpin"))
        expect(pin).to_be_visible()
        site.alerts.resolve(alert_id, "guard", "real")
        unpin.click()
        page.get_by_role("dialog").get_by_role("button", name="Unpin").click()
        expect(pin).to_be_visible()
        assert site.pins.is_pinned(alert_id) is False
        pin.click()
        expect(unpin).to_be_visible()
        assert site.pins.is_pinned(alert_id) is True
        assert_accessible(page)
        assert page.errors == []
