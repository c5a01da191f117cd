"""Messages for subscribers. Each is written in the transaction that it reports."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import asdict, fields
from datetime import UTC, datetime

from sqlalchemy import delete, event, select, tuple_
from sqlalchemy.orm import Session

from sentinel.config.delivery import Subscriber
from sentinel.errors import SentinelError
from sentinel.store.bodies import TEST, event_body
from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.lane import Lane, Letter, Standing
from sentinel.store.tables.outbox import DisabledSubscriber, Message, MessageState


class Outbox:
    """Couriers send from `lanes`, which `load` and `save` keep in step with the database.

    Events with the same `key` are one event: they have the same message id, and go out once.
    """

    def __init__(
        self,
        database: Database,
        subscribers: Iterable[Subscriber | str],
        is_in_charge: Callable[[Session], bool] | None = None,
    ) -> None:
        """A subscriber given by its id alone takes every event.

        A server that has been replaced, and does not know it yet, must not send its successor's
        messages or undo its records. So `is_in_charge` is asked within each transaction.
        """
        self._database = database
        self.is_in_charge = is_in_charge or (lambda _: True)
        self.changes = Changes()
        """Announces that there is something to load or save."""
        wanting = [Subscriber(id=each) if isinstance(each, str) else each for each in subscribers]
        self.lanes = {each.id: Lane(each, self.changes) for each in wanting}
        with database.reading() as session:
            disabled = set(session.scalars(select(DisabledSubscriber.subscriber)))
        self._saved_as_disabled = disabled & self.lanes.keys()
        for name in self._saved_as_disabled:
            self.lanes[name].set_disabled(True)

    def add(
        self,
        session: Session,
        event_type: str,
        body: str,
        camera_ids: Iterable[str] = (),
        key: str | None = None,
    ) -> None:
        for letter in self.letters(event_type, body, tuple(camera_ids), key):
            if session.get(Message, letter.id) is None:
                session.add(Message(**asdict(self.lanes[letter.subscriber].as_it_stands(letter))))
        self._database.tell(session, "outbox")
        event.listen(session, "after_commit", lambda _: self.changes.announce())

    def add_unstored(
        self, event_type: str, body: str, camera_ids: Iterable[str] = (), key: str | None = None
    ) -> None:
        """Sends without waiting for the database, which catches up when it can."""
        for letter in self.letters(event_type, body, tuple(camera_ids), key):
            self.lanes[letter.subscriber].offer(letter, saved=False)

    def send_test(self, subscriber: str) -> Letter:
        body = event_body(TEST, datetime.now(UTC), {"test": True})
        letter = new_letter(subscriber, TEST, body)
        self._open_lane(subscriber).offer(letter, saved=False)
        return letter

    def replay(self, message_id: str) -> Letter | None:
        """Sends it afresh, with the same id and body. None if there is no such message."""
        with self._database.reading() as session:
            if (message := session.get(Message, message_id)) is None:
                return None
            letter = _letter(message)
        if letter.command_id:
            raise SentinelError(
                "A command is never replayed: it holds only for the moment at which it was given. "
                "Have the operator give it again."
            )
        self._open_lane(letter.subscriber).restart(letter)
        return letter

    def enable(self, subscriber: str) -> bool:
        """False if it was not disabled."""
        if was_disabled := (lane := self.lanes[subscriber]).disabled:
            lane.set_disabled(False)
        return was_disabled

    def standing(self) -> list[Standing]:
        return [lane.standing() for lane in self.lanes.values()]

    def failing_subscribers(self) -> list[str]:
        """Those that are disabled, failed their last attempt, or have a retry waiting."""
        return sorted(each.id for each in self.standing() if each.disabled or each.failure)

    def disabled_subscribers(self) -> list[str]:
        return sorted(name for name, lane in self.lanes.items() if lane.disabled)

    def latest(
        self,
        count: int,
        before: str | None = None,
        subscriber: str | None = None,
        state: MessageState | None = None,
    ) -> list[Letter]:
        """Newest first, starting after the message `before`."""
        query = select(Message).order_by(Message.created_at.desc(), Message.id.desc()).limit(count)
        if subscriber:
            query = query.filter_by(subscriber=subscriber)
        if state:
            query = query.filter_by(state=state)
        with self._database.reading() as session:
            if before:
                if (last := session.get(Message, before)) is None:
                    return []
                place = tuple_(Message.created_at, Message.id)
                query = query.where(place < (last.created_at, last.id))
            return [_letter(message) for message in session.scalars(query)]

    def load(self) -> None:
        """For the one thread that also calls `save`."""
        query = (
            select(Message.id, Message.subscriber)
            .where(Message.subscriber.in_(self.lanes), Message.state == "pending")
            .filter_by(command_id=None)
            .order_by(Message.created_at)
        )
        with self._database.reading() as session:
            if not self.is_in_charge(session):
                return
            for message_id, subscriber in session.execute(query).all():
                if not (lane := self.lanes[subscriber]).holds(message_id):
                    lane.offer(_letter(session.get_one(Message, message_id)), saved=True)

    def save(self, most: int | None = None) -> None:
        """If more than `most` letters wait, `changes` announces the rest."""
        unsaved = [letter for lane in self.lanes.values() for letter in lane.unsaved()]
        letters = unsaved[:most]
        disabled = set(self.disabled_subscribers())
        if not letters and disabled == self._saved_as_disabled:
            return
        with self._database.writing() as session:
            is_in_charge = self.is_in_charge(session)
            for letter in letters:
                if (
                    is_in_charge
                    or letter.state == "delivered"
                    or not session.get(Message, letter.id)
                ):
                    session.merge(Message(**asdict(letter)))
            if not is_in_charge:
                self._database.tell(session, "outbox")
            for name in disabled - self._saved_as_disabled:
                session.merge(DisabledSubscriber(subscriber=name, disabled_at=datetime.now(UTC)))
            for name in self._saved_as_disabled - disabled:
                session.execute(delete(DisabledSubscriber).filter_by(subscriber=name))
        self._saved_as_disabled = disabled
        for letter in letters:
            self.lanes[letter.subscriber].note_saved(letter)
        if len(letters) < len(unsaved):
            self.changes.announce()

    def letters(
        self, event_type: str, body: str, camera_ids: tuple[str, ...], key: str | None
    ) -> list[Letter]:
        """One for each subscriber that wants the event."""
        return [
            new_letter(name, event_type, body, key)
            for name, lane in self.lanes.items()
            if lane.subscriber.wants(event_type, camera_ids)
        ]

    def _open_lane(self, subscriber: str) -> Lane:
        if (lane := self.lanes.get(subscriber)) is None:
            raise SentinelError(f'The subscriber "{subscriber}" is no longer in the configuration.')
        if lane.disabled:
            raise SentinelError(f'The subscriber "{subscriber}" is disabled. Enable it first.')
        return lane


def new_letter(subscriber: str, event_type: str, body: str, key: str | None = None) -> Letter:
    name = f"{subscriber} {event_type} {key}"
    unique = uuid.uuid5(uuid.NAMESPACE_OID, name) if key else uuid.uuid4()
    now = datetime.now(UTC)
    return Letter(f"msg_{unique.hex}", subscriber, event_type, body, now, now)


def _letter(message: Message) -> Letter:
    return Letter(**{each.name: getattr(message, each.name) for each in fields(Letter)})
