"""How `sentinel analyze` leaves its results for a server, whether or not one is running.

The command never opens the database. That would slow its start, need the server's password, and
change the tables under an older server.
"""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

from filelock import FileLock

from sentinel.store.folder import private_file, private_folder
from sentinel.store.footage import names
from sentinel.store.footage.lines import Lines
from sentinel.store.footage.notes import Note

WAITS_FOR = timedelta(days=30)
"""Where no server ever runs, journals would otherwise pile up for good."""

_INBOX = Path("footage", "inbox")


@dataclass(frozen=True, slots=True)
class Heading:
    path: str
    started_at: datetime


_LINES = Lines[Heading | Note]((Heading, *get_args(Note)))


class Journal:
    """One recording's notes, a line each. It is locked for as long as its writer lives.

    One with the `identity` of an earlier one takes its place, on the Footage page too.
    """

    def __init__(self, folder: Path, video: Path, identity: uuid.UUID | None = None) -> None:
        path = private_folder(folder, _INBOX) / f"{identity or uuid.uuid4()}.jsonl"
        with ExitStack() as resources:
            resources.enter_context(_lock(path))
            self._file = resources.enter_context(private_file(path).open("w", buffering=1))
            self.write(Heading(names.to_text(video.resolve()), datetime.now(UTC)))
            self._resources = resources.pop_all()

    def write(self, note: Heading | Note) -> None:
        self._file.write(_LINES.dump(note))

    def close(self) -> None:
        # Each line was written at once, so only one that has already failed can fail here.
        with suppress(OSError):
            self._resources.close()


def finished_journals(folder: Path) -> Iterator[Path]:
    """Those that nobody writes any more, and that this user may read."""
    for path in (folder / _INBOX).glob("*.jsonl"):
        lock = _lock(path)
        try:
            lock.acquire()
        except OSError:
            continue  # Still being written, or another user's.
        lock.release()
        if os.access(path, os.R_OK):
            yield path


def discard_journal(path: Path) -> None:
    for file in (path, Path(_lock(path).lock_file)):
        file.unlink(missing_ok=True)


def discard_unclaimed(folder: Path) -> None:
    for path in finished_journals(folder):
        # A server may take it at this very moment.
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > WAITS_FOR.total_seconds():
                discard_journal(path)


def read_journal(path: Path) -> Iterator[Heading | Note]:
    """Stops at a line that a crash or a full disk cut short."""
    with path.open("rb") as lines, suppress(ValueError):
        yield from map(_LINES.load, lines)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), blocking=False, mode=0o600)
