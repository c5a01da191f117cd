"""Shares the board's cameras among workers, as they come, change and go."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board
from sentinel.store.records import Finding, Machine
from sentinel.workers.cluster.connection import load_ray
from sentinel.workers.keeper import TICK_S, Keeper
from sentinel.workers.process import LocalHosts
from sentinel.workers.worker import Hosts

log = logging.getLogger(__name__)

_RETRY_S = 5.0
_SURVEY_EVERY_S = 2.0


class Supervisor:
    """A camera stays in its worker while it is paused, so that it resumes at once."""

    def __init__(
        self,
        config: Config,
        board: Board,
        on_finding: Callable[[Finding], None],
        site_key: str | None = None,
    ) -> None:
        """`site_key` is a secret shared with the servers that may take over, if there are any."""
        self.hosts: Hosts = LocalHosts(config, board, on_finding)
        self._config = config
        self._on_finding = on_finding
        self._site_key = site_key
        self._group_size = config.workers.cameras_per_process
        self._board = board
        self._held: frozenset[str] = frozenset()
        self._keepers: list[Keeper] = []
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._follow_board, name="supervisor")

    def start(self, held: Iterable[Camera] = ()) -> None:
        """On one machine, returns once every worker has its models, and raises if one cannot start.

        The `held` cameras wait for `open`.
        """
        if address := self._config.cluster.address:
            self.hosts = self._cluster_at(address)
        self._held = frozenset(camera.id for camera in held)
        ids = list(self._board.cameras)
        count = math.ceil(len(ids) / self._group_size)
        groups = [ids[index::count] for index in range(count)]
        # The first goes alone, so that it fetches the models and the rest find them.
        for batch in (groups[:1], groups[1:]):
            for keeper in [self._add_keeper(it, is_awaited=self.hosts.is_local) for it in batch]:
                keeper.wait_until_started()
        self._show_machines()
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
        self.hosts.close()

    def _cluster_at(self, address: str) -> Hosts:
        load_ray()
        from sentinel.workers.cluster.hosts import ClusterHosts

        return ClusterHosts(address, self._config, self._board, self._on_finding, self._site_key)

    def _follow_board(self) -> None:
        surveyed_s = time.monotonic()
        while not self._closing.wait(TICK_S):
            self._board.keep_time(datetime.now(UTC))
            try:
                self._place_cameras()
            # Pauses must still expire on a machine too full to start a thread.
            except RuntimeError as error:
                log.error("Cannot start a camera worker: %s. Free some memory.", error)
                self._closing.wait(_RETRY_S)
            if time.monotonic() - surveyed_s > _SURVEY_EVERY_S:
                surveyed_s = time.monotonic()
                self._show_machines()

    def _place_cameras(self) -> None:
        cameras = self._board.cameras
        self._keepers = [keeper for keeper in self._keepers if keeper.alive]
        for keeper in list(self._keepers):
            keeper.camera_ids = tuple(key for key in keeper.camera_ids if key in cameras)
            self._move_suspects(keeper)
            if not keeper.camera_ids:
                keeper.stop()
        placed = {key for keeper in self._keepers for key in keeper.camera_ids}
        for camera_id in cameras:
            if camera_id not in placed:
                self._place(camera_id)

    def _place(self, camera_id: str) -> None:
        with_room = [keeper for keeper in self._keepers if keeper.has_room]
        if with_room:
            min(with_room, key=lambda keeper: len(keeper.camera_ids)).camera_ids += (camera_id,)
        else:
            self._add_keeper([camera_id])

    def _move_suspects(self, keeper: Keeper) -> None:
        if suspects := keeper.take_suspects():
            log.warning("Moving to a separate worker: %s.", ", ".join(sorted(suspects)))
            keeper.camera_ids = tuple(key for key in keeper.camera_ids if key not in suspects)
            self._add_keeper(suspects, takes_more=False)

    def _add_keeper(
        self, camera_ids: Iterable[str], *, takes_more: bool = True, is_awaited: bool = False
    ) -> Keeper:
        keeper = Keeper(self.hosts, self._board, self._to_watch, self._group_size)
        keeper.takes_more = takes_more
        keeper.start(camera_ids, is_awaited=is_awaited)
        self._keepers.append(keeper)
        return keeper

    def _to_watch(self, camera_ids: Iterable[str]) -> tuple[Camera, ...]:
        cameras, pauses = self._board.cameras, self._board.pauses
        wanted = (key for key in camera_ids if key not in pauses and key not in self._held)
        return tuple(cameras[key] for key in wanted if key in cameras)

    def _show_machines(self) -> None:
        self._board.machines = tuple(self._with_work(each) for each in self.hosts.machines())

    def _with_work(self, machine: Machine) -> Machine:
        for keeper in self._keepers if machine.is_alive else ():
            if (worker := keeper.worker) and worker.machine_id == machine.id:
                machine = replace(
                    machine,
                    cameras=machine.cameras + keeper.camera_ids,
                    cores_used=round(machine.cores_used + worker.cores_used, 2),
                    cores_reserved=round(machine.cores_reserved + worker.cores_reserved, 2),
                    clock_ahead_s=round(worker.clock_ahead_s, 1),
                )
        return machine
