"""Uses the evidence store without hanging, and tells a store that is away from a lost file."""

import io
from collections.abc import Buffer, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from sqlalchemy.exc import OperationalError

from sentinel.config.evidence import EvidenceStore
from sentinel.errors import SentinelError
from sentinel.store.deadline import Deadline
from sentinel.store.vault.shared_folder import SharedFolder

MARK = "sentinel-store.txt"
"""Where a share is not mounted there is still a folder, but not this file."""

_MARK_TEXT = b"Sentinel keeps clips here. Without this file it takes the store to be away.\n"
_PATIENCE_S = 5.0
_LONGEST_WRITE_S = 300.0
_PIECE_BYTES = 1 << 19


class VaultError(SentinelError):
    """The store cannot be used just now, which says nothing about what it holds."""


class UnmarkedError(VaultError):
    """It answers, but is new, or is not the store that it was."""


class Place(Protocol):
    """Fails with an OSError, and with FileNotFoundError for what is not there."""

    def size_of(self, key: str) -> int: ...
    def read(self, key: str, start: int, length: int) -> bytes: ...
    def write(self, key: str, content: bytes) -> None: ...
    def delete(self, key: str) -> None: ...


class Vault:
    """Its methods raise VaultError."""

    def __init__(self, settings: EvidenceStore) -> None:
        self.name = str(settings.folder or settings.bucket)
        self.is_away = False
        """As of the last `check`."""
        self._place = _place_for(settings)
        # Each apart, so that a long upload keeps nobody from watching a clip.
        self._asking, self._hasty = Deadline(_PATIENCE_S), Deadline(_PATIENCE_S)
        self._patient = Deadline(_LONGEST_WRITE_S)

    def check(self) -> None:
        try:
            with self._explaining():
                try:
                    self._asking.run(partial(self._place.size_of, MARK))
                except FileNotFoundError:
                    raise UnmarkedError(
                        f'The evidence store "{self.name}" has no "{MARK}". Mount it, or copy '
                        "everything from the former store into it. To go on without the earlier "
                        "clips, put an empty file of that name there."
                    ) from None
        except VaultError:
            self.is_away = True
            raise
        self.is_away = False

    def write(self, key: str, content: bytes, *, in_haste: bool = False) -> None:
        """Call `check` first, lest it land on the disk beneath a share that is not mounted."""
        deadline = self._hasty if in_haste else self._patient
        with self._explaining():
            deadline.run(partial(self._place.write, key, content))

    def mark(self) -> None:
        self.write(MARK, _MARK_TEXT, in_haste=True)

    def delete(self, key: str) -> None:
        with self._explaining():
            self._asking.run(partial(self._place.delete, key))

    def open(self, key: str) -> io.BufferedReader:
        """Raises FileNotFoundError only if the store is there and the file is not."""
        size = self._fetch(partial(self._place.size_of, key))

        def read(start: int, length: int) -> bytes:
            return self._fetch(partial(self._place.read, key, start, length))

        return io.BufferedReader(_Ranges(size, read), _PIECE_BYTES)

    def _fetch[Result](self, work: Callable[[], Result]) -> Result:
        with self._explaining():
            try:
                return self._asking.run(work)
            except FileNotFoundError as error:
                self.check()
                missing = error
        raise missing

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, OperationalError) as error:
            cause = error.strerror if isinstance(error, OSError) else "It does not answer"
            raise VaultError(
                f'The evidence store "{self.name}" cannot be used: {cause}. '
                "Check it, and evidence.store."
            ) from None


class _Ranges(io.RawIOBase):
    """A file that is read a piece at a time, so that no read outlasts its deadline."""

    def __init__(self, size: int, read: Callable[[int, int], bytes]) -> None:
        self._size = size
        self._read = read
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Buffer) -> int:
        room = memoryview(buffer)
        length = min(len(room), self._size - self._position, _PIECE_BYTES)
        piece = self._read(self._position, length) if length > 0 else b""
        room[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def readall(self) -> bytes:
        return b"".join(iter(partial(self.read, _PIECE_BYTES), b""))


def _place_for(settings: EvidenceStore) -> Place:
    if settings.folder:
        return SharedFolder(settings.folder)
    try:
        from sentinel.store.vault.bucket import Bucket
    except ImportError:
        raise SentinelError(
            'evidence.store.bucket needs the cluster extra. Run: pip install ".[cluster]"'
        ) from None
    return Bucket(settings)
