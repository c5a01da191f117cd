"""The part of the server in charge: it posts what it knows, and does what the others ask."""

import math
import time
from collections.abc import Callable
from dataclasses import fields

from sqlalchemy import Connection

from sentinel.store.board import Board
from sentinel.store.commands.desk import Desk
from sentinel.store.database import Database
from sentinel.store.outbox import Outbox
from sentinel.store.servers.bulletins import Bulletin, Controls, Pictures, PostState, State
from sentinel.store.servers.member import Member
from sentinel.store.servers.requests import Action, answer_all
from sentinel.store.system.watchdog import Watchdog

_STATE_EVERY_S = 1.0
_ADOPT_EVERY_S = 2.0


class Herald:
    def __init__(
        self,
        database: Database,
        member: Member,
        settings: str,
        board: Board,
        desk: Desk,
        watchdog: Watchdog,
        outbox: Outbox,
    ) -> None:
        self._database = database
        self._member = member
        self._settings = settings
        self._board = board
        self._desk = desk
        self._watchdog = watchdog
        self._outbox = outbox
        self._actions: dict[Action, Callable[..., object]] = {
            "suspend": desk.suspend,
            "resume": desk.resume,
            "acknowledge": watchdog.acknowledge,
            "test": outbox.send_test,
            "replay": outbox.replay,
            "enable": outbox.enable,
        }
        self._state, self._pictures = Bulletin(State), Bulletin(Pictures)
        self._posted: Controls | None = None
        self._posted_at_s = self._adopted_at_s = -math.inf
        self._cursor = 0.0
        # The server that it replaces may have.
        self._has_posted_pictures = True

    def take_turn(self) -> None:
        """A server that is alone posts nothing, and one that was replaced does nothing."""
        has_audience = self._member.others or self._has_posted_pictures
        is_time_to_adopt = time.monotonic() - self._adopted_at_s >= _ADOPT_EVERY_S
        if not (has_audience or is_time_to_adopt):
            return
        with self._database.out_of_turn() as connection:
            if not self._member.lease.holds(connection):
                return
            if has_audience:
                answer_all(connection, self._actions, lambda: self._post_state(connection))
                self._post_state(connection)
                self._post_pictures(connection)
        if is_time_to_adopt:
            # What a server did while it was cut off reaches the database once it is back.
            self._adopted_at_s = time.monotonic()
            self._watchdog.adopt_stored()
            self._desk.adopt_stored()

    def _post_state(self, connection: Connection) -> None:
        controls, board, now_s = self._controls(), self._board, time.monotonic()
        if controls != self._posted or now_s - self._posted_at_s >= _STATE_EVERY_S:
            cameras = board.reported(), board.loads.copy(), board.detector, board.machines
            self._state.post(connection, State(controls, *cameras, self._settings))
            self._posted, self._posted_at_s = controls, now_s

    def _post_pictures(self, connection: Connection) -> None:
        """The last that it posts is empty, so that no picture stays in the database."""
        wanted = {camera_id for each in self._member.others for camera_id in each}
        if wanted or self._has_posted_pictures:
            cursor, previews = self._board.previews_after(self._cursor, wanted)
            reaches = {key: reach for key in wanted if (reach := self._board.reaches.get(key))}
            if previews or not wanted:
                self._pictures.post(connection, Pictures(previews, reaches))
            self._cursor, self._has_posted_pictures = cursor, bool(wanted)

    def _controls(self) -> Controls:
        posts = {
            key: PostState(*(getattr(post, each.name) for each in fields(PostState)))
            for key, post in self._desk.posts().items()
        }
        watchdog = self._watchdog
        return Controls(
            posts, watchdog.open_alerts(), self._outbox.standing(), watchdog.storage_problem
        )
