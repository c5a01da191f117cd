"""A worker's end of its line to the server."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from sentinel.workers.messages import LogLine, Orders, Report


class Uplink(ABC):
    def __init__(self) -> None:
        self.orders = Orders(())

    @property
    def previews_wanted(self) -> frozenset[str]:
        return self.orders.previews

    @abstractmethod
    def send(self, report: Report) -> None: ...

    def forward_logs(self) -> None:
        """The server writes them, so that there is one log in one format."""
        logging.getLogger().addHandler(_Forwarder(self.send))
        logging.getLogger("sentinel").setLevel(logging.INFO)


class PipeUplink(Uplink):
    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._sending = threading.Lock()

    def send(self, report: Report) -> None:
        # If the server is gone, `follow_orders` finds out and the worker ends.
        with self._sending, suppress(ConnectionError):
            self._connection.send(report)

    def follow_orders(self) -> None:
        """Keeps `orders` current. Returns when the server says to stop, or dies."""
        with suppress(EOFError, OSError):
            while isinstance(orders := self._connection.recv(), Orders):
                self.orders = orders


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[[Report], None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        # As text, since a record's arguments and traceback may not survive pickling.
        self._send(LogLine(record.name, record.levelno, self.format(record)))
