"""Lets threads sleep until something that they show or send has changed."""

import secrets
import threading


class Changes:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self.revision = ""
        """Never repeats, even across restarts, so a page can hold on to one."""
        self.announce()

    def announce(self) -> None:
        with self._condition:
            self.revision = secrets.token_hex(8)
            self._condition.notify_all()

    def wait(self, seen: str, timeout_s: float | None) -> str:
        """Returns the revision once it differs from `seen`, or when the time is up."""
        with self._condition:
            self._condition.wait_for(lambda: self.revision != seen, timeout_s)
            return self.revision
