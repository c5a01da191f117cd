"""Remembers who is at each open page, for when the database cannot say."""

import threading
import time

from sentinel.store.tables.users import User

_REMEMBERED_S = 60.0
"""An open page asks every second. A cookie that has lain unused is not taken on trust."""


class Presence:
    def __init__(self) -> None:
        self._seen: dict[str, tuple[User, float]] = {}
        self._lock = threading.Lock()

    def get(self, login: str) -> User | None:
        seen = self._seen.get(login)
        return seen[0] if seen and _is_recent(seen[1]) else None

    def note(self, login: str, user: User | None) -> None:
        with self._lock:
            others = {
                k: seen for k, seen in self._seen.items() if k != login and _is_recent(seen[1])
            }
            self._seen = others | ({login: (user, time.monotonic())} if user else {})

    def forget(self, user_id: int) -> None:
        with self._lock:
            self._seen = {k: seen for k, seen in self._seen.items() if seen[0].id != user_id}


def _is_recent(at_s: float) -> bool:
    return time.monotonic() - at_s < _REMEMBERED_S
