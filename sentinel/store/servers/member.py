"""A server's line to the others: it beats once a second, and listens to their news in between."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from sentinel.store.database import NEWS_CHANNEL, Database, cause_of
from sentinel.store.deadline import Deadline
from sentinel.store.servers.follower import Follower
from sentinel.store.servers.lease import Lease

log = logging.getLogger(__name__)

BEAT_S = 1.0
_LISTEN_S = 0.1
_FINISH_S = 2.0


class Member:
    """Its thread waits for nothing but its own connection, or a busy server would seem dead."""

    def __init__(self, database: Database, lease: Lease) -> None:
        self.lease = lease
        self.follower: Follower | None = None
        self.others: Sequence[list[str]] = ()
        """See `Lease.others`."""
        self._database = database
        self._failure: str | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lease", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_FINISH_S)
        try:
            Deadline(_FINISH_S).run(self.lease.leave)
        except SQLAlchemyError as error:
            log.warning("Cannot tell other servers of this stop: %s.", cause_of(error))

    def _run(self) -> None:
        engine = self._database.own_line()
        while not self._closed.is_set():
            try:
                with engine.connect() as connection:
                    try:
                        self._keep_in_touch(connection)
                    finally:
                        # A rollback would fail on a connection that died while it listened.
                        connection.invalidate()
            except Exception as error:
                self.lease.note_outage()
                if self._failure is None:
                    log.warning("Out of touch with the database: %s.", cause_of(error))
                self._failure = cause_of(error)
                self._closed.wait(BEAT_S)

    def _keep_in_touch(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"LISTEN {NEWS_CHANNEL}")
        if self.follower:
            self.follower.hear_everything()
        while not self._closed.is_set():
            previewed = self.follower.board.previews_wanted if self.follower else ()
            self.lease.report(connection, previewed)
            self.lease.beat(connection)
            self.others, self._failure = self.lease.others(connection), None
            self._listen(connection.connection.driver_connection)

    def _listen(self, driver: Any) -> None:
        """Until the next beat, which comes early if the charge is given up."""
        until_s = time.monotonic() + BEAT_S
        while time.monotonic() < until_s and not self._closed.is_set():
            for news in driver.notifies(timeout=_LISTEN_S):
                sender, _, rest = news.payload.partition(" ")
                topic, _, subject = rest.partition(" ")
                if topic == "lease":
                    until_s = 0
                elif self.follower and sender != self._database.client_id:
                    self.follower.hear(topic, subject)
