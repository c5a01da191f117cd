"""Messages waiting for subscribers. Each is written in the transaction that it reports."""

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import Session

from sentinel.store.database import Database
from sentinel.store.tables.outbox import Message


class Outbox:
    def __init__(self, database: Database, subscribers: Iterable[str]) -> None:
        self._database = database
        self._subscribers = tuple(subscribers)

    def add(self, session: Session, event_type: str, body: str) -> None:
        now = datetime.now(UTC)
        session.add_all(
            Message(
                id=f"msg_{uuid.uuid4().hex}",
                subscriber=subscriber,
                type=event_type,
                body=body,
                state="pending",
                attempts=0,
                created_at=now,
                due_at=now,
            )
            for subscriber in self._subscribers
        )

    def next_due(self, subscriber: str, now: datetime) -> Message | None:
        """News goes ahead of retries, so that a backlog never holds up a fresh alert."""
        clock_went_back = func.coalesce(Message.last_attempt_at, Message.created_at) > now
        query = (
            select(Message)
            .where(_waiting_for(subscriber), or_(Message.due_at <= now, clock_went_back))
            .order_by(Message.attempts > 0, Message.due_at)
            .limit(1)
        )
        with self._database.reading() as session:
            return session.scalar(query)

    def next_due_at(self, subscriber: str) -> datetime | None:
        with self._database.reading() as session:
            return session.scalar(select(func.min(Message.due_at)).where(_waiting_for(subscriber)))

    def note_attempt(self, message_id: str, failure: str | None, retry_in_s: float | None) -> None:
        """A failure without a time to retry abandons the message."""
        now = datetime.now(UTC)
        with self._database.writing() as session:
            message = session.get_one(Message, message_id)
            message.attempts += 1
            message.last_attempt_at = now
            message.last_failure = failure
            if failure is None:
                message.state = "delivered"
            elif retry_in_s is None:
                message.state = "abandoned"
            else:
                message.due_at = now + timedelta(seconds=retry_in_s)

    def failing_subscribers(self) -> list[str]:
        """Those with a message that has failed and is still to be delivered."""
        query = select(Message.subscriber).where(
            Message.subscriber.in_(self._subscribers),
            Message.state == "pending",
            Message.attempts > 0,
        )
        with self._database.reading() as session:
            return sorted(session.scalars(query.distinct()))


def _waiting_for(subscriber: str) -> ColumnElement[bool]:
    return and_(Message.subscriber == subscriber, Message.state == "pending")
