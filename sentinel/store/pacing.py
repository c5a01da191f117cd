"""Writes a large file without holding up the database on the same disk."""

import os
from typing import IO

CHUNK_BYTES = 1 << 20
# Left to pile up, unwritten data would delay the commit of a live alert.
_SYNC_EVERY_BYTES = 32 * CHUNK_BYTES


class Pacer:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._unsynced_bytes = 0

    def wrote(self, size_bytes: int) -> None:
        self._unsynced_bytes += size_bytes
        if self._unsynced_bytes >= _SYNC_EVERY_BYTES:
            self._file.flush()
            os.fsync(self._file.fileno())
            self._unsynced_bytes = 0
