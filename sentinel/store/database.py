"""Opens the database, brings its tables up to date, and hands out transactions."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.util import CommandError
from pydantic import SecretStr
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    ExceptionContext,
    NullPool,
    create_engine,
    event,
    func,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, SQLAlchemyError, StatementError
from sqlalchemy.orm import Session, sessionmaker

from sentinel.errors import SentinelError
from sentinel.paths import shipped
from sentinel.store.folder import private_file

Topic = Literal["alerts", "resolved", "outbox", "cameras", "reach", "recording", "lease"]
NEWS_CHANNEL = "sentinel"

_PATIENCE = {
    "connect_timeout": 10,
    # Left to the system, a connection to a machine that has vanished waits for up to two hours.
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 20_000,
}
_HASTE = {"connect_timeout": 3, "keepalives_idle": 2, "tcp_user_timeout": 4000}
_WRITERS_LOCK = int.from_bytes(b"sentinel")
# Writers take turns, as on SQLite, so that what one read still holds when it commits.
# One that is cut off or frozen loses its turn before those behind it give up.
_TAKE_TURN = text(
    "SELECT set_config('idle_in_transaction_session_timeout', '5s', true),"
    f" set_config('lock_timeout', :patience, true), pg_advisory_xact_lock({_WRITERS_LOCK})"
)


class Database:
    def __init__(self, engine: Engine) -> None:
        self.is_shared = engine.dialect.name == "postgresql"
        """Whether other servers may be using it."""
        self.client_id = secrets.token_hex(8)
        self._engine = reads = writes = engine
        if self.is_shared:
            reads = engine.execution_options(isolation_level="REPEATABLE READ")
            writes = engine.execution_options(isolation_level="READ COMMITTED")
        self._readers = sessionmaker(reads)
        self._writers = sessionmaker(writes.execution_options(writes=True), expire_on_commit=False)

    def reading(self) -> Session:
        """It sees the database as of one moment."""
        return self._readers()

    @contextmanager
    def writing(self, *, is_patient: bool = False) -> Iterator[Session]:
        """A transaction that commits when its block ends. Only one runs at a time."""
        with self._writers.begin() as session:
            if self.is_shared:
                session.execute(_TAKE_TURN, {"patience": "0" if is_patient else "8s"})
            yield session

    def tell(self, session: Session | Connection, topic: Topic, subject: str = "") -> None:
        """The other servers hear of it if and when the transaction commits."""
        if self.is_shared:
            news = f"{self.client_id} {topic} {subject}"
            session.execute(select(func.pg_notify(NEWS_CHANNEL, news)))

    def out_of_turn(self) -> Connection:
        """For what servers tell each other. Each statement commits, and waits for no writer."""
        return self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")

    def own_line(self) -> Engine:
        """As `out_of_turn`, but apart from the pool, and quick to give up on a dead link."""
        return create_engine(
            self._engine.url,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            connect_args=_PATIENCE | _HASTE,
        )


@contextmanager
def open_database(
    url: SecretStr | None, folder: Path, *, migrate: bool = True
) -> Iterator[Database]:
    """Without a `url`, uses a SQLite file in `folder`."""
    address = _parse(url) if url else URL.create("sqlite", database=str(folder / "sentinel.db"))
    with _explaining_failures(address):
        engine = _sqlite(address) if address.get_backend_name() == "sqlite" else _remote(address)
    try:
        database = Database(engine)
        if migrate:
            # Another server may be in the middle of the same upgrade.
            with _explaining_failures(address), database.writing(is_patient=True) as session:
                _migrate(session.connection())
        yield database
    finally:
        engine.dispose()


def cause_of(error: Exception) -> str:
    """The driver's own words, without the statement."""
    cause = error.orig if isinstance(error, StatementError) else error
    return str(cause).partition("\n")[0].removesuffix(".")


def _parse(url: SecretStr) -> URL:
    try:
        address = make_url(url.get_secret_value())
        # The rest of a password with a bare "@" is taken for the host, and would be logged.
        if "@" not in (address.host or ""):
            return address
    except ArgumentError, ValueError:
        pass
    raise SentinelError(
        "database.url is not a valid address. Percent-encode any punctuation in its password."
    )


def _remote(address: URL) -> Engine:
    address = address.set(drivername="postgresql+psycopg")
    # Connections beyond the pool's size would be opened anew whenever an alert wakes every page.
    pool = {"pool_size": 15, "max_overflow": 0, "pool_pre_ping": True}
    return create_engine(address, hide_parameters=True, connect_args=_PATIENCE, **pool)


def _sqlite(address: URL) -> Engine:
    private_file(Path(address.database or ""))
    engine = create_engine(address, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        for setting in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer locks before it reads, so that what it read still holds when it commits.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    @event.listens_for(engine, "handle_error")
    def drop_if_read_only(context: ExceptionContext) -> None:
        # A connection opened while the disk was read-only stays so after the disk is mended.
        if getattr(context.original_exception, "sqlite_errorname", "") == "SQLITE_READONLY":
            context.is_disconnect = True
            context.invalidate_pool_on_disconnect = False

    return engine


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Loading the migrations can take a busy machine longer than a writer may pause.
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '1min'")
    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    command.upgrade(settings, "head")


@contextmanager
def _explaining_failures(address: URL) -> Iterator[None]:
    name = f'the database "{address.database}"' + (f" on {address.host}" if address.host else "")
    try:
        yield
    except ImportError as error:
        raise SentinelError(
            f'Cannot open {name} without its driver, "{error.name}". '
            'For PostgreSQL, run: pip install "psycopg[binary]"'
        ) from None
    except CommandError:
        raise SentinelError(
            f"Cannot open {name}: a newer Sentinel, or another program, made it. "
            "Upgrade Sentinel, or use another database."
        ) from None
    except (SQLAlchemyError, OSError) as error:
        raise SentinelError(
            f"Cannot open {name}: {cause_of(error)}. "
            "Check database.url and SENTINEL_DATA, or restore it from a backup."
        ) from None
