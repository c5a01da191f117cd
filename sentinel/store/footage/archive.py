"""Keeps each recording's row and its files in step."""

import uuid
from datetime import datetime
from pathlib import Path
from typing import IO

from sqlalchemy.exc import OperationalError

from sentinel.config.footage import Footage
from sentinel.errors import SentinelError
from sentinel.store.database import Database
from sentinel.store.footage import names
from sentinel.store.footage.recordings import (
    Recordings,
    UnknownRecordingError,
    WrongStateError,
    new_recording,
)
from sentinel.store.footage.shelves import Shelves
from sentinel.store.footage.stretches import STRETCH_S, Cut, Stretch, Stretches
from sentinel.store.footage.unfinished import discard_unfinished
from sentinel.store.footage.uploads import Uploads
from sentinel.store.tables.recordings import Recording


class Archive:
    def __init__(
        self,
        database: Database,
        folder: Path,
        settings: Footage,
        cut: Cut,
        server: str | None = None,
    ) -> None:
        """`server` is this one's name, where several may share the database."""
        self._server = server
        self.settings = settings
        self._folder = folder
        self.recordings = Recordings(database)
        self.shelves = Shelves(settings.folders)
        (folder / "footage").mkdir(mode=0o700, exist_ok=True)
        self.uploads = Uploads(folder / "footage" / "uploads", settings)
        self._stretches = Stretches(folder / "footage" / "stretches", cut)

    def upload(
        self, name: str, stream: IO[bytes], size_bytes: int, by: str, start: datetime | None
    ) -> Recording:
        recording_id = str(uuid.uuid4())
        self.uploads.receive(recording_id, stream, size_bytes)
        recording = new_recording(recording_id, name, "upload", None, size_bytes)
        recording.server = self._server
        try:
            return self._add(recording, by, start)
        except OperationalError:
            self.uploads.discard(recording_id)
            raise

    def pick(self, path: str, by: str, start: datetime | None) -> Recording:
        video = self.shelves.video(names.from_text(path))
        size_bytes = video.stat().st_size
        recording = new_recording(str(uuid.uuid4()), video.name, "folder", video, size_bytes)
        return self._add(recording, by, start)

    def remove(self, recording_id: str) -> Recording:
        """An upload goes with it. Any other source is not ours to delete."""
        recording = self.recordings.remove(recording_id)
        self.discard_files(recording.id)
        return recording

    def discard_files(self, recording_id: str) -> None:
        self.uploads.discard(recording_id)
        self._stretches.discard(recording_id)
        self.discard_work(recording_id)

    def discard_work(self, recording_id: str) -> None:
        """What a job that did not finish kept, to go on from."""
        discard_unfinished(self._folder, recording_id)

    def video_of(self, recording: Recording) -> Path:
        if recording.path is None:
            upload = self.uploads.path_of(recording.id)
            if recording.server not in (None, self._server) and not upload.exists():
                raise SentinelError(
                    f'"{recording.name}" was uploaded to the server "{recording.server}". '
                    "Open it on that server's dashboard, or upload it again."
                )
            return upload
        path = names.from_text(recording.path)
        return self.shelves.video(path) if recording.origin == "folder" else path

    def playable(self, recording_id: str, number: int) -> Path:
        recording = self.recordings.get(recording_id)
        start_s = number * STRETCH_S
        reached_s = recording.coverage["reached_s"] if recording.coverage else 0
        if start_s >= reached_s:
            raise WrongStateError("Only the part that has been analysed can be played.")
        bookmark = self.recordings.bookmark_before(recording.id, start_s)
        end_s = min(start_s + STRETCH_S, reached_s)
        stretch = Stretch(self._unchanged(recording), recording.name, bookmark, start_s, end_s)
        path = self._stretches.playable(recording.id, stretch)
        if not self.recordings.exists(recording.id):
            self._stretches.discard(recording.id)
            raise UnknownRecordingError
        return path

    def stop_playing(self) -> None:
        """Ends the requests that wait for video, so that the server can stop."""
        self._stretches.stopping.set()

    def _add(self, recording: Recording, by: str, start: datetime | None) -> Recording:
        recording.added_by, recording.typed_start = by, start
        return self.recordings.add(recording)

    def _unchanged(self, recording: Recording) -> Path:
        """Findings must never be drawn over another video."""
        video, source = self.video_of(recording), recording.source or {}
        try:
            now = video.stat()
        except OSError as error:
            raise SentinelError(
                f'The server cannot read "{recording.name}": {error.strerror}. '
                "Put it back to play it. Its findings still stand."
            ) from None
        analysed = source.get("size_bytes"), source.get("modified_ns")
        # Restoring a backup changes an upload's date, and nothing else does.
        if recording.origin != "upload" and (now.st_size, now.st_mtime_ns) != analysed:
            raise SentinelError(
                f'"{recording.name}" has changed since it was analysed. Add it again to play it.'
            )
        return video
