"""Settles which server is in charge. It counts beats, so no two clocks need agree."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from sentinel.store.database import Database
from sentinel.store.tables.servers import Charge, StoredServer

MISSED_BEATS = 10
_IS_RUNNING = StoredServer.seen_at > func.now() - timedelta(seconds=10)


class Lease:
    def __init__(self, database: Database, name: str) -> None:
        """No two servers that are running have the same `name`."""
        self.name = name
        self.is_held = False
        """As of the last beat that reached the database. An outage changes nothing."""
        self.holder_name = ""
        self._database = database
        self._id = database.client_id
        self._last_seen: tuple[str | None, int] | None = None
        self._missed = 0

    def join(self, signing_key: str) -> str:
        """Returns the key that the running servers use, which is this one if there are none."""
        with self._database.writing() as session:
            session.execute(
                delete(StoredServer).where(or_(StoredServer.name == self.name, ~_IS_RUNNING))
            )
            # Beats do not wait for their turn.
            charge = session.get(Charge, 1, with_for_update=True)
            if charge is None:
                session.add(charge := Charge(id=1, name="", beats=0, signing_key=signing_key))
            if not self.others(session.connection()):
                charge.signing_key = signing_key
            # One of the same name has crashed, or it would still have the data folder.
            if charge.holder is None or charge.name == self.name:
                charge.holder, charge.name = self._id, self.name
            self.report(session.connection(), ())
        self.is_held, self.holder_name = charge.holder == self._id, charge.name
        return charge.signing_key

    def beat(self, connection: Connection) -> None:
        """Keeps the charge, or takes it if it is free or its holder has missed too many beats."""
        if not self._claim(connection, Charge.holder == self._id):
            query = select(Charge.holder, Charge.beats, Charge.name)
            holder, beats, self.holder_name = connection.execute(query).one()
            self._missed = self._missed + 1 if (holder, beats) == self._last_seen else 0
            self._last_seen = holder, beats
            if holder is None or self._missed >= MISSED_BEATS:
                self._claim(connection, Charge.holder == holder, Charge.beats == beats)

    def note_outage(self) -> None:
        """The holder may have been unable to beat too, so it gets its full time afresh."""
        self._last_seen = None

    def holds(self, session: Session | Connection) -> bool:
        """Unlike `is_held`, it cannot be out of date."""
        return session.scalar(select(Charge.holder)) == self._id

    def report(self, connection: Connection, previewed: Iterable[str]) -> None:
        news = {"seen_at": func.now(), "previewed": list(previewed)}
        row = insert(StoredServer).values(id=self._id, name=self.name, **news)
        connection.execute(row.on_conflict_do_update(index_elements=["id"], set_=news))

    def others(self, connection: Connection) -> Sequence[list[str]]:
        """For each other server that is running, the cameras that it wants previews of."""
        query = select(StoredServer.previewed).where(StoredServer.id != self._id, _IS_RUNNING)
        return connection.scalars(query).all()

    def leave(self) -> None:
        with self._database.out_of_turn() as connection:
            connection.execute(delete(StoredServer).filter_by(id=self._id))
            given_up = update(Charge).filter_by(holder=self._id).values(holder=None)
            if connection.execute(given_up).rowcount:
                self._database.tell(connection, "lease")

    def _claim(self, connection: Connection, *conditions: ColumnElement[bool]) -> bool:
        values = {"holder": self._id, "name": self.name, "beats": Charge.beats + 1}
        claim = update(Charge).where(*conditions).values(values)
        self.is_held = bool(connection.execute(claim).rowcount)
        return self.is_held
