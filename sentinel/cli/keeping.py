"""Keeps what `sentinel analyze` finds for the Footage page. Failing to must not stop the search."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.store.footage.journal import WAITS_FOR, Journal, discard_unclaimed
from sentinel.store.footage.notes import Ended, Method, Note


class Keeper:
    """Without a `folder`, it keeps nothing. A `run` that is resumed replaces its own results."""

    def __init__(
        self,
        folder: Path | None,
        method: Method,
        warn: Callable[[str], None],
        run: uuid.UUID | None = None,
    ) -> None:
        self._run = run or uuid.uuid4()
        self._folder = folder
        self._method = method
        self._warn = warn
        self._journal: Journal | None = None
        self._has_kept = False
        with self._giving_up_on_failure():
            if folder:
                discard_unclaimed(folder)

    @property
    def notice(self) -> str | None:
        """Nobody is to be surprised by what it left behind."""
        if not (self._folder and self._has_kept):
            return None
        return (
            f'The results wait {WAITS_FOR.days} days in "{self._folder}" for the Footage page. '
            "--no-record keeps none."
        )

    @contextmanager
    def keeping(self, video: Path) -> Iterator[None]:
        try:
            with self._giving_up_on_failure():
                if self._folder and video.is_file():
                    what = ascii((video, video.stat().st_mtime_ns, self._method))
                    self._journal = Journal(self._folder, video, uuid.uuid5(self._run, what))
                    self._has_kept = True
            self.keep(self._method)
            yield
        except SentinelError as error:
            self.keep(Ended("failed", str(error)))
            raise
        except KeyboardInterrupt:
            self.keep(Ended("cancelled"))
            raise
        finally:
            self._close()

    def keep(self, note: Note) -> None:
        with self._giving_up_on_failure():
            if self._journal:
                self._journal.write(note)

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._warn(
                f'The results will not be on the Footage page. Cannot write to "{self._folder}": '
                f"{error.strerror}. Set SENTINEL_DATA, or pass --no-record."
            )
            self._folder = None
            self._close()

    def _close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None
