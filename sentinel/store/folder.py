"""The data folder, which only its owner can read and only one server can use."""

import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from sentinel.errors import SentinelError


@contextmanager
def claim_folder(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "serve.lock", blocking=False, mode=0o600)
    try:
        _make_private(folder)
        lock.acquire()
    except Timeout:
        raise SentinelError(
            f'Another Sentinel is already using the data folder "{folder}". '
            "Stop it, or set SENTINEL_DATA to another folder."
        ) from None
    except OSError as error:
        raise SentinelError(
            f'Cannot use the data folder "{folder}": {error.strerror}. '
            "Set SENTINEL_DATA to a folder that you can write to."
        ) from None
    try:
        yield
    finally:
        lock.release()


def private_file(path: Path) -> Path:
    """Creates the file if need be, readable by its owner only."""
    path.touch(mode=0o600)
    path.chmod(0o600)
    return path


def session_key(folder: Path) -> str:
    """Signs the dashboard's cookies. It is kept so that logins outlast a restart."""
    path = private_file(folder / "session.key")
    if not path.stat().st_size:
        path.write_text(secrets.token_hex(32))
    return path.read_text()


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder such as /tmp, or someone else's volume, is not ours to close. Its files still are.
    if not folder.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
