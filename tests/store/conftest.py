import pytest
from sqlalchemy import NullPool, create_engine

from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from tests.support.postgres import postgres


@pytest.fixture
def database(tmp_path):
    with open_database(None, tmp_path) as database:
        yield database


@pytest.fixture
def alerts(database):
    return Alerts(database, Outbox(database, ["dispatch"]))


@pytest.fixture(scope="session")
def postgres_url(missing):
    with postgres(missing) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """That of an empty database of each kind. SQLite's is None, as in the configuration."""
    if request.param == "sqlite":
        return None
    url = request.getfixturevalue("postgres_url")
    with create_engine(url.get_secret_value(), poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return url


@pytest.fixture
def each_database(database_url, tmp_path):
    with open_database(database_url, tmp_path) as database:
        yield database
