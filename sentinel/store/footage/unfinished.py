"""Where a batch keeps its work until it is finished, so that it can go on after an interruption."""

import hashlib
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sentinel.store.folder import private_folder
from sentinel.store.footage.journal import WAITS_FOR

_UNFINISHED = Path("footage", "unfinished")


class Unfinished:
    """Raises OSError if it cannot be kept, or if the same batch is already running."""

    def __init__(self, data: Path, batch: str, cores: int) -> None:
        self.folder = private_folder(data, _place_of(batch))
        self._lock = FileLock(self.folder / "batch.lock", blocking=False, mode=0o600)
        self._lock.acquire()
        _discard_abandoned(self.folder)
        if not any(self.folder.glob("*.began")):
            (self.folder / f"{uuid.uuid4()}.{cores}.began").touch(mode=0o600)
        run, first_cores, _ = next(self.folder.glob("*.began")).name.split(".")
        self.run = uuid.UUID(run)
        """The same until the batch is finished."""
        self.cores = int(first_cores)
        """What its pieces were cut for."""

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def close(self) -> None:
        self._lock.release()


@contextmanager
def keeping_unfinished(data: Path | None, batch: str, cores: int) -> Iterator[Unfinished | None]:
    """A batch whose work cannot be kept still runs. It only cannot be resumed."""
    unfinished = None
    with suppress(OSError):
        unfinished = Unfinished(data, batch, cores) if data else None
    try:
        yield unfinished
    finally:
        if unfinished:
            unfinished.close()


def discard_unfinished(data: Path, batch: str) -> None:
    shutil.rmtree(data / _place_of(batch), ignore_errors=True)


def _place_of(batch: str) -> Path:
    return _UNFINISHED / hashlib.sha256(ascii(batch).encode()).hexdigest()


def _discard_abandoned(own: Path) -> None:
    for folder in own.parent.iterdir():
        # Another batch may finish at this very moment.
        with suppress(OSError):
            used = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
            if folder != own and time.time() - used > WAITS_FOR.total_seconds():
                shutil.rmtree(folder)
