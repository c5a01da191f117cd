"""Between losing the charge and finding out, a server must leave its successor's work alone."""

import uuid
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from sentinel.cli.service import running
from sentinel.errors import SentinelError
from sentinel.store.changes import Changes
from sentinel.store.outbox import Outbox
from sentinel.store.records import CameraStatus
from sentinel.store.servers.lease import Lease
from sentinel.store.system.backlog import Backlog
from sentinel.store.system.ledger import Ledger
from sentinel.store.system.records import Event, Subject, SystemAlert
from sentinel.store.tables.servers import Charge
from tests.support.api import signed_in_client
from tests.support.commanding import GO, commanding, heard, hook
from tests.support.receiver import receiving
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


@pytest.fixture
def drone():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def field(drone, database_url, tmp_path, monkeypatch):
    monkeypatch.setattr("sentinel.store.servers.member.BEAT_S", 0.1)
    monkeypatch.setattr("sentinel.store.servers.lease.MISSED_BEATS", 10**6)
    monkeypatch.setattr("sentinel.store.servers.herald._ADOPT_EVERY_S", 0)
    monkeypatch.setattr("sentinel.workers.supervisor.Supervisor.start", lambda _: None)
    with commanding(tmp_path, webhooks=[hook(drone)], database={"url": database_url}) as field:
        yield field


def replace_it(database):
    Lease(database, "successor").join("key")
    with database.writing() as session:
        session.execute(update(Charge).values(holder=database.client_id, name="successor"))


def lobby_lost():
    subject, now = Subject("lost", "It does not answer.", "lobby"), datetime.now(UTC)
    return Event("system.raised", now, SystemAlert(str(uuid.uuid4()), "lost", (subject,), now, 1))


def test_the_wall_follows_each_change_of_charge(field, database):
    service, client = field.service, signed_in_client(field.site, app=field.service._app)

    def lobby():
        return client.get("/api/v1/state").json["cameras"][1]["state"]

    field.site.board.set_status("lobby", CameraStatus("live"))
    assert lobby() == "live"
    replace_it(database)
    until(lambda: service.follow_lease() or service.site.mirror)
    assert lobby() != "live"
    Lease(database, "successor").leave()
    until(lambda: service.follow_lease() or not service.site.mirror)
    service.site.board.set_status("lobby", CameraStatus("live"))
    assert lobby() == "live"


def test_it_moves_no_vehicle(field, drone, database):
    replace_it(database)
    field.give(GO)
    until(lambda: field.fates() not in ([], ["pending"]))
    assert (field.fates(), heard(drone)) == (["withdrawn"], [])


def test_it_lifts_no_suspension(field, database):
    desk = field.site.commands
    desk.suspend("field", "ana")
    replace_it(database)
    desk.resume("field")
    assert desk.journal.suspension("field").by == "ana"


def test_a_suspension_that_comes_as_it_stands_down_is_refused_and_not_lost(field, database):
    replace_it(database)
    until(lambda: field.service.follow_lease() or field.service.site.mirror)
    with pytest.raises(SentinelError, match="Try again"):
        field.site.commands.suspend("field", "ana")


def test_it_takes_on_none_of_its_successors_system_alerts(field, database, monkeypatch):
    replace_it(database)
    Ledger(database, Outbox(database, []), Changes()).store([lobby_lost()])
    turns, holds = [], Lease.holds
    monkeypatch.setattr(Lease, "holds", lambda *given: turns.append(1) or holds(*given))
    until(lambda: len(turns) > 5)
    assert field.site.watchdog.open_alerts() == []


def test_after_a_crash_it_hands_over_the_system_alerts_that_it_could_not_store(field, tmp_path):
    (folder := tmp_path / "crashed").mkdir()
    (backlog := Backlog(folder)).add([event := lobby_lost()])
    backlog.save()
    with running(field.site.config, folder, print):
        assert until(field.site.watchdog.open_alerts)[0].id == event.alert.id
    assert not Backlog(folder).events
