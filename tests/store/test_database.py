import importlib
import pkgutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import SecretStr
from sqlalchemy import select, text
from sqlalchemy.exc import SQLAlchemyError

from sentinel.errors import SentinelError
from sentinel.store import tables
from sentinel.store.database import open_database
from sentinel.store.folder import claim_folder, session_key
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.base import Table
from tests.support.sightings import sighting


def refusal(url, folder):
    with pytest.raises(SentinelError) as caught, open_database(url and SecretStr(url), folder):
        pass
    return str(caught.value)


def test_the_migrations_give_the_tables_that_the_code_expects(database):
    for module in pkgutil.iter_modules(tables.__path__, f"{tables.__name__}."):
        importlib.import_module(module.name)
    with database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Table.metadata) == []


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_sqlite_lets_readers_carry_on_beside_a_writer(database):
    with database.reading() as session:
        assert session.scalar(text("PRAGMA journal_mode")) == "wal"


def test_what_a_writer_has_read_still_holds_when_it_commits(database, alerts):
    alert_id = alerts.record(sighting()).id

    def repeat(_):
        with database.writing() as session:
            session.get(StoredAlert, alert_id).repeats += 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(repeat, range(20)))
    assert alerts.get(alert_id).repeats == 20


def test_a_reader_sees_one_moment(database, alerts):
    alert_id = alerts.record(sighting()).id
    with database.reading() as session:
        assert session.scalar(select(StoredAlert.state)) == "new"
        alerts.acknowledge(alert_id, "day")
        assert session.scalar(select(StoredAlert.state)) == "new"


def test_no_character_keeps_an_alert_from_being_stored(alerts):
    alert = alerts.record(sighting(camera_name="Hall\0 🚪"))
    assert alerts.get(alert.id).camera_name == "Hall\N{REPLACEMENT CHARACTER} 🚪"


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_writer_that_has_frozen_loses_its_turn(database, alerts):
    with pytest.raises(SQLAlchemyError), database.writing():
        alert = alerts.record(sighting())
    assert alerts.get(alert.id)


def test_only_the_owner_can_read_the_data(tmp_path):
    folder = tmp_path / "open"
    folder.mkdir(mode=0o755)
    with claim_folder(folder), open_database(None, folder):
        assert session_key(folder) == session_key(folder)
        paths = [folder, *folder.iterdir()]
        assert folder / "sentinel.db-wal" in paths
        assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_a_folder_serves_one_server_at_a_time(tmp_path):
    with (
        claim_folder(tmp_path),
        pytest.raises(SentinelError, match="already using"),
        claim_folder(tmp_path),
    ):
        pass


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SentinelError, match="Set SENTINEL_DATA"), claim_folder(tmp_path / "file"):
        pass


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "sentinel.db").write_text("These are not the pages of a database. " * 9)
    assert 'sentinel.db": file is not a database' in refusal(None, tmp_path)


def test_a_database_from_a_newer_version_is_refused(database, database_url, tmp_path):
    with database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "Upgrade Sentinel" in refusal(database_url and database_url.get_secret_value(), tmp_path)


def test_a_mistyped_address_does_not_show_its_password(tmp_path):
    message = refusal("postgresql://me:hunter@2secret@127.0.0.1:port/db", tmp_path)
    assert "Percent-encode" in message
    assert "secret" not in message
