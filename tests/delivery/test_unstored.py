"""Alerts reach subscribers whatever ails the database."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from sentinel.store.recorder import Recorder
from sentinel.store.spool import Spool
from tests.support.postgres import postgres
from tests.support.receiver import receiving
from tests.support.sightings import sighting
from tests.support.subscribers import Sender, webhook
from tests.support.tables import rename_table
from tests.support.waiting import until


@contextmanager
def locked(_database, folder):
    with closing(sqlite3.connect(folder / "sentinel.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def unreadable(database, _folder):
    for table in ("alerts", "outbox"):
        rename_table(database, table, f"{table}_away")
    yield
    for table in ("outbox", "alerts"):
        rename_table(database, f"{table}_away", table)


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def sender(tmp_path, receiver):
    with Sender(tmp_path, webhook(receiver)) as sender:
        yield sender


def told_of(receiver):
    return [body["data"]["id"] for body in receiver.bodies if body["type"] == "alert.raised"]


@pytest.mark.parametrize("fault", [locked, unreadable])
def test_an_alert_goes_out_at_once_and_is_stored_later_under_the_same_ids(
    tmp_path, receiver, sender, fault
):
    first, again, trial = sighting(), sighting(), sighting(track=2, trial=True)
    other = sighting(track=3)
    with closing(Recorder(sender.alerts, Spool(tmp_path), print)) as recorder:
        with fault(sender.database, tmp_path):
            for seen in (first, again, trial, other):
                recorder.submit(seen)
            until(lambda: len(receiver.bodies) == 2)
        until(lambda: sender.alerts.get(other.id) and len(sender.messages("delivered")) == 2)
    assert told_of(receiver) == [first.id, other.id]
    assert sender.alerts.get(first.id).repeats == 1
    stored = {(each.id, each.body) for each in sender.messages()}
    assert stored == {(head["webhook-id"], body.decode()) for head, body in receiver.requests}
    assert Spool(tmp_path).read() == []


def test_more_of_a_stored_alert_is_no_news_unless_it_was_resolved(tmp_path, receiver, sender):
    still_open, resolved = (sender.alerts.record(sighting(track=track)) for track in (1, 2))
    sender.alerts.resolve(resolved.id, "guard")
    until(lambda: len(sender.messages("delivered")) == 3)
    more, anew = sighting(track=1), sighting(track=2)
    with (
        closing(Recorder(sender.alerts, Spool(tmp_path), print)) as recorder,
        unreadable(sender.database, tmp_path),
    ):
        recorder.submit(more)
        recorder.submit(anew)
        until(lambda: len(receiver.bodies) == 4)
    assert told_of(receiver) == [still_open.id, resolved.id, anew.id]
    assert sender.alerts.get(anew.id)
    assert not sender.alerts.get(more.id)


def test_a_trial_does_not_silence_the_same_person_once_the_camera_is_live(receiver, sender):
    sender.alerts.record(sighting(trial=True))
    sender.alerts.report_unstored(live := sighting())
    assert until(lambda: told_of(receiver)) == [live.id]


def test_an_alert_goes_out_even_if_the_spool_cannot_be_written(tmp_path, receiver, sender):
    with (
        closing(Recorder(sender.alerts, Spool(tmp_path / "no such folder"), print)) as recorder,
        unreadable(sender.database, tmp_path),
    ):
        recorder.submit(seen := sighting())
        assert until(lambda: told_of(receiver)) == [seen.id]
    assert sender.alerts.get(seen.id)


def test_an_alert_stored_by_a_later_run_has_the_message_id_that_went_out(tmp_path, receiver):
    seen = sighting()
    (crashed := tmp_path / "crashed").mkdir()
    with Sender(crashed, webhook(receiver)) as sender:
        sender.alerts.report_unstored(seen)
        until(lambda: receiver.ids)
    with Sender(tmp_path, webhook(receiver)) as sender:
        sender.alerts.record(seen)
        until(lambda: len(receiver.bodies) == 2)
    assert receiver.ids[0] == receiver.ids[1]
    assert receiver.bodies[0] == receiver.bodies[1]


def test_on_postgresql_too_an_unstored_alert_is_logged_once(tmp_path, receiver, missing):
    with postgres(missing) as url, Sender(tmp_path, webhook(receiver), url=url) as sender:
        with (
            closing(Recorder(sender.alerts, Spool(tmp_path), print)) as recorder,
            unreadable(sender.database, tmp_path),
        ):
            recorder.submit(seen := sighting())
            until(lambda: receiver.bodies)
        sender.alerts.acknowledge(seen.id, "guard")
        until(lambda: len(sender.messages("delivered")) == 2)
        newer, older = sender.messages()
        assert sender.outbox.latest(5, before=newer.id) == [older]
        assert sender.alerts.cameras_with_open_alerts() == {"lobby"}
    assert receiver.ids == [older.id, newer.id]
