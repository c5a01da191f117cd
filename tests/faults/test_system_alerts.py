"""System alerts through the whole server, to a subscriber and a browser."""

import uuid

import pytest
from playwright.sync_api import expect

from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.store.records import CameraStatus
from tests.support.api import audited, signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.control_room import EAR, HAND_TUNE, OTHER_TUNE
from tests.support.outages import locked_sqlite
from tests.support.receiver import SECRET, receiving
from tests.support.sightings import sighting
from tests.support.waiting import until

LOST, LIVE = CameraStatus.lost("It does not <b>answer</b>."), CameraStatus("live")
SYSTEM_TUNE = "sine"


@pytest.fixture
def serve(settings, tmp_path):
    settings["cameras"] = [{"id": "lobby", "name": "<i>Lobby</i>", "url": "clip.mp4"}]
    return lambda: running(Config(**settings), tmp_path, lambda _: None)


def test_a_lost_camera_is_told_once_across_a_restart_and_is_no_gesture(serve, subscriber):
    with serve() as service:
        operator = signed_in_client(service.site, "operator")
        service.site.board.set_status("lobby", LOST)
        (alert,) = until(service.site.watchdog.open_alerts)
        assert operator.post(f"/api/v1/system-alerts/{uuid.uuid4()}/acknowledge").status_code == 404
        operator.post(f"/api/v1/system-alerts/{alert.id}/acknowledge")
        assert audited(service.site) == [("operator", "system_alert.acknowledged", alert.id)]
    with serve() as service:
        (again,) = service.site.watchdog.open_alerts()
        assert (again.id, again.acknowledged_by) == (alert.id, "operator")
        service.site.board.set_status("lobby", LIVE)
        until(lambda: len({body["type"] for body in subscriber.bodies}) == 5)
        viewer = signed_in_client(service.site, "viewer")
        assert viewer.get("/api/v1/system-alerts").json["alerts"][0]["cleared_at"]
        assert viewer.get("/api/v1/history").json["alerts"] == []
    told = {body["data"]["sequence"]: body for body in subscriber.bodies}
    assert [told[sequence]["type"] for sequence in sorted(told)] == [
        "system.raised",
        "camera.lost",
        "system.acknowledged",
        "camera.back",
        "system.cleared",
    ]
    assert {body["data"]["id"] for body in told.values()} == {alert.id}
    assert len(set(subscriber.ids)) == 5
    assert told[2]["data"]["camera"]["id"] == "lobby"


def test_a_failing_subscriber_is_told_to_the_others(serve, settings, subscriber):
    answer = [500]
    with receiving(lambda: answer[0]) as flaky:
        settings["webhooks"].append({"id": "pager", "url": flaky.url, "secret": SECRET})
        with serve() as service:
            service.site.alerts.record(sighting())
            until(lambda: len(subscriber.bodies) == 2)
            answer[0] = 204
            until(lambda: len(subscriber.bodies) == 3, 60)
    assert [body["data"]["text"] for body in subscriber.bodies[1:]] == [
        "Subscriber failing: pager. Messages are not getting through. "
        "An admin can see why under Deliveries.",
        "Cleared. Subscriber failing: pager.",
    ]


def test_it_shows_and_sounds_until_acknowledged_and_gives_way_to_any_gesture(serve, missing):
    with chromium(missing) as browser, serve() as service:
        site, page = service.site, signed_in_page(browser, service, "operator", "/system")
        page.evaluate(f"() => {{ {EAR} }}")
        page.get_by_text("No system alerts").click()
        strips = page.locator("#system-alerts")

        def is_heard(tune):
            return until(lambda: page.evaluate("tunes.at(-1)") == tune)

        site.board.set_status("lobby", LOST)
        expect(strips).to_contain_text("Camera lost: <i>Lobby</i>. It does not <b>answer</b>.")
        assert is_heard(SYSTEM_TUNE)
        expect(page.locator("#entries")).to_contain_text("Open")
        page.set_viewport_size(PHONE)
        assert_accessible(page)

        wave = site.alerts.record(sighting(gesture="two_arm_wave"))
        assert is_heard(OTHER_TUNE)
        site.alerts.acknowledge(wave.id, "night")
        assert is_heard(SYSTEM_TUNE)
        strips.get_by_role("button", name="Acknowledge").click()
        expect(strips).to_contain_text("Acknowledged by operator.")
        expect(page).to_have_title("System alerts · Sentinel")
        site.board.set_status("lobby", LIVE)
        expect(strips).to_be_empty()
        expect(page.locator("#entries")).to_contain_text("Cleared after")

        with locked_sqlite(site.folder / "sentinel.db"):
            site.recorder.submit(sighting(track=2))
            assert is_heard(HAND_TUNE)
            strips.get_by_role("button", name="Acknowledge").click()
            expect(strips).to_contain_text("Acknowledged by operator.")
            expect(page.locator("#connection-lost")).to_be_hidden()
        assert page.errors == []
