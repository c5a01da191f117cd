"""A command on its way. Times in seconds are monotonic, so setting the clock prolongs none."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from sentinel.store.lane import Letter
from sentinel.store.tables.commands import Hindrance
from sentinel.store.tables.outbox import MessageState


@dataclass(frozen=True, slots=True)
class Suspension:
    by: str
    at: datetime


class Errand:
    """One command for one subscriber."""

    def __init__(
        self, letter: Letter, camera_id: str, expires_s: float, on_change: Callable[[], None]
    ) -> None:
        self.letter = letter
        self.camera_id = camera_id
        self.ended = threading.Event()
        self._expires_s = expires_s
        self._on_change = on_change
        self._lock = threading.Lock()

    @property
    def left_s(self) -> float:
        """For how long it may still be sent."""
        return 0.0 if self.ended.is_set() else max(self._expires_s - time.monotonic(), 0.0)

    def note_attempt(self, failure: str | None) -> None:
        """An attempt that was under way when the errand ended may yet have delivered it."""
        with self._lock:
            self.letter = replace(
                self.letter,
                state=self.letter.state if failure else "delivered",
                attempts=self.letter.attempts + 1,
                last_attempt_at=datetime.now(UTC),
                last_failure=failure,
            )
            if not failure:
                self.ended.set()
        self._on_change()

    def end(self, state: MessageState, failure: str | None = None) -> None:
        """Does nothing if it has ended already."""
        with self._lock:
            if self.ended.is_set():
                return
            failure = failure or self.letter.last_failure
            self.letter = replace(self.letter, state=state, last_failure=failure)
            self.ended.set()
        self._on_change()


@dataclass(slots=True)
class Issued:
    id: str
    camera_id: str
    sequence: int
    issued_at: datetime
    body: str
    withheld: Hindrance | None
    is_hover: bool
    errands: list[Errand] = field(default_factory=list)
    is_released: bool = False

    @property
    def is_open(self) -> bool:
        return any(errand.left_s for errand in self.errands)

    def end(self, state: MessageState) -> None:
        for errand in self.errands:
            errand.end(state)
