"""A database with data in each of the first migration's tables upgrades whole."""

import sys
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from subprocess import Popen

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine, select

from sentinel.paths import shipped
from sentinel.store.alerts import Alerts
from sentinel.store.credentials import digest
from sentinel.store.database import open_database
from sentinel.store.history.search import History
from sentinel.store.history.selection import Selection
from sentinel.store.outbox import Outbox
from sentinel.store.users import Users
from tests.support.api import PASSWORD
from tests.support.postgres import copy_of

AT = datetime(2024, 3, 1, 23, 59, 50, tzinfo=UTC)
ALERT = {
    **dict.fromkeys(("camera_id", "camera_name", "location", "run", "last_sighting_id"), "hall"),
    **dict.fromkeys(("track", "sequence", "repeats"), 1),
    **dict.fromkeys(("started_at", "raised_at", "last_seen_at"), AT),
    "gesture": "signal_for_help",
    "priority": "high",
    "confidence": 0.9,
    "test": False,
}
ANSWERED = {"acknowledged_at": AT + timedelta(seconds=20), "acknowledged_by": "day"}
MESSAGE = {"subscriber": "dispatch", "type": "alert.raised", "body": "{}", "attempts": 2}
ROWS = [
    ("alerts", {**ALERT, "id": "open", "state": "new"}),
    ("alerts", {**ALERT, **ANSWERED, "id": "taken", "state": "acknowledged"}),
    ("snapshots", {"alert_id": "open", "jpeg": b"picture"}),
    ("outbox", {**MESSAGE, "id": "unsent", "state": "pending", "created_at": AT, "due_at": AT}),
    ("users", {"name": "day", "password_hash": "hash", "created_at": AT}),
    ("logins", {"token_hash": digest("token"), "user_id": 1, "expires_at": AT.replace(year=2999)}),
]


@pytest.fixture
def database_url(database_url):
    """That of an empty database."""
    with copy_of(database_url, "template0") if database_url else nullcontext() as url:
        yield url


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_servers_that_start_together_take_turns_to_migrate(database_url):
    script = (
        "import sys, pathlib, pydantic; from sentinel.store.database import open_database\n"
        "with open_database(pydantic.SecretStr(sys.argv[1]), pathlib.Path()): pass"
    )
    url = database_url.get_secret_value()
    starting = [Popen([sys.executable, "-c", script, url]) for _ in range(2)]
    assert [process.wait(120) for process in starting] == [0, 0]


def test_the_first_migrations_data_upgrades_whole(database_url, tmp_path):
    url = database_url.get_secret_value() if database_url else f"sqlite:///{tmp_path}/sentinel.db"
    first = MetaData()

    def contents(connection):
        return {name: set(connection.execute(select(first.tables[name]))) for name, _ in ROWS}

    with create_engine(url, poolclass=NullPool).begin() as connection:
        settings = Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(settings, "0001")
        first.reflect(connection)
        for name, row in ROWS:
            connection.execute(first.tables[name].insert(), row)
        before = contents(connection)

    with open_database(database_url, tmp_path) as database:
        with database.reading() as session:
            assert contents(session) == before
        users, alerts = Users(database), Alerts(database, Outbox(database, []))
        assert users.logged_in_as("token").role == "admin"
        assert users.add("night", PASSWORD).id == 2
        assert alerts.get("taken").owner == "day"
        assert alerts.resolve("open", "night", "real").outcome == "real"
        history = History(database)
        assert history.trend(Selection(), UTC).total.alerts == 2
        taken = history.trend(Selection(state="acknowledged"), UTC).total
        assert taken.mean_wait_s == pytest.approx(20)
