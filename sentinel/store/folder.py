"""The data folder, which only its owner can read and only one server can use."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from sentinel.errors import SentinelError

DATABASE_FILE = "sentinel.db"
_SECRETS = ("*.key", "*.pem", f"{DATABASE_FILE}*")


class FolderInUseError(SentinelError):
    """A server, or a restore, has the data folder."""


@contextmanager
def claim_folder(folder: Path) -> Iterator[None]:
    lock = _server_lock(folder)
    try:
        _make_private(folder)
        lock.acquire()
    except Timeout:
        raise FolderInUseError(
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


def is_in_use(folder: Path) -> bool:
    """Creates nothing where no server has ever run."""
    lock = _server_lock(folder)
    try:
        with lock if Path(lock.lock_file).exists() else nullcontext():
            return False
    except Timeout:
        return True


def deletion_lock(folder: Path, wait_s: float) -> FileLock:
    """Retention holds it to delete, and a backup holds it so that nothing is deleted."""
    return FileLock(folder / "deletion.lock", timeout=wait_s, mode=0o600)


def other_owner(folder: Path) -> int | None:
    """For root, the id of the account whose folder it is, unless that is root."""
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return (folder.stat().st_uid or None) if is_root and folder.exists() else None


def refuse_root(folder: Path) -> None:
    """What root made in another account's folder would lock that account's server out."""
    if owner := other_owner(folder):
        raise SentinelError(
            f'The data folder "{folder}" belongs to another account, which could not read '
            f"what root leaves there. Run this as its owner: sudo -u '#{owner}' ..."
        )


def secret_files(folder: Path) -> list[Path]:
    return [path for pattern in _SECRETS for path in folder.glob(pattern) if not path.is_symlink()]


def private_file(path: Path) -> Path:
    """Creates the file if need be, readable by its owner only."""
    path.touch(mode=0o600)
    path.chmod(0o600)
    return path


def private_folder(root: Path, inner: Path | str) -> Path:
    """Creates `root` and each level of `inner` if need be, open to their owner only."""
    for level in (*reversed(Path(inner).parents), inner):
        (root / level).mkdir(mode=0o700, parents=True, exist_ok=True)
    return root / inner


def session_key(folder: Path) -> str:
    """Signs the dashboard's cookies. It is kept so that logins outlast a restart."""
    path = private_file(folder / "session.key")
    if not path.stat().st_size:
        path.write_text(secrets.token_hex(32))
    return path.read_text()


def keep_session_key(folder: Path, key: str) -> None:
    """Servers that share a database each keep its key, so that any of them may start first."""
    if key != session_key(folder):
        (folder / "session.key").write_text(key)


def _server_lock(folder: Path) -> FileLock:
    return FileLock(folder / "serve.lock", blocking=False, mode=0o600)


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder such as /tmp, or someone else's volume, is not ours to close. Its files still are.
    if not folder.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
        # A copy or an unpacked archive may have opened them.
        for path in secret_files(folder):
            with suppress(PermissionError):
                path.chmod(0o600)
