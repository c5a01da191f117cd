"""Each test that asks for a database runs on both kinds, with a copy of one that is migrated."""

import shutil
from contextlib import ExitStack

import pytest

from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.folder import DATABASE_FILE
from sentinel.store.outbox import Outbox
from tests.support.postgres import copy_of, postgres


@pytest.fixture(scope="session")
def _sqlite_template(tmp_path_factory):
    with open_database(None, folder := tmp_path_factory.mktemp("template")):
        return folder / DATABASE_FILE


@pytest.fixture(scope="session")
def postgres_template(missing, tmp_path_factory):
    with postgres(missing) as url:
        with open_database(url, tmp_path_factory.getbasetemp()):
            pass
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    """A test about one kind alone parametrises this."""
    return request.param


@pytest.fixture
def database_url(database_kind, request):
    """SQLite's is None, as in the configuration."""
    with ExitStack() as stack:
        if database_kind == "sqlite":
            yield None
        else:
            yield stack.enter_context(copy_of(request.getfixturevalue("postgres_template")))


@pytest.fixture
def database(database_url, tmp_path, request):
    if database_url is None:
        shutil.copy(request.getfixturevalue("_sqlite_template"), tmp_path)
    with open_database(database_url, tmp_path, migrate=False) as database:
        yield database


@pytest.fixture
def alerts(database):
    return Alerts(database, Outbox(database, ["dispatch"]))
