"""Logs a failure that is being retried once, and again only when its cause changes."""

import logging


class Complaint:
    def __init__(self, log: logging.Logger, message: str, level: int = logging.ERROR) -> None:
        """`message` has a `%s` for the cause."""
        self.cause: str | None = None
        self._log = log
        self._message = message
        self._level = level

    def make(self, cause: str) -> None:
        if cause != self.cause:
            self._log.log(self._level, self._message, cause)
        self.cause = cause

    def withdraw(self) -> None:
        self.cause = None
