"""Uploaded videos. Each is named by its recording's id, never by its sender."""

import shutil
from pathlib import Path
from typing import IO

from sentinel.config.footage import Footage
from sentinel.errors import SentinelError
from sentinel.store.atomic import replacing
from sentinel.store.pacing import CHUNK_BYTES, Pacer


class NoRoomError(SentinelError):
    """An upload is over the limit, or the disk is too full for it."""


class Uploads:
    def __init__(self, folder: Path, settings: Footage) -> None:
        self._folder = folder
        self._settings = settings
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only what a crash left half written. A whole file may belong to another database.
        for unfinished in folder.glob("*.partial"):
            unfinished.unlink()

    def path_of(self, recording_id: str) -> Path:
        return self._folder / recording_id

    def room_bytes(self) -> int:
        return max(shutil.disk_usage(self._folder).free - self._settings.keep_free_bytes, 0)

    def receive(self, recording_id: str, stream: IO[bytes], size_bytes: int) -> None:
        """Nothing is read of one that is too large, and nothing is kept of one that fails."""
        if size_bytes > self._settings.max_upload_bytes:
            raise NoRoomError(
                f"The file is larger than the limit of {self._settings.max_upload_gb:g} GB. "
                "Put it in a server folder, or raise footage.max_upload_gb."
            )
        try:
            with replacing(self.path_of(recording_id)) as unfinished, unfinished.open("wb") as file:
                self._copy(stream, file, size_bytes)
        except OSError as error:
            raise SentinelError(f"The upload failed: {error.strerror or error}.") from None

    def discard(self, recording_id: str) -> None:
        self.path_of(recording_id).unlink(missing_ok=True)

    def _copy(self, stream: IO[bytes], file: IO[bytes], left_bytes: int) -> None:
        pacer = Pacer(file)
        while left_bytes:
            # Asked each time, since other uploads share the disk.
            if left_bytes > self.room_bytes():
                raise NoRoomError(
                    "The server's disk has no room for this file. Delete some recordings first."
                )
            chunk = stream.read(min(left_bytes, CHUNK_BYTES))
            if not chunk:
                raise SentinelError("The upload broke off. Send the file again.")
            pacer.wrote(file.write(chunk))
            left_bytes -= len(chunk)
