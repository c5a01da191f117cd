"""Every answer is checked against plain counting of the alerts, on both databases."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, delete, event, select, update

from sentinel.paths import shipped
from sentinel.store.alerts import Alerts, new_alert
from sentinel.store.database import Database, open_database
from sentinel.store.history.figures import Figures
from sentinel.store.history.search import History, Place
from sentinel.store.history.selection import Selection
from sentinel.store.outbox import Outbox
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.history import Tally
from tests.support.sightings import sighting

START = datetime(2024, 2, 20, tzinfo=UTC)
ZONES = ["UTC", "Europe/London", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"]
VALUES = {
    "camera": ["lobby", "yard", "gone"],
    "gesture": ["signal_for_help", "victory"],
    "state": ["new", "acknowledged", "resolved"],
    "outcome": ["real", "false", "drill"],
    "priority": ["high", "low"],
    "owner": ["guard", "relief"],
    "mode": ["live", "trial", "test"],
}


def any_moment(rng):
    """Often on a midnight or just before one, and often the same as another."""
    day = START + timedelta(days=rng.choice([rng.randrange(5), rng.randrange(400)]))
    return day + timedelta(microseconds=rng.choice([0, -1, 1000 * rng.randrange(86_400_000)]))


def any_alert(rng):
    alert = new_alert(sighting(seen_at=any_moment(rng), camera_id=rng.choice(VALUES["camera"])))
    for name in ("gesture", "priority", "state"):
        setattr(alert, name, rng.choice(VALUES[name]))
    alert.test, alert.trial = rng.random() < 0.15, rng.random() < 0.15
    answered_at = alert.raised_at + timedelta(seconds=rng.randrange(-5, 300))
    if alert.state != "new":
        alert.owner = rng.choice(VALUES["owner"])
    if alert.state == "resolved":
        alert.outcome, alert.resolved_at = rng.choice([*VALUES["outcome"], None]), answered_at
    if alert.state == "acknowledged" or (alert.state == "resolved" and rng.random() < 0.7):
        alert.acknowledged_at = answered_at - timedelta(seconds=1)
    return alert


def store(database, alerts):
    with database.writing() as session:
        session.add_all(alerts)
    return alerts


def any_selection(rng):
    chosen = {name: rng.choice(values) for name, values in VALUES.items() if rng.random() < 0.2}
    if rng.random() < 0.8:
        chosen["since"] = any_moment(rng)
        chosen["until"] = chosen["since"] + timedelta(days=rng.choice([0.3, 2, 20, 100, 300]))
    return Selection(**chosen)


def matching(alerts, selection):
    def fits(alert):
        has = vars(alert) | {"camera": alert.camera_id}
        modes = {"live": not (alert.test or alert.trial), "test": alert.test, "trial": alert.trial}
        return modes.get(selection.mode, True) and all(
            getattr(selection, name) in (None, has.get(name)) for name in VALUES if name != "mode"
        )

    found = [a for a in alerts if selection.since <= a.raised_at < selection.until and fits(a)]
    return sorted(found, key=lambda alert: (alert.raised_at, alert.id), reverse=True)


def counted_by_hand(alerts, selection):
    found = matching(alerts, selection)
    kept = [
        alert
        for alert in found
        if alert.test == (selection.mode == "test")
        and alert.trial == (selection.mode == "trial")
        and (alert.outcome == "drill") == (selection.outcome == "drill")
    ]
    outcomes = Counter(alert.outcome for alert in kept)
    waits = [at - a.raised_at for a in kept if (at := a.acknowledged_at or a.resolved_at)]
    wait_ms = round(1000 * sum(max(wait.total_seconds(), 0) for wait in waits))
    return Figures(len(found), len(kept), outcomes["real"], outcomes["false"], len(waits), wait_ms)


def assert_figures_are_true(database, rng, tries):
    with database.reading() as session:
        alerts = list(session.scalars(select(StoredAlert)))
    for selection in [Selection(), *(any_selection(rng) for _ in range(tries))]:
        trend = History(database).trend(selection, ZoneInfo(rng.choice(ZONES)))
        assert trend.total == counted_by_hand(alerts, selection)
        for since, until, figures in trend.periods:
            assert figures == counted_by_hand(alerts, replace(selection, since=since, until=until))


def test_pages_hold_each_matching_alert_once_latest_first(database):
    rng, history = random.Random(0), History(database)
    alerts = store(database, [any_alert(rng) for _ in range(300)])
    for selection in [Selection(), *(any_selection(rng) for _ in range(40))]:
        found, after = [], None
        while page := history.page(selection, 7, after):
            assert len(page) <= 7
            found += [alert.id for alert in page]
            after = Place(page[-1].raised_at, page[-1].id)
        assert found == [alert.id for alert in matching(alerts, selection)]


def test_figures_are_those_of_the_alerts_in_each_period(database):
    rng = random.Random(1)
    store(database, [any_alert(rng) for _ in range(300)])
    assert_figures_are_true(database, rng, 40)


def test_figures_follow_handling_and_bulk_changes(database):
    rng, handling = random.Random(2), Alerts(database, Outbox(database, []))
    alerts = store(database, [any_alert(rng) for _ in range(200)])
    for alert in alerts[:20]:
        handling.acknowledge(alert.id, "guard")
        handling.resolve(alert.id, "relief", "false")
        handling.correct(alert.id, "relief", rng.choice(VALUES["outcome"]))
    with database.writing() as session:
        session.execute(update(StoredAlert).filter_by(camera_id="gone").values(camera_id="yard"))
        session.execute(delete(StoredAlert).where(StoredAlert.raised_at < START + timedelta(2)))
    with database.reading() as session:
        stored = list(session.scalars(select(StoredAlert)))
    for selection in [Selection(), *(any_selection(rng) for _ in range(20))]:
        total = History(database).trend(selection, UTC).total
        expected = counted_by_hand(stored, selection)
        assert total[:-1] == expected[:-1]
        assert total.wait_ms == pytest.approx(expected.wait_ms, abs=20)


def test_deleted_alerts_leave_no_tally_and_no_choice(database):
    rng, history = random.Random(3), History(database)
    store(database, [any_alert(rng) for _ in range(50)])
    with database.writing() as session:
        session.execute(delete(StoredAlert))
        assert session.scalars(select(Tally)).all() == []
    assert history.choices().cameras == {}
    assert history.trend(Selection(), UTC).total == Figures()


def test_a_camera_is_offered_under_its_latest_name(database):
    names = {START: "Gate", START + timedelta(hours=1): "North gate"}
    store(database, [new_alert(sighting(seen_at=at, camera_name=n)) for at, n in names.items()])
    choices = History(database).choices()
    assert (choices.cameras, choices.owners) == ({"lobby": "North gate"}, [])
    assert choices.gestures == ["signal_for_help"]


def test_alerts_from_before_the_tallies_are_counted(tmp_path):
    rng, engine = random.Random(4), create_engine(f"sqlite:///{tmp_path / 'sentinel.db'}")
    with engine.begin() as connection:
        settings = Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(settings, "0006")
    store(Database(engine), [any_alert(rng) for _ in range(100)])
    engine.dispose()
    with open_database(None, tmp_path) as database:
        assert_figures_are_true(database, rng, 10)


def test_no_query_scans_a_table_or_leaves_the_covering_index(tmp_path):
    rng, queries = random.Random(5), {}
    with open_database(None, tmp_path) as database, database.reading() as session:
        store(database, [any_alert(rng) for _ in range(100)])
        history, engine = History(database), session.get_bind()

        @event.listens_for(engine, "before_cursor_execute")
        def note(_connection, _cursor, statement, parameters, *_):
            if statement.startswith("SELECT"):
                queries[statement] = parameters

        history.choices()
        for selection in (Selection(**{name: values[0]}) for name, values in VALUES.items()):
            history.page(selection, 5, Place(START + timedelta(200), "a"))
            history.trend(selection, UTC)
        for statement, parameters in queries.items():
            plan = session.connection().exec_driver_sql(
                f"EXPLAIN QUERY PLAN {statement}", parameters
            )
            first, *others = (step.detail for step in plan)
            assert first.startswith("SEARCH")
            assert "ix_alerts_history" in first or "alert_tallies USING PRIMARY KEY" in first
            assert not any("ORDER BY" in step for step in others)
