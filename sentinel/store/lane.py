"""One subscriber's messages in memory, so that sending needs neither database nor wall clock."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from sentinel.config.delivery import Subscriber
from sentinel.store.changes import Changes
from sentinel.store.tables.outbox import MessageState

NOT_SENT = "the subscriber is disabled"

_MOST_REMEMBERED = 1000


@dataclass(frozen=True, slots=True)
class Letter:
    """A row of the outbox, as it stands or as it should be."""

    id: str
    subscriber: str
    type: str
    body: str
    created_at: datetime
    due_at: datetime
    state: MessageState = "pending"
    attempts: int = 0
    last_attempt_at: datetime | None = None
    last_failure: str | None = None
    command_id: str | None = None
    """A command's letter never joins a lane, where it could wait or outlive its expiry."""


@dataclass(slots=True)
class Slot:
    letter: Letter
    saved: Letter | None
    """What the database holds."""
    due_s: float = 0.0
    since_s: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class Standing:
    id: str
    kind: str
    disabled: bool
    failure: str | None
    waiting: int


class Lane:
    def __init__(self, subscriber: Subscriber, unsaved: Changes) -> None:
        """`unsaved` is told whenever the database falls behind."""
        self.subscriber = subscriber
        self.changes = Changes()
        """Announces whatever may bring the next attempt forward."""
        self.disabled = False
        self._unsaved = unsaved
        self._lock = threading.Lock()
        self._slots: dict[str, Slot] = {}
        self._finished: deque[str] = deque(maxlen=_MOST_REMEMBERED)
        self._failure: str | None = None

    def holds(self, message_id: str) -> bool:
        return message_id in self._slots

    def as_it_stands(self, letter: Letter) -> Letter:
        """It may have been sent before it could be stored."""
        slot = self._slots.get(letter.id)
        return slot.letter if slot else letter

    def offer(self, letter: Letter, *, saved: bool) -> None:
        """Does nothing if the message is here already, or has lately been dealt with."""
        slot = Slot(letter, letter if saved else None, time.monotonic() + _wait_left_s(letter))
        with self._lock:
            if saved or letter.id not in self._finished:
                self._slots.setdefault(letter.id, slot)
        self._changed()

    def restart(self, letter: Letter) -> None:
        fresh = replace(letter, state="pending", attempts=0, due_at=datetime.now(UTC))
        with self._lock:
            self._slots[letter.id] = Slot(replace(fresh, last_failure=None), None)
        self._changed()

    def pending(self) -> list[Slot]:
        """In the order in which they came."""
        with self._lock:
            return [slot for slot in self._slots.values() if slot.letter.state == "pending"]

    def note_attempt(self, slot: Slot, failure: str | None, retry_in_s: float | None) -> None:
        """A failure without a time to retry abandons the message."""
        now, letter = datetime.now(UTC), slot.letter
        state: MessageState = "abandoned" if retry_in_s is None else "pending"
        slot.due_s = time.monotonic() + (retry_in_s or 0)
        self._failure = failure
        slot.letter = replace(
            letter,
            state=state if failure else "delivered",
            attempts=letter.attempts + 1,
            last_attempt_at=now,
            last_failure=failure,
            due_at=now + timedelta(seconds=retry_in_s or 0),
        )
        self._unsaved.announce()

    def note_contact(self, failure: str | None) -> None:
        """How a heartbeat or a connection fared."""
        self._failure = failure

    def abandon(self, slot: Slot, reason: str) -> None:
        slot.letter = replace(slot.letter, state="abandoned", last_failure=reason)
        self._unsaved.announce()

    def set_disabled(self, disabled: bool) -> None:
        self.disabled, self._failure = disabled, None
        self._changed()

    def standing(self) -> Standing:
        letters = [slot.letter for slot in self.pending()]
        retried = next((each.last_failure for each in letters if each.attempts), None)
        who = self.subscriber
        return Standing(who.id, who.kind, self.disabled, self._failure or retried, len(letters))

    def unsaved(self) -> list[Letter]:
        with self._lock:
            return [slot.letter for slot in self._slots.values() if slot.letter is not slot.saved]

    def note_saved(self, letter: Letter) -> None:
        """A finished message is forgotten only now, or it would be read back and sent again."""
        with self._lock:
            slot = self._slots[letter.id]
            slot.saved = letter
            if slot.letter is letter and letter.state != "pending":
                del self._slots[letter.id]
                self._finished.append(letter.id)

    def _changed(self) -> None:
        self.changes.announce()
        self._unsaved.announce()


def _wait_left_s(letter: Letter) -> float:
    """Never more than the wait that was planned, whatever the clock has done since."""
    if not letter.attempts or letter.last_attempt_at is None:
        return 0.0
    return (letter.due_at - max(letter.last_attempt_at, datetime.now(UTC))).total_seconds()
