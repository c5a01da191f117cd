"""Which commands go out, and the hovers that Sentinel gives by itself."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from sentinel.commands import Limits, Prompt
from sentinel.config.retention import Retention
from sentinel.config.schedule import Schedule
from sentinel.store.board import Pause
from sentinel.store.commands import post
from sentinel.store.database import open_database
from sentinel.store.records import CameraStatus
from sentinel.store.retention.kinds import kinds
from sentinel.store.retention.sweeper import Sweeper
from sentinel.store.tables.outbox import Message
from tests.support.commanding import GO, HOVER, MAP, WOODS, commanding, heard, hook
from tests.support.outages import locked_sqlite
from tests.support.receiver import receiving
from tests.support.tables import rename_table
from tests.support.waiting import until

GONE, LOST = ("go", "gesture"), ("hover", "camera_lost")
LIVE = CameraStatus("live")


@pytest.fixture
def drone():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def field(tmp_path, drone):
    with commanding(tmp_path, webhooks=[hook(drone)]) as field:
        yield field


def sequences(drone):
    return [body["data"]["sequence"] for body in drone.bodies]


def edit(field, **changes):
    field.site.cameras.take_over("field")
    field.site.cameras.edit("field", changes)
    field.give()


def test_sequence_and_suspension_outlast_a_restart_with_the_clock_set_back(
    tmp_path, drone, database_url, monkeypatch
):
    settings = {"webhooks": [hook(drone)], "database": {"url": database_url}}
    with commanding(tmp_path, **settings) as field:
        field.give(GO)
        until(lambda: field.fates() == ["delivered"])
        field.site.commands.suspend("field", "ana")
    now_s = time.time()
    monkeypatch.setattr("sentinel.store.commands.desk.time.time", lambda: now_s - 200)
    with commanding(tmp_path, **settings) as field:
        monkeypatch.undo()
        assert field.site.commands.posts()["field"].suspension.by == "ana"
        field.give(GO)
        field.site.commands.resume("field")
        field.give(MAP)
        expected = ["delivered", "delivered", "suspended", "suspended", "delivered"]
        until(lambda: field.fates() == expected)
    assert heard(drone) == [GONE, ("hover", "suspended"), ("map_area", "gesture"), LOST]
    assert sequences(drone) == sorted(set(sequences(drone)))


def test_the_sequence_rises_even_when_the_database_is_lost(tmp_path, drone):
    for folder in ("first", "second"):
        with commanding(tmp_path / folder, webhooks=[hook(drone)]):
            pass
    first, second = sequences(drone)
    assert first < second


def test_what_a_crash_left_pending_is_never_sent(tmp_path, drone, database_url):
    settings = {"webhooks": [hook(drone)], "database": {"url": database_url}}
    with commanding(tmp_path, **settings) as field:
        field.give(GO)
        until(lambda: drone.bodies)
    with open_database(database_url, tmp_path / "data") as database, database.writing() as session:
        session.execute(update(Message).values(state="pending", attempts=0))
    with commanding(tmp_path, **settings) as field:
        field.site.outbox.load()
        assert field.fates() == ["withdrawn"] * 2
    assert heard(drone) == [GONE, LOST, LOST]


def test_only_hover_goes_out_while_the_database_refuses(tmp_path, drone, database_url):
    with (
        commanding(tmp_path, webhooks=[hook(drone)], database={"url": database_url}) as field,
        open_database(database_url, tmp_path / "data") as database,
    ):
        rename_table(database, "commands", "hidden")
        field.give(GO, HOVER, MAP)
        until(lambda: drone.bodies)
        assert (heard(drone), field.site.outbox.latest(5)) == ([("hover", "operator_lost")], [])
        rename_table(database, "hidden", "commands")
        until(lambda: field.fates() == ["withdrawn", "delivered", "delivered"])


def test_a_locked_database_holds_up_neither_a_hover_nor_a_suspension(field, drone):
    with locked_sqlite(field.site.folder / "sentinel.db"):
        field.give(GO)
        assert field.site.commands.suspend("field", "ana")
        assert until(lambda: heard(drone)) == [("hover", "suspended")]
    until(lambda: field.fates() == ["withdrawn", "delivered"])
    assert field.site.commands.journal.suspension("field").by == "ana"


@pytest.mark.parametrize(
    "status",
    [
        CameraStatus.lost("Its worker is restarting."),
        CameraStatus("live", "Its picture is blank.", "covered"),
        CameraStatus("behind", "Its picture is frozen.", "frozen"),
    ],
    ids=lambda status: status.fault,
)
def test_losing_the_camera_gives_one_hover_with_the_last_limits(field, drone, status):
    field.give(Prompt("ready", WOODS))
    field.set_status(status)
    field.give(GO)
    until(lambda: field.fates() == ["delivered", "camera_lost"])
    assert (heard(drone), drone.bodies[0]["data"]["limits"]["scene"]) == ([LOST], "woods")
    field.set_status(CameraStatus("behind", "It lags.", "slow"))
    field.give(GO, round=0)
    field.give(GO)
    until(lambda: field.fates()[2:] == ["interrupted", "delivered"])


def test_a_worker_that_falls_silent_gives_hover_before_its_status_changes(
    field, drone, monkeypatch
):
    field.is_analysing = False
    monkeypatch.setattr(post, "SILENT_AFTER_S", 0.5)
    assert until(lambda: heard(drone)) == [LOST]
    limits = drone.bodies[0]["data"]["limits"]
    assert (Limits(**limits), field.site.board.statuses["field"]) == (Limits.of(None), LIVE)


def test_pausing_the_camera_gives_hover(field, drone):
    field.site.cameras.pause("field", Pause("ana", datetime.now(UTC) + timedelta(hours=1)))
    assert until(lambda: heard(drone)) == [LOST]
    field.give(GO)
    until(lambda: field.fates() == ["delivered", "camera_lost"])


def test_a_disarmed_camera_gives_only_hover(field, drone):
    start, end = (f"{datetime.now(UTC) + timedelta(hours=n):%H:%M}" for n in (2, 3))
    edit(field, schedule=Schedule(time_zone="UTC", armed=[{"start": start, "end": end}]))
    until(lambda: field.fates() == ["delivered"])
    field.give(GO, HOVER)
    until(lambda: field.fates() == ["delivered", "disarmed", "delivered"])
    assert heard(drone) == [LOST, ("hover", "operator_lost")]


def test_a_camera_put_on_trial_gives_a_last_hover_and_then_reaches_nobody(field, drone):
    edit(field, trial=True)
    field.give(GO, HOVER)
    field.site.commands.suspend("field", "ana")
    until(lambda: field.fates() == ["delivered", "trial", "trial", "trial"])
    assert heard(drone) == [LOST]


def test_nothing_follows_a_suspension_and_nothing_begun_in_it_survives(field, drone):
    field.site.commands.suspend("field", "ana")
    suspended_round = field.site.board.rounds["field"]
    field.give(GO, HOVER)
    field.site.commands.resume("field")
    field.give(MAP, round=suspended_round)
    until(lambda: field.fates() == ["delivered", "suspended", "suspended", "interrupted"])
    assert heard(drone) == [("hover", "suspended")]


def test_retention_takes_old_commands_with_their_messages_but_keeps_the_last(
    tmp_path, drone, database_url
):
    with (
        commanding(tmp_path, webhooks=[hook(drone)], database={"url": database_url}) as field,
        open_database(database_url, tmp_path / "data") as database,
    ):
        site = field.site
        field.give(GO, MAP, late_s=61)
        field.give(GO)
        until(lambda: field.fates()[2:] == ["delivered"])
        sweeper = Sweeper(database, site.folder, kinds(Retention(), site.evidence, site.footage))
        for days, left in ((89, 3), (91, 1)):
            sweeper.sweep(datetime.now(UTC) + timedelta(days=days))
            assert (len(field.fates()), len(site.outbox.latest(5))) == (left, left)
        sweeper.close()
