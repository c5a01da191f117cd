import socket
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.links import Grant, Links
from tests.support.api import app_of, audited, signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.clips import write_clip
from tests.support.evidence import keep_clip, possible, ramp
from tests.support.receiver import SECRET, receiving
from tests.support.sightings import JPEG, sighting
from tests.support.subscribers import webhook
from tests.support.waiting import until


@pytest.fixture
def statuses():
    """What the receiver answers next. After these, 204."""
    return []


@pytest.fixture
def receiver(statuses):
    with receiving(lambda: statuses.pop(0) if statuses else 204) as receiver:
        receiver.url += "?token=hunter2"
        yield receiver


@pytest.fixture
def service(tmp_path, receiver):
    subscriber = webhook(
        receiver, events=["alert.raised", "evidence.ready"], cameras=["lobby", "yadr"]
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Server(port=port, public_url=f"http://127.0.0.1:{port}")
    config = Config(
        cameras=[Camera(id="lobby", url="lobby.mp4")], webhooks=[subscriber], server=server
    )
    with running(config, tmp_path / "data", lambda _: None) as service:
        yield service


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("video") / "in.mp4", ramp(), max_b_frames=0)


def logged(client, **query):
    return client.get("/api/v1/deliveries", query_string=query).json["deliveries"]


def evidence_told(receiver):
    return [body["data"] for body in receiver.bodies if body["type"] == "evidence.ready"]


def test_a_test_passes_the_filters_is_tried_once_and_can_be_replayed(site, receiver, statuses):
    client = signed_in_client(site)
    statuses.append(500)
    sent = client.post("/api/v1/subscribers/dispatch/test").json
    (failed,) = until(lambda: logged(client, state="abandoned"))
    assert (failed["id"], failed["last_failure"]) == (sent["id"], "it answered 500")
    assert receiver.bodies[0]["data"]["test"] is True
    shown = client.get("/api/v1/subscribers").text + str(failed)
    assert not any(secret in shown for secret in ("hunter2", "127.0.0.1", SECRET))

    assert client.post(f"/api/v1/deliveries/{sent['id']}/replay").status_code == 202
    until(lambda: logged(client, state="delivered"))
    assert receiver.ids == [sent["id"]] * 2
    assert [entry[1] for entry in audited(site)] == ["subscriber.tested", "delivery.replayed"]
    for path in ("subscribers/nobody/test", "subscribers/nobody/enable", "deliveries/no/replay"):
        assert client.post(f"/api/v1/{path}").status_code == 404


def test_the_log_comes_in_pages(site):
    client = signed_in_client(site)
    for track in range(3):
        site.alerts.record(sighting(track=track, camera_name=str(track)))
    first = client.get("/api/v1/deliveries?limit=2").json
    entries = first["deliveries"] + logged(client, before=first["next"])
    assert [entry["summary"][-1] for entry in entries] == ["2", "1", "0"]
    assert logged(client, subscriber="nobody") == []


def test_ready_evidence_comes_with_links_that_need_no_login(site, receiver, video):
    trial = sighting(track=2, trial=True)
    for seen in (trial, real := sighting()):
        alert = site.alerts.record(seen)
        keep_clip(site.evidence, seen, video)
    (told,) = until(lambda: evidence_told(receiver))
    links, stranger = told["evidence"], app_of(site).test_client()
    assert (told["id"], links["clip_url"].startswith(site.config.server.public_url)) == (
        real.id,
        True,
    )
    assert datetime.fromisoformat(links["expires_at"]) > datetime.now(UTC) + timedelta(hours=47)
    with stranger.get(links["clip_url"]) as reply:
        assert reply.data == site.evidence.clips_of(alert)[0].video.read_bytes()
        assert reply.cache_control.no_store
    assert stranger.get(links["snapshot_url"]).data == JPEG


def test_a_possible_signals_evidence_is_announced_only_once_it_is_raised(site, receiver, video):
    site.reviews.add(signal := possible())
    keep_clip(site.evidence, signal.sighting, video, possible=True)
    assert site.outbox.latest(1) == []
    site.reviews.raise_alert(signal.id, "guard")
    assert until(lambda: evidence_told(receiver))[0]["id"] == signal.id
    assert receiver.bodies[0]["type"] == "alert.raised"


def test_a_link_that_is_expired_altered_or_for_deleted_evidence_gives_nothing(site):
    alert, now = site.alerts.record(sighting()), datetime.now(UTC)
    links, stranger = site.alerts.reports.links, app_of(site).test_client()
    grant = Grant(alert.id, alert.id, now + timedelta(hours=1))
    good, expired = links.folder_of(grant), links.folder_of(Grant(alert.id, alert.id, now))
    altered = f"{good.rpartition('.')[0]}.{expired.rpartition('.')[2]}"
    folders = good, expired, altered, Links("another server's key").folder_of(grant), "/shared/é"
    answers = [stranger.get(f"{folder}/snapshot.jpg").status_code for folder in folders]
    assert answers == [200, 410, 404, 404, 404]
    assert stranger.get(f"{good}/clip.mp4").status_code == 404


def test_an_admin_sees_a_disabled_subscriber_enables_it_and_replays(
    service, site, receiver, statuses, missing
):
    statuses.append(410)
    site.alerts.record(sighting(camera_name="<img src=x> Lobby"))
    with chromium(missing) as browser:
        page = signed_in_page(browser, service, "admin", "/deliveries")
        log = page.get_by_role("table", name="Delivery log")
        expect(page.locator("#subscribers")).to_contain_text("Disabled")
        expect(log).to_contain_text("Signal for help: <img src=x> Lobby")
        expect(page.locator("#subscribers")).to_contain_text("No camera has the id yadr.")
        expect(log).to_contain_text("Not delivered")
        assert_accessible(page)
        page.set_viewport_size({"width": 1000, "height": 700})
        assert page.evaluate("document.querySelector('.top').scrollWidth") == 1000
        page.set_viewport_size(PHONE)
        page.get_by_role("button", name="Enable: dispatch").click()
        log.get_by_role("button", name="Replay").click()
        page.get_by_role("dialog").get_by_role("button", name="Replay").click()
        page.get_by_role("button", name="Send test: dispatch").click()
        expect(log.get_by_text("Delivered", exact=True)).to_have_count(2, timeout=20_000)
        assert_accessible(page)
        assert page.errors == []
    assert [body["type"] for body in receiver.bodies] == ["alert.raised"] * 2 + ["subscriber.test"]
