"""Reads what the ledger has stored."""

from dataclasses import dataclass

from sqlalchemy import func, select, update

from sentinel.store.commands.records import Suspension
from sentinel.store.database import Database
from sentinel.store.tables.commands import StoredCommand, StoredSuspension
from sentinel.store.tables.outbox import Message


@dataclass(frozen=True, slots=True)
class Entry:
    command: StoredCommand
    messages: list[Message]


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self, camera_id: str, count: int, before: int | None = None) -> list[Entry]:
        """Newest first, starting below the sequence number `before`."""
        query = select(StoredCommand).filter_by(camera_id=camera_id)
        if before is not None:
            query = query.where(StoredCommand.sequence < before)
        query = query.order_by(StoredCommand.sequence.desc()).limit(count)
        with self._database.reading() as session:
            entries = {each.id: Entry(each, []) for each in session.scalars(query)}
            theirs = select(Message).where(Message.command_id.in_(entries))
            for message in session.scalars(theirs.order_by(Message.subscriber)):
                entries[str(message.command_id)].messages.append(message)
        return list(entries.values())

    def last_sequence(self, camera_id: str) -> int:
        query = select(func.max(StoredCommand.sequence)).filter_by(camera_id=camera_id)
        with self._database.reading() as session:
            return session.scalar(query) or 0

    def suspension(self, camera_id: str) -> Suspension | None:
        with self._database.reading() as session:
            row = session.get(StoredSuspension, camera_id)
            return Suspension(row.suspended_by, row.suspended_at) if row else None

    def withdraw_leftovers(self) -> None:
        """What a crash left is never sent: a hover may have followed it without being stored."""
        left = Message.command_id.is_not(None), Message.state == "pending"
        with self._database.writing() as session:
            session.execute(update(Message).where(*left).values(state="withdrawn"))
