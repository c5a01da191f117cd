"""The server's handle on one camera actor, which it follows from machine to machine."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import ActorDiedError, GetTimeoutError, RayError, RayTaskError

from sentinel.store.board import Board
from sentinel.store.records import Finding
from sentinel.workers.cluster.clocks import clock_ahead_s, reports_in_own_time
from sentinel.workers.cluster.mailbox import Bundle, Receipt
from sentinel.workers.cluster.roll import Roll
from sentinel.workers.entry import EXIT_GRACE_S
from sentinel.workers.messages import Orders, Stop
from sentinel.workers.worker import Worker

log = logging.getLogger(__name__)

UNPLACED_AFTER_S = 15.0
_UNHEARD_AFTER_S = 4.0
_POLL_S = 0.5
_WAIT_PER_CAMERA_S, _LONGEST_WAIT_S = 0.001, 1.5
"""A call costs the server over a millisecond, so on a large site routine reports gather longer."""


class ActorWorker(Worker):
    """Only one life of its actor is heard at a time, and none after `end`.

    So an old worker that comes back from a partition cannot repeat what a new one has reported.
    """

    def __init__(
        self,
        board: Board,
        on_finding: Callable[[Finding], None],
        roll: Roll,
        create: Callable[[], Any],
        wants: str,
    ) -> None:
        """`create` gives a new actor's handle. `wants` is what it needs of a machine, in words."""
        super().__init__(board, on_finding)
        self.machine_id = None
        self._roll = roll
        self._wants = wants
        self._news: Orders | Stop = Orders(())
        self._receipt = Receipt()
        self._answered_at_s = time.monotonic()
        self._give_up_at_s = math.inf
        self._lost_machine = ""
        self._was_absent = False
        self._thread = threading.Thread(target=self._run, args=(create,), name="actor", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def order(self, orders: Orders) -> None:
        if orders != self._news:
            self._news = orders

    def end(self) -> str:
        # Even a silent one may hold alerts: it may be the server that was frozen.
        grace_s = EXIT_GRACE_S + 1 if self.ready else 0
        self._news, self._give_up_at_s = Stop(), time.monotonic() + grace_s
        self._thread.join(grace_s + 2 * _POLL_S)
        return self.failure or "A camera worker ended unexpectedly."

    def absence(self) -> str | None:
        cause = self._cause_of_absence()
        self._was_absent |= bool(cause)
        return cause or ("Its worker is starting." if self._was_absent and not self.ready else None)

    def _cause_of_absence(self) -> str | None:
        silent_s = time.monotonic() - self._answered_at_s
        if machine_id := self.machine_id:
            unheard = f'Its worker on "{self._roll.name_of(machine_id)}" is not answering.'
            return unheard if self.ready and silent_s > _UNHEARD_AFTER_S else None
        if problem := self._roll.problem:
            return problem
        if silent_s > UNPLACED_AFTER_S:
            return (
                f"Waiting for a machine with {self._wants} free. If that lasts, the cluster "
                "is full: add a machine, or lower workers.cameras_per_process."
            )
        lost = self._lost_machine
        return f'The machine "{lost}" is lost. It is moving to another.' if lost else None

    def _run(self, create: Callable[[], Any]) -> None:
        while not self._roll.connected.wait(_POLL_S):
            self._answered_at_s = self.heard_at_s = time.monotonic()
            if self._is_given_up():
                return
        actor = create()
        try:
            self._follow(actor)
        finally:
            with suppress(RayError):
                ray.kill(actor)

    def _follow(self, actor: Any) -> None:
        delivered: Orders | Stop | None = None
        while not self._is_given_up() and not self.failure:
            news, called_at_s = self._news, time.monotonic()
            wait_s = min(_WAIT_PER_CAMERA_S * len(self._board.cameras), _LONGEST_WAIT_S)
            call = actor.exchange.remote(None if news is delivered else news, self._receipt, wait_s)
            if not (answer := self._await(call, wait_s)):
                continue
            machine_id, bundle = answer
            is_new_life = bundle.receipt.life != self._receipt.life
            if is_new_life:
                self._begin_life(machine_id)
            delivered = None if is_new_life else news
            self._take(bundle, called_at_s)
            if bundle.is_last:
                return

    def _await(self, call: Any, wait_s: float) -> tuple[str, Bundle] | None:
        while not self._is_given_up():
            try:
                answer: tuple[str, Bundle] = ray.get(call, timeout=wait_s + _POLL_S)
            except GetTimeoutError:
                self._check_machine()
            # Ray restarts the actor for ever, unless it cannot be made or a later server ends it.
            except (ActorDiedError, RayTaskError) as error:
                log.error("Ray gave up a camera worker: %s", error)
                self.failure = "Ray could not keep a camera worker running. See the log."
                break
            except RayError:
                self._check_machine()
                time.sleep(_POLL_S)
                break
            else:
                return None if self._is_given_up() else answer
        return None

    def _check_machine(self) -> None:
        if self.machine_id and self._roll.has_lost(self.machine_id):
            self._lost_machine = self._roll.name_of(self.machine_id)
            self._answered_at_s = time.monotonic()
            self.machine_id, self.ready, self.hung = None, False, frozenset()
        # Waiting for room is not hanging.
        if not self.machine_id:
            self.heard_at_s = time.monotonic()

    def _begin_life(self, machine_id: str) -> None:
        if self.machine_id:
            self._roll.refresh()
            self._check_machine()
        if self.machine_id and self.ready:
            log.error('A camera worker on "%s" ended.', self._roll.name_of(self.machine_id))
            self.crashed = self._was_absent = True
        elif self.machine_id:
            self.failure = "A camera worker ended while it loaded its models."
        self._answered_at_s = self.heard_at_s = time.monotonic()
        self.machine_id, self.ready, self.hung = machine_id, False, frozenset()

    def _take(self, bundle: Bundle, called_at_s: float) -> None:
        self._answered_at_s, self._receipt = time.monotonic(), bundle.receipt
        ahead_s = clock_ahead_s(bundle, self._answered_at_s - called_at_s, time.time())
        self.clock_ahead_s = self.clock_ahead_s if ahead_s is None else ahead_s
        for report in reports_in_own_time(bundle, called_at_s):
            self.hear(report)

    def _is_given_up(self) -> bool:
        return time.monotonic() >= self._give_up_at_s
