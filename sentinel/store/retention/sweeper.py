"""Applies the retention settings every hour, in transactions too short to hold up an alert."""

import itertools
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import Timeout
from sqlalchemy import Select, delete, select

from sentinel.store.audit import AuditLog
from sentinel.store.database import Database, cause_of
from sentinel.store.folder import deletion_lock
from sentinel.store.retention.clock import WaryClock
from sentinel.store.retention.kinds import Budget, Kind

log = logging.getLogger(__name__)

GRACE = timedelta(days=1)
"""No size limit takes anything younger, which leaves time to pin or export it."""
_FIRST_AFTER_S = 60.0
_EVERY_S = 3600.0
# A writer that finds SQLite locked looks again at least every 0.1 s, so it always gets a turn.
_REST_S = 0.15
_MOST_PER_SWEEP = 50_000
_ACTOR = "Retention"


class Sweeper:
    def __init__(self, database: Database, folder: Path, kinds: Sequence[Kind]) -> None:
        self._database = database
        self._folder = folder
        self._kinds = kinds
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="retention", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def sweep(self, now: datetime) -> None:
        for kind in self._kinds:
            try:
                # A backup is under way. The next sweep makes up for this one.
                with suppress(Timeout):
                    self._sweep(kind, now)
            except Exception as error:
                log.error("Cannot delete old %s: %s. Retrying later.", kind.name, cause_of(error))

    def _run(self) -> None:
        clock, wait_s = WaryClock(self._folder), _FIRST_AFTER_S
        while not self._closed.wait(wait_s):
            self.sweep(clock.read(datetime.now(UTC), time.monotonic()))
            wait_s = _EVERY_S

    def _sweep(self, kind: Kind, now: datetime) -> None:
        if kind.days:
            before = now - timedelta(days=kind.days)
            count = sum(self._delete(kind, self._oldest_first(kind, before), before))
            self._report(kind, count, f"older than {kind.days} days")
        if kind.budget and kind.budget.limit_gb:
            count = sum(self._delete(kind, self._surplus(kind, kind.budget, now), now - GRACE))
            self._report(kind, count, f"over {kind.budget.limit_gb:g} GB")

    def _oldest_first(self, kind: Kind, before: datetime) -> Sequence[Any]:
        query = _expendable(kind, before).order_by(kind.dated).limit(_MOST_PER_SWEEP)
        if kind.awaited is not None:
            query = query.where(~kind.awaited)
        with self._database.reading() as session:
            return session.scalars(query).all()

    def _surplus(self, kind: Kind, budget: Budget, now: datetime) -> list[str]:
        with self._database.reading() as session:
            sizes = budget.weigh(session)
        if (excess_bytes := sum(sizes.values()) - budget.limit_bytes) <= 0:
            return []
        surplus = []
        for key in filter(sizes.get, self._oldest_first(kind, now - GRACE)):
            surplus.append(key)
            if (excess_bytes := excess_bytes - sizes[key]) <= 0:
                return surplus
        message = "The %s that must be kept take more than retention.%s. Raise it, or unpin some."
        log.warning(message, kind.name, budget.setting)
        return surplus

    def _delete(self, kind: Kind, keys: Sequence[Any], before: datetime) -> Iterator[int]:
        """Yields how many went in each transaction."""
        for batch in itertools.batched(keys, kind.at_once, strict=False):
            if self._closed.wait(_REST_S):
                return
            chosen = kind.key.in_(batch)
            with deletion_lock(self._folder, wait_s=0), self._database.writing() as session:
                # Someone may have pinned or requeued one since it was chosen.
                still = session.scalars(_expendable(kind, before).where(chosen)).all()
                if kind.remove:
                    kind.remove(session, still)
                else:
                    session.execute(delete(kind.key.class_).where(kind.key.in_(still)))
            if kind.tidy:
                kind.tidy(still)
            yield len(still)

    def _report(self, kind: Kind, count: int, reason: str) -> None:
        if not count:
            return
        log.info("Retention deleted %s: %d, %s.", kind.name, count, reason)
        # Routine messages would bury the audit log. What can fill a disk is also evidence.
        if kind.budget:
            detail = f"{count}, {reason}"
            AuditLog(self._database).record(_ACTOR, "retention.deleted", kind.name, detail)


def _expendable(kind: Kind, before: datetime) -> Select[Any]:
    return select(kind.key).where(kind.dated < before, kind.expendable)
