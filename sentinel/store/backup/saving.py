"""Writes a backup, whether or not a server is running."""

import io
import os
import sqlite3
import stat
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZipFile, ZipInfo

from filelock import Timeout

from sentinel.errors import SentinelError
from sentinel.store.atomic import replacing
from sentinel.store.backup import contents
from sentinel.store.backup.stored import Elsewhere
from sentinel.store.folder import DATABASE_FILE, deletion_lock, private_file, refuse_root
from sentinel.store.pacing import CHUNK_BYTES, Pacer

_ON_THE_WAY = ("unstored-", "evidence/unstored-", "evidence/reels/", "footage/inbox/")
"""These files go once the database has what they hold."""


def save_backup(
    folder: Path, database: Path | None, archive: Path, elsewhere: Iterable[Elsewhere] = ()
) -> contents.Manifest:
    """`database` is the SQLite file, or None to take the files alone."""
    try:
        _check(folder, database, archive)
        with (
            deletion_lock(folder, wait_s=10),
            replacing(archive) as partial,
            partial.open("wb") as file,
            ZipFile(file, "w") as zipped,
        ):
            return _Packer(zipped, file).pack(folder, database, archive.parent, elsewhere)
    except Timeout:
        raise SentinelError("Another backup is under way. Wait for it to end.") from None
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SentinelError(
            f'Cannot back up "{folder}" to "{archive}": {cause}. Check that you can read the '
            "first, and that the second is in a folder with room that you can write to."
        ) from None


def _check(folder: Path, database: Path | None, archive: Path) -> None:
    refuse_root(folder)
    if not (database.is_file() if database else folder.is_dir()):
        raise SentinelError(
            f'There is nothing to back up at "{database or folder}". '
            "Give SENTINEL_DATA and --config as the server has them."
        )
    if os.path.lexists(archive):
        raise SentinelError(f'"{archive}" already exists. Choose another name.')


class _Packer:
    def __init__(self, zipped: ZipFile, file: IO[bytes]) -> None:
        self._zipped = zipped
        self._pacer = Pacer(file)

    def pack(
        self, folder: Path, database: Path | None, scratch: Path, elsewhere: Iterable[Elsewhere]
    ) -> contents.Manifest:
        # In this order, whatever moves into the database meanwhile is caught on one side.
        early = {name for name in contents.names_in(folder) if name.startswith(_ON_THE_WAY)}
        self._add_files(folder, early)
        made_at = datetime.now(UTC)
        if database:
            self._add_database(database, scratch)
        self._add_files(folder, set(contents.names_in(folder)) - early)
        # Last, so that a clip that moves to the evidence store meanwhile is caught on one side.
        self._add_absent(elsewhere)
        manifest = contents.Manifest(
            format=contents.FORMAT,
            version=version("sentinel-alerts"),
            made_at=made_at,
            files=self._zipped.namelist(),
        )
        self._zipped.writestr(_entry(contents.MANIFEST), manifest.model_dump_json())
        return manifest

    def _add_files(self, folder: Path, names: set[str]) -> None:
        for name in sorted(names):
            with suppress(FileNotFoundError), (folder / name).open("rb") as source:
                self._add(source, name)

    def _add_absent(self, files: Iterable[Elsewhere]) -> None:
        packed = set(self._zipped.namelist())
        for name, read in files:
            if name not in packed:
                # Whole, or a file that is deleted midway would be packed in part.
                with suppress(FileNotFoundError):
                    self._add(io.BytesIO(read()), name)

    def _add_database(self, database: Path, scratch: Path) -> None:
        with TemporaryDirectory(".partial", dir=scratch) as private:
            copy = private_file(Path(private, DATABASE_FILE))
            # In one step, which sees one moment and blocks no writer.
            with contents.open_existing(database) as live, closing(sqlite3.connect(copy)) as target:
                live.backup(target)
            cure = "No backup was made. Keep your earlier ones, and restore the latest."
            contents.check_database(copy, f'The database "{database}"', cure)
            with copy.open("rb") as source:
                self._add(source, DATABASE_FILE)

    def _add(self, source: IO[bytes], name: str) -> None:
        with self._zipped.open(_entry(name), "w", force_zip64=True) as target:
            while chunk := source.read(CHUNK_BYTES):
                self._pacer.wrote(target.write(chunk))


def _entry(name: str) -> ZipInfo:
    """Owner-only too if some other program unpacks it. ZIP has no dates before 1980."""
    entry = ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
    entry.external_attr = (stat.S_IFREG | 0o600) << 16
    return entry
