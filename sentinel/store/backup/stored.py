"""The evidence store's share of a backup. It is packed as if it were in the data folder."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from sqlalchemy import inspect
from sqlalchemy.exc import SQLAlchemyError

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.database import cause_of, open_database
from sentinel.store.tables.review import StoredFile
from sentinel.store.vault.access import Vault
from sentinel.store.vault.inventory import Inventory

type Elsewhere = tuple[str, Callable[[], bytes]]
"""A file's name in the backup, and what reads it."""


def stored_files(config: Config, folder: Path) -> Iterator[Elsewhere]:
    """Asks the database only once the first is wanted."""
    if config.evidence.store:
        vault = Vault(config.evidence.store)
        for key in _keys(config, folder):
            yield f"evidence/{key}", partial(_read, vault, key)


def _keys(config: Config, folder: Path) -> list[str]:
    try:
        with open_database(config.database.url, folder, migrate=False) as database:
            with database.reading() as session:
                is_upgraded = inspect(session.connection()).has_table(StoredFile.__tablename__)
            return Inventory(database).arrived() if is_upgraded else []
    except SQLAlchemyError as error:
        raise SentinelError(
            f"Cannot ask the database what is in the evidence store: {cause_of(error)}. "
            "Check database.url, or pass --without-store."
        ) from None


def _read(vault: Vault, key: str) -> bytes:
    with vault.open(key) as file:
        return file.read()
