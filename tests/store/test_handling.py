"""What happens to an alert after it is raised: owners, outcomes, ranking and escalation."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from alembic import command
from alembic.config import Config as AlembicConfig
from sqlalchemy import create_engine, event, select, text

from sentinel.config.alarms import Alarms
from sentinel.paths import shipped
from sentinel.store.alerts import Alerts, WrongStateError
from sentinel.store.database import open_database
from sentinel.store.escalation import Escalator
from sentinel.store.outbox import Outbox
from sentinel.store.queue import read_queue
from sentinel.store.tables.outbox import Message
from tests.support.sightings import alert_event, sighting
from tests.support.waiting import until


def messages(database):
    with database.reading() as session:
        bodies = session.scalars(select(Message.body).order_by(Message.created_at))
        return [json.loads(body) for body in bodies]


def story(alerts, alert_id):
    return [(step.kind, step.actor, step.outcome, step.note) for step in alerts.timeline(alert_id)]


def ago(seconds):
    return datetime.now(UTC) - timedelta(seconds=seconds)


def test_the_timeline_says_who_did_what_and_subscribers_hear_all_but_notes(database):
    alerts = Alerts(database, Outbox(database, ["dispatch"]), "https://sentinel.example/")
    alert_id = alerts.record(sighting(instructions="Call 4400")).id
    assert alerts.acknowledge(alert_id, "day").owner == "day"
    alerts.add_note(alert_id, "day", "On my way")
    for _ in range(2):
        alerts.take_over(alert_id, "night")
    alerts.resolve(alert_id, "night", "false", "Waving")
    for _ in range(2):
        alerts.correct(alert_id, "day", "drill")
    assert story(alerts, alert_id) == [
        ("raised", None, None, ""),
        ("acknowledged", "day", None, ""),
        ("noted", "day", None, "On my way"),
        ("taken_over", "night", None, ""),
        ("resolved", "night", "false", "Waving"),
        ("corrected", "day", "drill", ""),
    ]
    sent = messages(database)
    assert [(each["type"], each["data"]["owner"], each["data"]["outcome"]) for each in sent] == [
        ("alert.raised", None, None),
        ("alert.acknowledged", "day", None),
        ("alert.taken_over", "night", None),
        ("alert.resolved", "night", "false"),
        ("alert.corrected", "night", "drill"),
    ]
    assert sent[0]["data"]["url"] == f"https://sentinel.example/alerts/{alert_id}"
    assert sent[0]["data"]["instructions"] == "Call 4400"


def test_the_second_guard_to_resolve_changes_nothing_but_keeps_their_note(alerts):
    alert_id = alerts.record(sighting()).id
    alerts.resolve(alert_id, "day", "real")
    alert = alerts.resolve(alert_id, "night", "false", "Saw nobody")
    assert (alert.outcome, alert.owner) == ("real", "day")
    assert story(alerts, alert_id)[-1] == ("noted", "night", None, "Saw nobody")


def test_steps_out_of_turn_are_refused(alerts):
    alert_id = alerts.record(sighting()).id
    with pytest.raises(WrongStateError, match="still open"):
        alerts.correct(alert_id, "day", "real")
    assert alerts.take_over(alert_id, "day").state == "acknowledged"
    alerts.resolve(alert_id, "day")
    with pytest.raises(WrongStateError, match="is resolved"):
        alerts.take_over(alert_id, "night")


def test_hand_signals_go_first_whatever_their_age_or_priority_and_trials_last(alerts):
    hand = sighting(alert=replace(alert_event(1), priority="low"), seen_at=ago(9))
    wave, trial = sighting(track=2, gesture="two_arm_wave"), sighting(track=3, trial=True)
    for each in (hand, wave, trial):
        alerts.record(each)
    assert [alert.id for alert in alerts.current()] == [hand.id, wave.id, trial.id]


def test_the_queue_counts_the_open_alerts_that_it_leaves_out(alerts, monkeypatch):
    monkeypatch.setattr("sentinel.store.queue._MOST_OPEN", 2)
    raised = [alerts.record(sighting(track=track)) for track in range(7)]
    for alert in raised[:3]:
        alerts.acknowledge(alert.id, "day")
    queue = alerts.queue()
    assert (len(queue.alerts), queue.unlisted) == (4, 3)


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_reading_the_queue_neither_scans_nor_sorts_the_table(database, tmp_path):
    asked = []
    with database.reading() as session:
        event.listen(session.connection(), "before_cursor_execute", lambda *a: asked.append(a[2:4]))
        read_queue(session)
    with closing(sqlite3.connect(tmp_path / "sentinel.db")) as raw:
        plans = [
            row[-1]
            for statement, values in asked
            for row in raw.execute(f"EXPLAIN QUERY PLAN {statement}", values)
        ]
    assert len(plans) == 3
    assert all(plan.startswith("SEARCH alerts USING INDEX") for plan in plans), plans


def test_a_trial_is_kept_from_subscribers_and_does_not_swallow_a_real_alert(alerts, database):
    trial = alerts.record(sighting(trial=True))
    assert not alerts.escalate(trial.id)
    alerts.acknowledge(trial.id, "day")
    assert messages(database) == []
    assert alerts.record(sighting())


def test_only_an_alert_left_unacknowledged_escalates_and_once_across_restarts(alerts, database):
    handled = alerts.record(sighting(track=1, seen_at=ago(99)))
    alerts.acknowledge(handled.id, "day")
    alerts.record(sighting(track=2, seen_at=ago(99), trial=True))
    alerts.record(sighting(track=3))
    overdue = alerts.record(sighting(track=4, seen_at=ago(99)))
    with closing(Escalator(alerts, Alarms())):
        until(lambda: alerts.get(overdue.id).escalated_at)
    with closing(Escalator(alerts, Alarms())):
        nearly_due = alerts.record(sighting(track=5, seen_at=ago(59.7)))
        escalated_at = until(lambda: alerts.get(nearly_due.id).escalated_at)
    assert escalated_at - nearly_due.raised_at >= timedelta(seconds=60)
    sent = [each["data"] for each in messages(database) if each["type"] == "alert.escalated"]
    assert [(each["id"], each["state"]) for each in sent] == [
        (overdue.id, "new"),
        (nearly_due.id, "new"),
    ]
    assert [step.kind for step in alerts.timeline(overdue.id)] == ["raised", "escalated"]


def test_escalation_goes_on_after_the_database_has_refused_it(alerts, database, caplog):
    overdue = alerts.record(sighting(seen_at=ago(99)))
    with database.writing() as session:
        session.execute(text("ALTER TABLE outbox RENAME TO away"))
    with closing(Escalator(alerts, Alarms())):
        until(lambda: "Escalation is held up" in caplog.text)
        assert alerts.get(overdue.id).escalated_at is None
        with database.writing() as session:
            session.execute(text("ALTER TABLE away RENAME TO outbox"))
        until(lambda: alerts.get(overdue.id).escalated_at)


def test_an_alert_from_before_timelines_gets_one(tmp_path):
    engine, at = create_engine(f"sqlite:///{tmp_path}/sentinel.db"), "'2030-01-02 03:00:00.000000'"
    with engine.begin() as connection:
        settings = AlembicConfig(attributes={"connection": connection})
        settings.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(settings, "0001")
        connection.exec_driver_sql(
            "INSERT INTO alerts VALUES ('old', 'lobby', 'Lobby', '', 'run', 1, 'signal_for_help', "
            f"'high', 0.9, 0, 'resolved', 3, 0, 'old', {at}, {at}, {at}, "
            f"{at}, 'day', {at}, 'night')"
        )
    engine.dispose()
    with open_database(None, tmp_path) as database:
        alerts = Alerts(database, Outbox(database, []))
        old, fresh = alerts.get("old"), alerts.record(sighting())
        assert (old.owner, old.outcome, old.urgency) == ("day", None, fresh.urgency)
        assert [step[:2] for step in story(alerts, "old")] == [
            ("raised", None),
            ("acknowledged", "day"),
            ("resolved", "night"),
        ]
