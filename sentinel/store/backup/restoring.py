"""Puts a backup in place. Nothing is touched until all of it is unpacked, checked and upgraded."""

import shutil
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sentinel.errors import SentinelError
from sentinel.paths import is_absent
from sentinel.store.backup.contents import check_database, top_entries
from sentinel.store.backup.reading import Backup
from sentinel.store.database import open_database
from sentinel.store.folder import DATABASE_FILE, FolderInUseError, claim_folder, refuse_root

_DATABASE_PARTS = ("", "-wal", "-shm", "-journal")
_STAGE = "restoring-"


def restore_backup(
    backup: Backup, folder: Path, database: Path | None, *, replace: bool
) -> Path | None:
    """`database` is the SQLite file, if there is one. Returns where the earlier data now is."""
    _check_kind(backup, database)
    try:
        refuse_root(folder)
        with claim_folder(folder):
            return _restore(backup, folder, database, replace)
    except FolderInUseError:
        raise SentinelError(
            f'Sentinel is running on the data folder "{folder}". Stop it, then restore.'
        ) from None
    except OSError as error:
        raise SentinelError(
            f'Cannot restore into "{folder}": {error.strerror or error}. Nothing was changed. '
            "Check its permissions and its free space."
        ) from None


def _check_kind(backup: Backup, database: Path | None) -> None:
    if backup.has_database and not database:
        raise SentinelError(
            "This backup holds a SQLite database, but database.url names a database server, and "
            "Sentinel does not convert one to the other. Remove database.url to restore it."
        )
    if database and not backup.has_database:
        raise SentinelError(
            "This backup holds no database, since it was made with --files-only. Set database.url "
            "to the PostgreSQL database, and load that with pg_restore."
        )


def _restore(backup: Backup, folder: Path, database: Path | None, replace: bool) -> Path | None:
    parts = [Path(f"{database}{part}") for part in _DATABASE_PARTS] if database else []
    earlier = [path for path in parts if not is_absent(path)] + top_entries(folder)
    if earlier and not replace:
        raise SentinelError(
            f'"{earlier[0].parent}" already holds data. Add --replace to set that aside, '
            "or set SENTINEL_DATA to an empty folder."
        )
    for interrupted in folder.glob(f"{_STAGE}*.partial"):
        shutil.rmtree(interrupted)
    if backup.size_bytes > shutil.disk_usage(folder).free:
        raise SentinelError(
            f'The backup needs {backup.size_bytes / 1e9:.2f} GB, more than is free in "{folder}". '
            "Free some space."
        )
    with TemporaryDirectory(".partial", _STAGE, dir=folder) as name:
        stage = Path(name)
        backup.unpack(stage)
        arriving = {path: folder / path.name for path in top_entries(stage)}
        if database:
            _upgrade(stage)
            arriving[stage / DATABASE_FILE] = database
        if not earlier:
            _move_all(arriving)
            return None
        aside = Path(mkdtemp(prefix=f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=folder))
        _move_all({path: aside / path.name for path in earlier} | arriving)
        return aside


def _upgrade(stage: Path) -> None:
    cure = "Nothing was changed. Use another backup."
    check_database(stage / DATABASE_FILE, "The backup's database", cure)
    # Opening it migrates it, and closing it leaves it all in one file.
    with open_database(None, stage):
        pass


def _move_all(moves: dict[Path, Path]) -> None:
    """In order. If one fails, those before it are undone."""
    with ExitStack() as undo:
        for source, target in moves.items():
            shutil.move(source, target)
            undo.callback(shutil.move, target, source)
        undo.pop_all()
