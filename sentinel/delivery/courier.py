"""Sends one subscriber's messages. Each has its own thread, so a slow one delays nobody else."""

import logging
import math
import random
import threading
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from sentinel.delivery.channel import Channel, DeliveryError, GoneError, try_sending
from sentinel.store.bodies import HEARTBEAT, TEST, event_body
from sentinel.store.lane import NOT_SENT, Lane, Letter, Slot
from sentinel.store.outbox import new_letter

log = logging.getLogger(__name__)

RETRY_DELAYS_S = (1, 2, 4, 8, 15, 25, 60, 120) + (300,) * 288
"""Dense while help can still arrive in time, then every five minutes for a day."""
LONGEST_TRYING_S = 25 * 3600.0
"""Ends the retries that a backlog or Retry-After has drawn out."""
LONGEST_HOLD_S = 3600.0

_JITTER = 0.05
_FINISH_S = 2.0


class Courier:
    """Its times are all monotonic, so setting the clock neither stalls nor abandons a message."""

    def __init__(
        self, lane: Lane, channel: Channel, retry_delays_s: Sequence[float] = RETRY_DELAYS_S
    ) -> None:
        self._lane = lane
        self._name = lane.subscriber.id
        self._channel = channel
        self._retry_delays_s = retry_delays_s
        self._held_until_s = -math.inf
        self._heartbeat_due_s = time.monotonic() if lane.subscriber.heartbeat else math.inf
        self._finish_by_s = math.inf
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"to {self._name}", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """A message still on its way stays in the outbox, and goes again at the next start."""
        self._finish_by_s = min(self._finish_by_s, time.monotonic() + _FINISH_S)
        self._closed.set()
        self._lane.changes.announce()

    def close(self) -> None:
        self.stop()
        self._thread.join(self._finish_by_s - time.monotonic())

    def _run(self) -> None:
        changes = self._lane.changes
        while True:
            # Read first, so that a message or a close during the round cuts the wait short.
            revision = changes.revision
            if self._closed.is_set():
                return
            changes.wait(revision, min(self._send_next(), LONGEST_HOLD_S))

    def _send_next(self) -> float:
        """Returns the seconds until there is more to do."""
        waiting = self._lane.pending()
        if self._lane.disabled:
            for slot in waiting:
                self._lane.abandon(slot, NOT_SENT)
            return math.inf
        # Neither a backlog nor Retry-After may hold up the first try of a fresh alert.
        if news := [slot for slot in waiting if not slot.letter.attempts]:
            self._attempt(min(news, key=_place_in_line))
            return 0.0
        retry = min(waiting, key=lambda slot: slot.due_s, default=None)
        due_s = min(retry.due_s if retry else math.inf, self._heartbeat_due_s)
        now_s = time.monotonic()
        if (wait_s := max(due_s, self._held_until_s) - now_s) > 0:
            return wait_s
        if self._heartbeat_due_s <= now_s:
            self._beat()
        elif retry:
            self._attempt(retry)
        return 0.0

    def _attempt(self, slot: Slot) -> None:
        event_type = slot.letter.type
        if (error := self._send(slot.letter)) is None:
            self._lane.note_attempt(slot, None, None)
            log.info('Delivered %s to "%s".', event_type, self._name)
            return
        delay_s = self._retry_in_s(slot, error)
        self._lane.note_attempt(slot, str(error), delay_s)
        plan = "Giving up" if delay_s is None else f"Retrying in {delay_s:.0f} s"
        log.warning('"%s" did not take %s: %s. %s.', self._name, event_type, error, plan)

    def _retry_in_s(self, slot: Slot, error: DeliveryError) -> float | None:
        now_s, delays_s = time.monotonic(), self._retry_delays_s[slot.letter.attempts :]
        is_final = isinstance(error, GoneError) or slot.letter.type == TEST
        if is_final or not delays_s or now_s - slot.since_s > LONGEST_TRYING_S:
            return None
        return max(delays_s[0] * random.uniform(1, 1 + _JITTER), self._held_until_s - now_s)

    def _beat(self) -> None:
        """Never stored and never retried: a late heartbeat would tell of a life that is past."""
        period_s = self._lane.subscriber.heartbeat or math.inf
        body = event_body(HEARTBEAT, datetime.now(UTC), {"interval_s": period_s})
        error = self._send(new_letter(self._name, HEARTBEAT, body))
        if error and not self._lane.standing().failure:
            log.warning('"%s" did not take a heartbeat: %s.', self._name, error)
        self._lane.note_contact(str(error) if error else None)
        self._heartbeat_due_s = time.monotonic() + period_s

    def _send(self, letter: Letter) -> DeliveryError | None:
        if error := try_sending(self._lane, lambda: self._channel.send(letter)):
            held_until_s = time.monotonic() + min(error.retry_after_s, LONGEST_HOLD_S)
            self._held_until_s = max(self._held_until_s, held_until_s)
        else:
            self._held_until_s = -math.inf
        return error


def _place_in_line(slot: Slot) -> int:
    """A dead switch makes a message for each camera. The steps of one alert keep their order."""
    if slot.letter.type == "alert.raised":
        return 0
    return 2 if slot.letter.type.startswith(("camera.", "system.")) else 1
