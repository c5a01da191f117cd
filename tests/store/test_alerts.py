import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from sentinel.geometry import Box
from sentinel.store.recorder import Recorder
from sentinel.store.spool import Spool
from sentinel.store.tables.outbox import Message
from tests.support.sightings import JPEG, sighting
from tests.support.tables import rename_table
from tests.support.waiting import until


def bodies(database):
    with database.reading() as session:
        query = select(Message.body).order_by(Message.created_at)
        return [json.loads(body) for body in session.scalars(query)]


def test_an_alert_is_stored_with_its_snapshot_and_its_message(alerts, database):
    seen = sighting(seen_at=datetime(2030, 1, 2, 5, 0, 10, tzinfo=timezone(timedelta(hours=2))))
    alerts.record(seen)
    (alert,) = alerts.current()
    assert alert.raised_at == datetime(2030, 1, 2, 3, 0, 10, tzinfo=UTC)
    assert alerts.snapshot(alert.id) == JPEG
    (body,) = bodies(database)
    assert (body["type"], body["timestamp"]) == ("alert.raised", "2030-01-02T03:00:10.000Z")
    assert body["data"]["id"] == seen.id
    assert body["data"]["started_at"] == "2030-01-02T03:00:06.000Z"
    assert body["data"]["camera"] == {"id": "lobby", "name": "Lobby", "location": "Ground floor"}


def test_an_alert_is_never_stored_without_its_message(alerts, database):
    rename_table(database, "outbox", "away")
    with pytest.raises(SQLAlchemyError):
        alerts.record(sighting())
    assert alerts.current() == []


def test_signalling_on_extends_the_open_alert_and_sends_nothing(alerts, database):
    first = alerts.record(sighting())
    assert alerts.record(sighting()) is None
    alerts.acknowledge(first.id, "guard")
    last = sighting()
    assert alerts.record(last) is None
    (alert,) = alerts.current()
    assert (alert.repeats, alert.last_seen_at) == (2, last.seen_at)
    assert [body["type"] for body in bodies(database)] == ["alert.raised", "alert.acknowledged"]


def record_at(alerts, seconds):
    return alerts.record(sighting(seen_at=datetime.fromtimestamp(seconds, UTC)))


def test_signalling_for_minutes_on_end_is_one_alert(alerts):
    for seconds in range(0, 300, 50):
        record_at(alerts, seconds)
    assert [alert.repeats for alert in alerts.current()] == [5]


def test_signalling_after_a_long_pause_gets_attention_again(alerts, database):
    alerts.acknowledge(record_at(alerts, 0).id, "guard")
    second = record_at(alerts, 70)
    record_at(alerts, 72)
    states = [(alert.state, alert.repeats) for alert in alerts.current()]
    assert states == [("new", 1), ("acknowledged", 0)]
    assert (bodies(database)[-1]["type"], bodies(database)[-1]["data"]["id"]) == (
        "alert.raised",
        second.id,
    )
    alerts.resolve(second.id, "guard")
    assert record_at(alerts, 74)


def test_signalling_after_an_alert_is_resolved_raises_a_new_one(alerts):
    alerts.resolve(alerts.record(sighting()).id, "guard")
    alerts.record(sighting())
    assert [alert.state for alert in alerts.current()] == ["new", "resolved"]


@pytest.mark.parametrize(
    "other", [{"track": 2}, {"run": "second"}, {"camera_id": "yard"}, {"gesture": "two_arm_wave"}]
)
def test_another_signaller_gets_another_alert(alerts, other):
    alerts.record(sighting())
    alerts.record(sighting(**other))
    assert len(alerts.current()) == 2


def test_writing_a_sighting_twice_changes_nothing(alerts):
    raising, extending = sighting(), sighting()
    for each in (raising, raising, extending, extending):
        alerts.record(each)
    assert [alert.repeats for alert in alerts.current()] == [1]


def test_each_step_is_sent_once_and_numbered_however_many_guards_click(alerts, database):
    alert_id = alerts.record(sighting()).id
    with ThreadPoolExecutor(4) as guards:
        for action in (alerts.acknowledge, alerts.resolve, alerts.acknowledge):
            list(guards.map(action, [alert_id] * 4, "abcd"))
    steps = [(body["type"], body["data"]["sequence"]) for body in bodies(database)]
    assert steps == [("alert.raised", 1), ("alert.acknowledged", 2), ("alert.resolved", 3)]


def test_a_refused_write_is_retried_until_it_is_stored(alerts, database, tmp_path):
    raised = threading.Event()
    with closing(Recorder(alerts, Spool(tmp_path), lambda _: raised.set())) as recorder:
        rename_table(database, "snapshots", "away")
        seen = sighting()
        recorder.submit(seen)
        assert until(recorder.unstored) == [seen]
        rename_table(database, "away", "snapshots")
        until(raised.is_set)
        assert recorder.unstored() == []
    assert [alert.id for alert in alerts.current()] == [seen.id]


def test_closing_stores_what_is_waiting_even_if_announcing_it_fails(alerts, tmp_path):
    with closing(Recorder(alerts, Spool(tmp_path), lambda _: 1 / 0)) as recorder:
        for track in range(5):
            recorder.submit(sighting(track=track))
    assert len(alerts.current()) == 5


def test_an_alert_refused_until_shutdown_is_raised_at_the_next_start(
    alerts, database, tmp_path, monkeypatch
):
    monkeypatch.setattr("sentinel.store.writer._FINISH_S", 0.1)
    # A stop does not wait for what is in the spool.
    monkeypatch.setattr("sentinel.store.writer._LAST_CHANCE_S", 3600)
    spool, seen = Spool(tmp_path), sighting()
    rename_table(database, "snapshots", "away")
    with closing(Recorder(alerts, spool, print)) as recorder:
        recorder.submit(seen)
        assert until(spool.read) == [seen], "kept at once, in case of a crash"
    rename_table(database, "away", "snapshots")
    (tmp_path / "unstored-torn.json").write_text("[{")

    with closing(Recorder(alerts, spool, print)):
        until(lambda: alerts.current() and not spool.read())
    assert [alert.raised_at for alert in alerts.current()] == [seen.seen_at]
    assert alerts.snapshot(seen.id) == JPEG
    assert [body["type"] for body in bodies(database)] == ["alert.raised"]


def test_the_spool_takes_the_numbers_that_models_give(tmp_path):
    seen = sighting()
    gesture = replace(seen.alert.gesture, box=Box(*np.arange(4.0)), time_s=np.float64(12))
    seen = replace(seen, alert=replace(seen.alert, gesture=gesture, confidence=np.float32(0.5)))
    Spool(tmp_path).keep(seen)
    assert Spool(tmp_path).read() == [seen]
