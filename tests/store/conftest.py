import pytest

from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox


@pytest.fixture
def database(tmp_path):
    with open_database(None, tmp_path) as database:
        yield database


@pytest.fixture
def alerts(database):
    return Alerts(database, Outbox(database, ["dispatch"]))
