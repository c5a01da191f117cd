"""Checks the database, without upgrading it: an older server may be running on it."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import SQLAlchemyError

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.paths import is_absent, shipped
from sentinel.store.backup.contents import check_database, sqlite_file
from sentinel.store.board import Board
from sentinel.store.cameras import Cameras
from sentinel.store.database import Database, cause_of, open_database
from sentinel.store.outbox import Outbox
from sentinel.workers.inspector import Inspector

_TOPIC = "Database"


@dataclass(frozen=True, slots=True)
class Stored:
    verdict: Verdict
    cameras: tuple[Camera, ...]
    """config.yaml's, and the page's if they could be read."""
    failures: dict[str, str] = field(default_factory=dict)
    """By subscriber, why it is not taking messages."""


def read_database(config: Config, folder: Path) -> Stored:
    try:
        if file := sqlite_file(config.database.url, folder):
            if is_absent(file) or not file.stat().st_size:
                return Stored(_to_be_made(file, folder), config.cameras)
            check_database(file, f'"{file}"', "Check its permissions, or run: sentinel restore")
        with open_database(config.database.url, folder, migrate=False) as database:
            if verdict := _check_version(database):
                return Stored(verdict, config.cameras)
            return _read(database, config)
    except SentinelError as error:
        text = str(error)
    except (SQLAlchemyError, OSError) as error:
        text = f"It cannot be read: {cause_of(error)}. Check database.url and SENTINEL_DATA."
    return Stored(Verdict("problem", _TOPIC, text), config.cameras)


def _to_be_made(file: Path, folder: Path) -> Verdict:
    if file.parent != folder and not file.parent.is_dir():
        return Verdict("problem", _TOPIC, f'There is no "{file.parent}". Correct database.url.')
    return Verdict("ok", _TOPIC, "It will be made at the first start.")


def _check_version(database: Database) -> Verdict | None:
    """None if its tables are this version's."""
    latest, *earlier = (
        each.revision for each in ScriptDirectory(shipped("migrations")).walk_revisions()
    )
    with database.reading() as session:
        revision = MigrationContext.configure(session.connection()).get_current_revision()
    if revision == latest:
        return None
    if revision is None:
        return Verdict("ok", _TOPIC, "It answers. Its tables will be made at the first start.")
    if revision in earlier:
        text = "The next start upgrades it, so back it up now. The page's cameras are not tried."
        return Verdict("warning", _TOPIC, text)
    return Verdict("problem", _TOPIC, "A newer Sentinel made it. Upgrade Sentinel.")


def _read(database: Database, config: Config) -> Stored:
    with closing(Cameras(database, config, Board(()), Inspector(config.recognition))) as cameras:
        known = tuple(entry.camera for entry in cameras.entries())
    outbox = Outbox(database, config.subscribers)
    outbox.load()
    failures = {
        each.id: each.failure or "it is disabled"
        for each in outbox.standing()
        if each.failure or each.disabled
    }
    return Stored(Verdict("ok", _TOPIC, "It answers, and is up to date."), known, failures)
