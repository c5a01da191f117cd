"""Empties one subscriber's outbox. Each has its own thread, so a slow one delays nobody else."""

import logging
import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Protocol

from sentinel.store.changes import Changes
from sentinel.store.database import cause_of
from sentinel.store.outbox import Outbox
from sentinel.store.tables.outbox import Message

log = logging.getLogger(__name__)

RETRY_DELAYS_S = (1, 2, 4, 8, 15, 30, 60, 120) + (300,) * 288
"""Dense while help can still arrive in time, then every five minutes for a day."""

_LONGEST_SLEEP_S = 60.0
_AFTER_TROUBLE_S = 5.0
_FINISH_S = 2.0


class DeliveryError(Exception):
    """Why a subscriber did not take a message. It is logged and stored, so it holds no secret."""


class Channel(Protocol):
    def send(self, message: Message) -> None:
        """Raises DeliveryError unless the subscriber has taken the message."""


class Courier:
    def __init__(
        self,
        subscriber: str,
        channel: Channel,
        outbox: Outbox,
        commits: Changes,
        retry_delays_s: Sequence[float] = RETRY_DELAYS_S,
    ) -> None:
        self._subscriber = subscriber
        self._channel = channel
        self._outbox = outbox
        self._commits = commits
        self._retry_delays_s = retry_delays_s
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"to {subscriber}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """A message still on its way stays in the outbox, and goes again at the next start."""
        self._closed.set()
        self._commits.announce()
        self._thread.join(_FINISH_S)

    def _run(self) -> None:
        while True:
            # Read first, so that a commit or a close during the round cuts the wait short.
            revision = self._commits.revision
            if self._closed.is_set():
                return
            try:
                self._commits.wait(revision, self._deliver_next())
            except Exception as error:
                log.error('Delivery to "%s" is held up: %s.', self._subscriber, cause_of(error))
                self._closed.wait(_AFTER_TROUBLE_S)

    def _deliver_next(self) -> float:
        """Returns the seconds until there is more to do."""
        now = datetime.now(UTC)
        if message := self._outbox.next_due(self._subscriber, now):
            self._attempt(message)
            return 0.0
        due_at = self._outbox.next_due_at(self._subscriber)
        return min((due_at - now).total_seconds(), _LONGEST_SLEEP_S) if due_at else _LONGEST_SLEEP_S

    def _attempt(self, message: Message) -> None:
        try:
            self._channel.send(message)
        except DeliveryError as error:
            delay_s = next(iter(self._retry_delays_s[message.attempts :]), None)
            self._outbox.note_attempt(message.id, str(error), delay_s)
            plan = "Giving up" if delay_s is None else f"Retrying in {delay_s:g} s"
            log.warning(
                '"%s" did not take %s: %s. %s.', self._subscriber, message.type, error, plan
            )
        else:
            self._outbox.note_attempt(message.id, None, None)
            log.info('Delivered %s to "%s".', message.type, self._subscriber)
