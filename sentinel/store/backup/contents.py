"""What a backup holds. Restoring writes these and nothing else."""

import re
import sqlite3
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from pydantic import AwareDatetime, BaseModel, SecretStr
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from sentinel.errors import SentinelError
from sentinel.store.folder import DATABASE_FILE

FORMAT = 1
MANIFEST = "manifest"

_FOLDERS = ("evidence", "footage")
_FILES = ("*.key", "*.pem", "*.crt", "*.json")
_PASSING = ("*.partial", "*.lock", "footage/stretches/*", "footage/unfinished/*/*")
_PLAIN_NAME = re.compile(r"[\w-]+(\.[\w-]+)*", re.ASCII)


class Manifest(BaseModel):
    format: int
    version: str
    made_at: AwareDatetime
    files: list[str]


def belongs(name: str) -> bool:
    """Whether Sentinel keeps a file under this path. None that does can lead out of the folder."""
    top, *rest = parts = name.split("/")
    is_known = top in _FOLDERS if rest else any(fnmatchcase(top, each) for each in _FILES)
    is_passing = any(fnmatchcase(name, each) for each in _PASSING)
    return is_known and not is_passing and all(map(_PLAIN_NAME.fullmatch, parts))


def top_entries(folder: Path) -> list[Path]:
    """Sentinel's own, since the data folder may hold other things too."""
    return sorted(path for pattern in (*_FOLDERS, *_FILES) for path in folder.glob(pattern))


def names_in(folder: Path) -> list[str]:
    paths = [path for top in top_entries(folder) for path in (top, *top.rglob("*"))]
    files = (path for path in paths if path.is_file() and not path.is_symlink())
    return list(filter(belongs, (str(PurePosixPath(path.relative_to(folder))) for path in files)))


def sqlite_file(url: SecretStr | None, folder: Path) -> Path | None:
    """None if the database is on a server."""
    if url is None:
        return folder / DATABASE_FILE
    try:
        address = make_url(url.get_secret_value())
    except ArgumentError, ValueError:
        return None
    return Path(address.database or "") if address.get_backend_name() == "sqlite" else None


def open_existing(database: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=rw", uri=True))


def check_database(database: Path, subject: str, cure: str) -> None:
    try:
        with open_existing(database) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            connection.execute("SELECT version_num FROM alembic_version")
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise SentinelError(f"{subject} is damaged: {verdict.splitlines()[-1]}. {cure}")
