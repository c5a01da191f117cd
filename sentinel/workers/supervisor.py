"""Shares the board's cameras among worker processes, as they come, change and go."""

import logging
import math
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.records import Finding
from sentinel.workers.keeper import TICK_S, Keeper
from sentinel.workers.pressure import Pressure

log = logging.getLogger(__name__)

_RETRY_S = 5.0


class Supervisor:
    """A camera stays in its worker while it is paused, so that it resumes at once."""

    def __init__(self, config: Config, board: Board, on_finding: Callable[[Finding], None]) -> None:
        self._config = config
        self._board = board
        self._on_finding = on_finding
        self._pressure = Pressure()
        self._held: frozenset[str] = frozenset()
        self._keepers: list[Keeper] = []
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._follow_board, name="supervisor")

    def start(self, held: Iterable[Camera] = ()) -> None:
        """Returns once every worker has its models, and raises if one cannot start.

        The `held` cameras wait for `open`.
        """
        self._held = frozenset(camera.id for camera in held)
        ids = list(self._board.cameras)
        count = math.ceil(len(ids) / self._config.workers.cameras_per_process)
        # One at a time, so that the first fetches the models and the rest find them.
        for index in range(count):
            self._add_keeper(ids[index::count], is_awaited=True).wait_until_started()
        self._thread.start()

    def open(self, camera: Camera) -> None:
        self._held -= {camera.id}

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        for keeper in self._keepers:
            keeper.stop()
        for keeper in self._keepers:
            keeper.join()

    def _follow_board(self) -> None:
        while not self._closing.wait(TICK_S):
            self._board.keep_time(datetime.now(UTC))
            try:
                self._place_cameras()
            # Pauses must still expire on a machine too full to start a thread.
            except RuntimeError as error:
                log.error("Cannot start a camera worker: %s. Free some memory.", error)
                self._closing.wait(_RETRY_S)

    def _place_cameras(self) -> None:
        ids = list(self._board.cameras)
        self._keepers = [keeper for keeper in self._keepers if keeper.alive]
        for keeper in list(self._keepers):
            keeper.camera_ids &= frozenset(ids)
            self._move_suspects(keeper)
            if not keeper.camera_ids:
                keeper.stop()
        for camera_id in ids:
            if not any(camera_id in keeper.camera_ids for keeper in self._keepers):
                self._place(camera_id)

    def _place(self, camera_id: str) -> None:
        with_room = [keeper for keeper in self._keepers if keeper.has_room]
        if with_room:
            min(with_room, key=lambda keeper: len(keeper.camera_ids)).camera_ids |= {camera_id}
        else:
            self._add_keeper([camera_id])

    def _move_suspects(self, keeper: Keeper) -> None:
        if suspects := keeper.take_suspects():
            log.warning("Moving to a separate worker: %s.", ", ".join(sorted(suspects)))
            keeper.camera_ids -= suspects
            self._add_keeper(suspects).takes_more = False

    def _add_keeper(self, camera_ids: Iterable[str], *, is_awaited: bool = False) -> Keeper:
        keeper = Keeper(self._config, self._board, self._on_finding, self._to_watch, self._pressure)
        keeper.start(camera_ids, is_awaited=is_awaited)
        self._keepers.append(keeper)
        return keeper

    def _to_watch(self, camera_ids: frozenset[str]) -> tuple[Camera, ...]:
        wanted = camera_ids - self._held
        return tuple(
            camera
            for camera, status in self._board.standing()
            if camera.id in wanted and status.state != "paused"
        )
