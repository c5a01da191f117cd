import json
import os
import sqlite3
import stat
import threading
from contextlib import closing
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine

from sentinel.cli.backup import backup, restore
from sentinel.errors import SentinelError
from sentinel.paths import shipped
from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.folder import claim_folder, session_key
from sentinel.store.outbox import Outbox
from tests.support.sightings import sighting
from tests.support.waiting import until

KEPT = ("evidence/a1/clip.mp4", "footage/uploads/b2", "unstored-c3.json", "server.pem")
LEFT = ("evidence/a1/x.partial", "footage/stretches/s.mp4", "notes.txt")


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "data"
    with claim_folder(folder), open_database(None, folder) as database:
        Alerts(database, Outbox(database, [])).record(sighting())
        session_key(folder)
    for name in KEPT + LEFT:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"content of {name}")
    return folder


@pytest.fixture
def archive(data, tmp_path):
    backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    def move():
        monkeypatch.setenv("SENTINEL_DATA", str(tmp_path / "new"))
        return tmp_path / "new"

    return move


def ask(folder, query):
    with closing(sqlite3.connect(folder / "sentinel.db")) as connection, connection:
        return connection.execute(query).fetchall()


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def forged(path, files):
    names = [getattr(name, "filename", name) for name in files]
    manifest = {"format": 1, "version": "0", "made_at": "2026-01-01T00:00:00Z", "files": names}
    with ZipFile(path, "w") as zipped:
        for name, content in {**files, "manifest": json.dumps(manifest)}.items():
            zipped.writestr(name, content)
    return path


def test_a_backup_restores_whole_and_owner_only(data, archive, elsewhere):
    new = elsewhere()
    restore(archive)
    restored, original = files_in(new), files_in(data)
    assert set(restored) == {*KEPT, "session.key", "sentinel.db"}
    assert all(restored[name] == original[name] for name in (*KEPT, "session.key"))
    assert ask(new, "SELECT * FROM alerts") == ask(data, "SELECT * FROM alerts") != []
    assert [path for path in (archive, new, *new.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_backup_made_while_alerts_are_stored_is_consistent(data, tmp_path, elsewhere):
    stored, done = [], threading.Event()
    with claim_folder(data), open_database(None, data) as database:
        alerts = Alerts(database, Outbox(database, ["dispatch"]))

        def keep_storing():
            while not done.is_set():
                stored.append(alerts.record(sighting(track=len(stored) + 2)).id)

        writer = threading.Thread(target=keep_storing)
        writer.start()
        try:
            before = until(lambda: len(stored) > 5 and set(stored))
            backup(tmp_path)
        finally:
            done.set()
            writer.join()
    new = elsewhere()
    restore(*tmp_path.glob("sentinel-*.zip"))
    ids = {row[0] for row in ask(new, "SELECT id FROM alerts")}
    assert before <= ids == {row[0] for row in ask(new, "SELECT alert_id FROM snapshots")}
    assert ask(new, "SELECT count(*) FROM outbox") == [(len(ids) - 1,)]


def test_a_backup_overwrites_nothing_and_leaves_nothing_when_it_fails(data, archive, tmp_path):
    with pytest.raises(SentinelError, match="already exists"):
        backup(archive)
    with pytest.raises(SentinelError, match="No such file"):
        backup(tmp_path / "absent" / "backup.zip")
    (data / "sentinel.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SentinelError, match="not a database"):
        backup(tmp_path / "second.zip")
    assert {path.name for path in tmp_path.iterdir()} == {"data", "backup.zip"}


def test_restoring_over_data_needs_telling_and_sets_it_aside(data, archive):
    ask(data, "DELETE FROM alerts")
    before = files_in(data)
    with pytest.raises(SentinelError, match="--replace"):
        restore(archive)
    with claim_folder(data), pytest.raises(SentinelError, match="Stop it, then restore"):
        restore(archive, replace=True)
    assert files_in(data) == before
    restore(archive, replace=True)
    assert files_in(*data.glob("replaced-*")) | {"notes.txt": before["notes.txt"]} == before
    assert ask(data, "SELECT count(*) FROM alerts") == [(1,)]
    assert (data / "notes.txt").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[100:],
        lambda content: content.replace(b"content of server", b"CONTENT of server"),
        lambda content: b"",
    ],
)
def test_a_damaged_backup_changes_nothing(data, archive, damage):
    restore(archive, check=True)
    archive.write_bytes(damage(archive.read_bytes()))
    before = files_in(data)
    for option in ("check", "replace"):
        with pytest.raises(SentinelError, match="is damaged"):
            restore(archive, **{option: True})
    assert files_in(data) == before


def entry(**attributes):
    made = ZipInfo("evidence/odd")
    for name, value in attributes.items():
        setattr(made, name, value)
    return made


@pytest.mark.parametrize(
    "name",
    [
        "../out.key",
        "evidence/../../out.key",
        "{tmp_path}/out.key",
        "evidence\\..\\..\\out.key",
        "evidence//x",
        "evidence",
        "serve.lock",
        "sentinel.db-wal",
        entry(external_attr=(stat.S_IFLNK | 0o777) << 16),
        entry(compress_type=ZIP_DEFLATED),
    ],
)
def test_odd_entries_are_refused_before_anything_is_written(tmp_path, name):
    name = name.format(tmp_path=tmp_path) if isinstance(name, str) else name
    archive = forged(tmp_path / "odd.zip", {"sentinel.db": b"", name: b".."})
    with pytest.raises(SentinelError, match=r"no place in|not stored as a plain file"):
        restore(archive)
    assert list(tmp_path.iterdir()) == [archive]


def test_an_older_backup_is_upgraded_and_a_newer_one_refused(data, tmp_path):
    with create_engine(f"sqlite:///{tmp_path}/sentinel.db", poolclass=NullPool).begin() as old:
        settings = Config(attributes={"connection": old})
        settings.set_main_option("script_location", str(shipped("migrations")))
        command.upgrade(settings, "0001")
        old.exec_driver_sql("INSERT INTO users VALUES (1, 'day', 'hash', '2024-03-01 00:00:00')")
    latest = ask(data, "SELECT * FROM alembic_version")

    def restore_it():
        database = {"sentinel.db": (tmp_path / "sentinel.db").read_bytes()}
        restore(forged(tmp_path / "other.zip", database), replace=True)

    restore_it()
    assert ask(data, "SELECT * FROM alembic_version") == latest
    ask(tmp_path, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SentinelError, match="newer Sentinel"):
        restore_it()
    assert ask(data, "SELECT name, role FROM users") == [("day", "admin")]


def test_a_sqlite_file_outside_the_data_folder_is_saved_and_put_back(data, tmp_path, elsewhere):
    outside = (data / "sentinel.db").rename(tmp_path / "sentinel.db")
    (tmp_path / "config.yaml").write_text("database: {url: 'sqlite:///sentinel.db'}")
    backup(tmp_path / "backup.zip")
    outside.unlink()
    elsewhere()
    restore(tmp_path / "backup.zip")
    assert ask(tmp_path, "SELECT count(*) FROM alerts") == [(1,)]


def test_postgresql_is_left_to_its_own_tools(archive, tmp_path, elsewhere, capsys):
    config, files = tmp_path / "site.yaml", tmp_path / "files.zip"
    config.write_text("database: {url: 'postgresql+psycopg://sentinel@127.0.0.1/sentinel'}")
    with pytest.raises(SentinelError, match="pg_dump"):
        backup(files, config=config)
    backup(files, files_only=True, config=config)
    new = elsewhere()
    with pytest.raises(SentinelError, match="does not convert"):
        restore(archive, config=config)
    with pytest.raises(SentinelError, match="holds no database"):
        restore(files)
    restore(files, config=config)
    assert set(files_in(new)) == {*KEPT, "session.key"}
    assert "pg_restore" in capsys.readouterr().out


def test_root_is_sent_to_the_folders_owner(data, archive, monkeypatch):
    if os.geteuid() == 0:
        os.chown(data, 10001, 10001)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(SentinelError, match="Run this as its owner"):
        restore(archive, replace=True)


def test_a_start_closes_secrets_that_were_left_open(data):
    (data / "session.key").chmod(0o644)
    (data / "server.pem").chmod(0o644)
    with claim_folder(data):
        assert not any((data / n).stat().st_mode & 0o077 for n in ("session.key", "server.pem"))
