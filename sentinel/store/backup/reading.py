"""Opens a backup, trusting nothing in it."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from sentinel.errors import SentinelError
from sentinel.store.backup.contents import FORMAT, MANIFEST, Manifest, belongs
from sentinel.store.folder import DATABASE_FILE, private_file, private_folder

_ENCRYPTED = 0x1


@dataclass(frozen=True, slots=True)
class Backup:
    manifest: Manifest
    _zipped: ZipFile

    @property
    def has_database(self) -> bool:
        return DATABASE_FILE in self.manifest.files

    @property
    def size_bytes(self) -> int:
        return sum(entry.file_size for entry in self._zipped.infolist())

    def verify(self) -> None:
        if name := self._zipped.testzip():
            raise BadZipFile(f"{name} fails its checksum")

    def unpack(self, folder: Path) -> None:
        """Into an empty folder, as plain files that only their owner can read."""
        for name in self.manifest.files:
            private_folder(folder, Path(name).parent)
            with self._zipped.open(name) as source, private_file(folder / name).open("wb") as file:
                shutil.copyfileobj(source, file)
                file.flush()
                os.fsync(file.fileno())


@contextmanager
def open_backup(archive: Path) -> Iterator[Backup]:
    """Its list of files is checked at once, and each file as it is read."""
    try:
        file = archive.open("rb")
    except OSError as error:
        raise SentinelError(
            f'Cannot read the backup "{archive}": {error.strerror}. '
            "Check the path and its permissions."
        ) from None
    try:
        with file, ZipFile(file) as zipped:
            yield Backup(_checked_manifest(zipped, archive), zipped)
    except (BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise SentinelError(
            f'"{archive}" is damaged, or is not a Sentinel backup: {error or "it ends early"}. '
            "Nothing was changed. Use another backup."
        ) from None


def _checked_manifest(zipped: ZipFile, archive: Path) -> Manifest:
    for entry in zipped.infolist():
        # Since nothing is compressed, a small archive cannot unpack into a huge one.
        is_plain = entry.compress_type == ZIP_STORED and not entry.flag_bits & _ENCRYPTED
        is_file = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG)
        if not (is_plain and is_file and entry.header_offset >= 0):
            raise BadZipFile(f"{entry.filename!r} is not stored as a plain file")
    try:
        manifest = Manifest.model_validate_json(zipped.read(MANIFEST))
    except KeyError, ValidationError:
        raise BadZipFile("it has no manifest") from None
    if manifest.format > FORMAT:
        raise SentinelError(f'A newer Sentinel made "{archive}". Upgrade Sentinel to restore it.')
    for name in manifest.files:
        if name != DATABASE_FILE and not belongs(name):
            raise BadZipFile(f"{name!r} has no place in a data folder")
    if sorted(zipped.namelist()) != sorted({*manifest.files, MANIFEST}):
        raise BadZipFile("its files are not those that its manifest lists")
    return manifest
