"""Every camera of the site: config.yaml's, those made in the page, and their pauses.

A camera belongs to where it was made. When both places have one id, the page's camera runs.
Only config.yaml sets `commands`, even for a camera that has been taken over.
"""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, Protocol

from pydantic import SecretStr, ValidationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from sentinel.config.camera import Camera
from sentinel.config.editing import edited
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.board import Board, Pause
from sentinel.store.database import Database
from sentinel.store.reach_keeper import ReachKeeper
from sentinel.store.tables.cameras import StoredCamera, StoredPause

log = logging.getLogger(__name__)

Origin = Literal["file", "page"]


class NoSuchCameraError(SentinelError):
    def __init__(self) -> None:
        super().__init__("There is no such camera. It may have been removed.")


class CameraConflictError(SentinelError):
    """The change does not fit the cameras that there are."""


class Inspector(Protocol):
    """Answers what takes the vision libraries, which the server's process never loads."""

    def picture(self, camera: Camera) -> tuple[bytes, int, int]:
        """A JPEG, and the width and height of the stream."""

    def gestures(self) -> list[str]: ...


@dataclass(frozen=True, slots=True)
class Entry:
    camera: Camera
    origin: Origin
    hides_file_entry: bool = False
    problem: str = ""


class Cameras:
    """Stores each change, then puts it on the board, from which the supervisor works."""

    def __init__(
        self, database: Database, config: Config, board: Board, inspector: Inspector
    ) -> None:
        self.inspector = inspector
        self._database = database
        self._board = board
        self._in_file = {camera.id: camera for camera in config.cameras}
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] = {}
        self.reload()
        self._reaches = ReachKeeper(database, board)
        for entry in self.entries():
            if entry.problem:
                log.warning(entry.problem)
            elif entry.hides_file_entry:
                log.warning('Camera "%s" is managed in the page, not config.yaml.', entry.camera.id)

    def close(self) -> None:
        self._reaches.close()

    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def get(self, camera_id: str) -> Entry:
        if entry := self._entries.get(camera_id):
            return entry
        raise NoSuchCameraError

    def notices(self) -> list[str]:
        return [entry.problem for entry in self.entries() if entry.problem]

    def add(self, camera: Camera) -> None:
        with self._changing() as session:
            stored = session.get(StoredCamera, camera.id)
            if stored or camera.id in self._in_file:
                raise CameraConflictError(f'A camera has the id "{camera.id}". Choose another.')
            # A camera once in config.yaml may have left a pause or a map under this id.
            _end_pause(session, camera.id)
            _insert(session, camera, taken_over=False)
        self._reaches.reset(camera.id)

    def take_over(self, camera_id: str) -> None:
        """Copies one of config.yaml's cameras to the page, without disturbing it."""
        with self._changing() as session:
            entry = self._stored(session, camera_id)
            if entry.origin == "page":
                raise CameraConflictError("This camera is already managed in the page.")
            _insert(session, entry.camera, taken_over=True)

    def edit(self, camera_id: str, changes: Mapping[str, Any]) -> tuple[Camera, Camera]:
        """Returns the camera before and after."""
        with self._changing() as session:
            before = self._editable(session, camera_id)
            after = edited(before, changes)
            session.get_one(StoredCamera, camera_id).settings = _settings(after)
        if after.url != before.url:
            self._reaches.reset(camera_id)
        return before, after

    def remove(self, camera_id: str) -> None:
        """If config.yaml has the same id, its camera runs from now on."""
        with self._changing() as session:
            self._editable(session, camera_id)
            session.execute(delete(StoredCamera).filter_by(id=camera_id))
            _end_pause(session, camera_id)
        self._reaches.reset(camera_id)

    def pause(self, camera_id: str, pause: Pause) -> None:
        row = StoredPause(
            camera_id=camera_id, paused_by=pause.by, until=pause.until, reason=pause.reason
        )
        with self._changing() as session:
            self._stored(session, camera_id)
            session.merge(row)

    def resume(self, camera_id: str) -> None:
        with self._changing() as session:
            self._stored(session, camera_id)
            _end_pause(session, camera_id)

    def reset_reach(self, camera_id: str) -> None:
        self.get(camera_id)
        self._reaches.reset(camera_id)

    def reload(self) -> None:
        """Takes up what has been stored, by this server or another."""
        with self._lock, self._database.reading() as session:
            rows = session.scalars(select(StoredCamera).order_by(StoredCamera.added_at))
            in_page = {row.id: _entry(row, self._in_file.get(row.id)) for row in rows}
            pauses = {
                row.camera_id: Pause(row.paused_by, row.until, row.reason)
                for row in session.scalars(select(StoredPause))
            }
            in_file = {key: Entry(each, "file") for key, each in self._in_file.items()}
            self._entries = in_file | in_page
            self._board.arrange((entry.camera for entry in self.entries()), pauses)

    @contextmanager
    def _changing(self) -> Iterator[Session]:
        with self._database.writing() as session:
            yield session
            self._database.tell(session, "cameras")
        self.reload()

    def _stored(self, session: Session, camera_id: str) -> Entry:
        """Another server may have changed it since `reload`."""
        in_file = self._in_file.get(camera_id)
        if row := session.get(StoredCamera, camera_id):
            return _entry(row, in_file)
        if in_file:
            return Entry(in_file, "file")
        raise NoSuchCameraError

    def _editable(self, session: Session, camera_id: str) -> Camera:
        entry = self._stored(session, camera_id)
        if entry.origin == "file":
            raise CameraConflictError(
                "This camera belongs to config.yaml. Change it there, or take it over first."
            )
        return entry.camera


def _insert(session: Session, camera: Camera, *, taken_over: bool) -> None:
    now, settings = datetime.now(UTC), _settings(camera)
    session.add(StoredCamera(id=camera.id, settings=settings, taken_over=taken_over, added_at=now))


def _end_pause(session: Session, camera_id: str) -> None:
    session.execute(delete(StoredPause).filter_by(camera_id=camera_id))


def _settings(camera: Camera) -> dict[str, Any]:
    secrets = {key: value.get_secret_value() for key, value in camera if type(value) is SecretStr}
    return camera.model_dump(mode="json", exclude={"id", "commands"}, exclude_none=True) | secrets


def _entry(row: StoredCamera, in_file: Camera | None) -> Entry:
    camera, refused = _revive(row)
    problem = ""
    if refused:
        problem = (
            f'Camera "{row.id}" runs without its stored {" and ".join(refused)}, '
            "which can no longer be used. Edit the camera and save it."
        )
    elif in_file and not row.taken_over:
        problem = (
            f'config.yaml\'s camera "{row.id}" is not watched, because a camera made in the page '
            "has its id. Give it another id, or remove the one in the page."
        )
    if in_file and in_file.commands and row.taken_over:
        try:
            camera = edited(camera, {"commands": in_file.commands})
        except SentinelError as error:
            problem = f'Camera "{row.id}" runs without its commands. {error}'
    return Entry(camera, "page", in_file is not None, problem)


def _revive(row: StoredCamera) -> tuple[Camera, list[str]]:
    """A setting can go bad in storage, as when a time zone is renamed. The camera must stay."""
    try:
        return Camera.model_validate(row.settings | {"id": row.id}), []
    except ValidationError as failure:
        refused = sorted({str(error["loc"][0]) for error in failure.errors()})
    usable = {key: value for key, value in row.settings.items() if key not in refused}
    return Camera.model_validate({"url": "(no address)"} | usable | {"id": row.id}), refused
