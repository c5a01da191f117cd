"""The part of a server that stands by: it shows what the one in charge posts, while it is fresh."""

import threading
import time
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sentinel.store.board import Board
from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.deadline import Deadline
from sentinel.store.records import CameraStatus
from sentinel.store.servers.bulletins import STALE_AFTER_S, Bulletin, Controls, Pictures, State
from sentinel.store.servers.lease import Lease
from sentinel.store.servers.requests import Action, ask
from sentinel.store.system.records import Subject, SystemAlert

_PATIENCE_S = 2.0
_CONNECTING = CameraStatus("connecting")


class Mirror:
    def __init__(self, database: Database, lease: Lease, settings: str, board: Board) -> None:
        self.lease = lease
        self.controls = Controls({}, [], [], None)
        """The last that were heard of."""
        self.silence: SystemAlert | None = None
        """Open while nothing is heard. It is this server's alone, and is never stored or sent."""
        self._database = database
        self._settings = self._their_settings = settings
        self._board = board
        self._announced: object = None
        self._state, self._pictures = Bulletin(State), Bulletin(Pictures)
        self._heard_at_s = time.monotonic()
        self._deadline = Deadline(_PATIENCE_S)
        self._reading = threading.Lock()

    def take_turn(self, changes: Changes) -> None:
        """`changes` is told of whatever the dashboard should show at once."""
        try:
            self._deadline.run(self._read)
        finally:
            self._board.keep_time(datetime.now(UTC))
            if time.monotonic() - self._heard_at_s > STALE_AFTER_S:
                self._show_silence()
            if self._announced != (shown := (self.controls, self.silence)):
                self._announced = shown
                changes.announce()

    def ask(self, action: Action, *arguments: str) -> Any:
        """Has the server in charge do it, and shows the outcome before it returns."""
        result = ask(self._database, self.lease, action, *arguments)
        self._read()
        return result

    def acknowledge_silence(self, user: str) -> SystemAlert | None:
        if (silence := self.silence) and not silence.acknowledged_at:
            now = datetime.now(UTC)
            silence = self.silence = replace(silence, acknowledged_at=now, acknowledged_by=user)
        return silence

    def notices(self) -> list[str]:
        holder = f'the server in charge, "{self.lease.holder_name}"'
        if self.silence:
            return [f"This server has had no word from {holder}. It may be missing alerts."]
        if self._settings != self._their_settings:
            return [f"The cameras or subscribers in config.yaml differ from those of {holder}."]
        return []

    def _read(self) -> None:
        board = self._board
        with self._reading, self._database.out_of_turn() as connection:
            if state := self._state.read(connection):
                self._show(state)
            if board.previews_wanted and (pictures := self._pictures.read(connection)):
                for preview in pictures.previews:
                    board.set_preview(preview)
                for camera_id, reach in pictures.reaches.items():
                    board.set_reach(camera_id, reach)

    def _show(self, state: State) -> None:
        board, self._heard_at_s = self._board, time.monotonic()
        for camera_id in board.cameras:
            board.set_status(camera_id, state.statuses.get(camera_id, _CONNECTING))
        board.set_loads(state.loads)
        board.detector, board.machines = state.detector, state.machines
        self.controls, self._their_settings, self.silence = state.controls, state.settings, None

    def _show_silence(self) -> None:
        detail = f'Its state is unknown: no word from the server "{self.lease.holder_name}".'
        cameras = self._board.cameras.values()
        for camera in cameras:
            self._board.set_status(camera.id, CameraStatus.lost(detail))
        self._board.machines = ()
        if cameras and not self.silence:
            subjects = tuple(
                Subject("lost", detail, each.id, each.title, each.location, each.test)
                for each in cameras
            )
            self.silence = SystemAlert(str(uuid.uuid4()), "lost", subjects, datetime.now(UTC))
