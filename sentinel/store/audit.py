"""The audit log: who did what, when and from where. Entries are never changed."""

import logging
from datetime import UTC, datetime

from sqlalchemy import or_, select
from sqlalchemy.exc import SQLAlchemyError

from sentinel.store.database import Database, cause_of
from sentinel.store.tables.users import AuditEntry

log = logging.getLogger(__name__)

_LONGEST_TEXT = 500


class AuditLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self, actor: str, action: str, subject: str = "", detail: str = "", address: str = ""
    ) -> None:
        entry = AuditEntry(
            at=datetime.now(UTC),
            actor=actor,
            address=address,
            action=action,
            subject=_one_line(subject),
            detail=_one_line(detail),
        )
        try:
            with self._database.writing() as session:
                session.add(entry)
        # The deed is done by now, and must not be reported as having failed.
        except SQLAlchemyError as error:
            deed = f"{actor} {action} {_one_line(subject)}"
            log.error('Cannot add "%s" to the audit log: %s.', deed, cause_of(error))

    def latest(self, count: int, before: int | None = None, search: str = "") -> list[AuditEntry]:
        """Newest first, starting below the id `before`."""
        query = select(AuditEntry).order_by(AuditEntry.id.desc()).limit(count)
        if before is not None:
            query = query.where(AuditEntry.id < before)
        columns = AuditEntry.actor, AuditEntry.action, AuditEntry.subject, AuditEntry.address
        for word in search.split():
            query = query.where(or_(*(each.icontains(word, autoescape=True) for each in columns)))
        with self._database.reading() as session:
            return list(session.scalars(query))


def _one_line(text: str) -> str:
    # File names can hold what no database takes.
    return "".join(each if each.isprintable() else " " for each in text[:_LONGEST_TEXT])
