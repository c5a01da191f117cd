import pytest

from tests.support.receiver import SECRET, receiving


@pytest.fixture
def subscriber():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def settings(subscriber):
    """Faults are raised and cleared within seconds."""
    return {
        "server": {"port": 0},
        "webhooks": [{"id": "dispatch", "url": subscriber.url, "secret": SECRET, "events": ["*"]}],
        "alarms": {"fault_after": 1, "clear_after": 1},
    }
