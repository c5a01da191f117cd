"""Servers on one PostgreSQL stop, die, and lose the database. Each message goes out once."""

import json
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime

import httpx
import pytest
from sqlalchemy import make_url

from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.store.outbox import Outbox
from sentinel.store.tables.commands import StoredSuspension
from tests.support.api import signed_in_client
from tests.support.command import sentinel
from tests.support.commanding import commanding
from tests.support.dashboard_client import first_admin
from tests.support.outages import cut_off, stopped_postgres
from tests.support.postgres import administer, changed
from tests.support.receiver import SECRET, receiving
from tests.support.sightings import sighting
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def settings(receiver, database_url):
    return {
        "server": {"port": 0},
        "database": {"url": database_url.get_secret_value()},
        "webhooks": [{"id": "dispatch", "url": receiver.url, "secret": SECRET, "events": ["*"]}],
        "alarms": {"fault_after": 1, "clear_after": 1},
    }


@pytest.fixture
def own_url(database_url):
    """The same database, through an account that can be cut off alone."""
    role = f"server_{uuid.uuid4().hex}"
    administer(database_url, f"CREATE ROLE {role} SUPERUSER LOGIN")
    return changed(database_url, username=role)


def sent(receiver, event_type):
    return [body["data"]["id"] for body in receiver.bodies if body["type"] == event_type]


def test_two_serve_processes(settings, receiver, database, database_url, alerts, tmp_path):
    (config := tmp_path / "config.yaml").write_text(json.dumps(settings))

    def serve(name):
        folder = str(tmp_path / name)
        server = stack.enter_context(sentinel("serve", "--config", config, SENTINEL_DATA=folder))
        server.link()
        return server

    def raise_alert(track):
        alert = alerts.record(sighting(track=track))
        until(lambda: alert.id in sent(receiver, "alert.raised"), 90)
        return alert.id

    def all_are_sent():
        return not Outbox(database, []).latest(1, state="pending")

    with ExitStack() as stack:
        first, second = serve("first"), serve("second")
        assert (first.health()["in_charge"], second.health()["in_charge"]) == (True, False)
        raised = [raise_alert(1)]

        page = stack.enter_context(first_admin(first))
        follow = f"state?revision={page.get('state').json()['revision']}"
        # A browser sends a host's cookies to all its ports.
        other = httpx.URL(second.link()).join(f"/api/v1/alerts/{raised[0]}/acknowledge")
        page.post(other).raise_for_status()
        assert until(lambda: page.get(follow).json()["alerts"])[0]["acknowledged_by"] == "guard"
        until(lambda: sent(receiver, "alert.acknowledged") and all_are_sent())

        with stopped_postgres(database_url):
            until(lambda: sent(receiver, "system.raised"))
        raised.append(raise_alert(2))
        until(lambda: sent(receiver, "system.cleared"), 60)
        until(all_are_sent)
        assert "Taking charge" not in second.log

        first.process.kill()
        raised.append(raise_alert(3))
        until(lambda: second.health()["in_charge"])

        first = serve("first")
        assert not first.health()["in_charge"]
        second.process.terminate()
        assert second.process.wait(30) == 0
        raised.append(raise_alert(4))
        assert "Traceback" not in first.log + second.log
    assert sent(receiver, "alert.raised") == raised
    assert len(receiver.ids) == len(set(receiver.ids))


def test_a_server_that_was_cut_off_stands_down_and_hands_over(
    settings, receiver, own_url, tmp_path, monkeypatch
):
    monkeypatch.setattr("sentinel.store.servers.member.BEAT_S", 0.2)
    own = Config(**settings | {"database": {"url": own_url}})
    with (
        running(own, tmp_path / "first", print) as first,
        running(Config(**settings), tmp_path / "second", print) as second,
    ):
        with cut_off(own_url):
            first.site.recorder.submit(seen := sighting())
            until(lambda: sent(receiver, "alert.raised") and sent(receiver, "system.raised"))
            until(lambda: second.follow_lease() or not second.site.mirror)
            first.follow_lease()
            assert not first.site.mirror
        until(lambda: first.follow_lease() or first.site.mirror)
        until(lambda: second.site.alerts.get(seen.id))
        until(lambda: sent(receiver, "system.cleared"))
        first.site.alerts.acknowledge(seen.id, "day")
        until(lambda: sent(receiver, "alert.acknowledged"))
    assert sent(receiver, "alert.raised") == [seen.id]
    assert sent(receiver, "system.cleared") == sent(receiver, "system.raised")
    assert len(receiver.ids) == len(set(receiver.ids))


def test_a_suspension_made_on_a_replaced_server_is_obeyed(database, database_url, tmp_path):
    with commanding(tmp_path, database={"url": database_url}) as field:
        desk, config = field.site.commands, field.site.config
        with running(config, tmp_path / "second", print):
            with database.writing() as session:
                now = datetime.now(UTC)
                session.add(
                    StoredSuspension(camera_id="field", suspended_by="ana", suspended_at=now)
                )
            assert until(lambda: desk.posts()["field"].suspension).by == "ana"


def test_signalling_after_a_resolution_elsewhere_is_news_even_unstored(
    settings, receiver, tmp_path
):
    with (
        running(Config(**settings), tmp_path / "first", print) as first,
        running(Config(**settings), tmp_path / "second", print) as second,
    ):
        first.site.alerts.record(seen := sighting())
        second.site.alerts.resolve(seen.id, "day")
        again = sighting(seen_at=seen.seen_at)
        until(
            lambda: (
                first.site.alerts.report_unstored(again)
                or again.id in sent(receiver, "alert.raised")
            )
        )


def test_a_read_only_database_is_reported_as_unavailable(settings, own_url, alerts, tmp_path):
    role, alert = make_url(own_url.get_secret_value()).username, alerts.record(sighting())
    with running(Config(**settings | {"database": {"url": own_url}}), tmp_path, print) as server:
        client = signed_in_client(server.site)
        with cut_off(own_url):
            administer(own_url, f"ALTER ROLE {role} SET default_transaction_read_only = on")
        refusal = client.post(f"/api/v1/alerts/{alert.id}/acknowledge")
        assert (refusal.status_code, "read-only" in refusal.json["error"]) == (503, True)
        assert client.get("/api/v1/state").json["alerts"][0]["state"] == "new"
        until(
            lambda: (
                client.get("/healthz").status_code == 503 and server.site.watchdog.storage_problem
            )
        )
