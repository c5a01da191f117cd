import threading
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from sentinel.config.site import Webhook
from sentinel.delivery.courier import Courier
from sentinel.delivery.webhook import WebhookChannel
from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from sentinel.store.tables.outbox import Message
from tests.support.receiver import SECRET, receiving
from tests.support.sightings import sighting
from tests.support.waiting import until


class Server(ExitStack):
    """A store that delivers to the given receivers."""

    def __init__(self, folder, retry_delays_s=(0.01,) * 5, **receivers):
        super().__init__()
        self.database = self.enter_context(open_database(None, folder))
        self.outbox = Outbox(self.database, receivers)
        self.alerts = Alerts(self.database, self.outbox)
        for name, receiver in receivers.items():
            channel = WebhookChannel(Webhook(id=name, url=receiver.url, secret=SECRET))
            courier = Courier(name, channel, self.outbox, self.alerts.changes, retry_delays_s)
            self.enter_context(closing(channel))
            self.enter_context(closing(courier))

    def messages(self, state):
        with self.database.reading() as session:
            return list(session.scalars(select(Message).filter_by(state=state)))


def test_a_subscriber_gets_each_step_signed_and_in_order(tmp_path):
    with receiving() as receiver, Server(tmp_path, dispatch=receiver) as server:
        alert = server.alerts.record(sighting(camera_name='Café "Nord"'))
        server.alerts.acknowledge(alert.id, "guard")
        server.alerts.resolve(alert.id, "guard")
        until(lambda: len(server.messages("delivered")) == 3)
    types = [body["type"] for body in receiver.bodies]
    assert types == ["alert.raised", "alert.acknowledged", "alert.resolved"]
    assert receiver.bodies[0]["data"]["camera"]["name"] == 'Café "Nord"'
    assert len(set(receiver.ids)) == 3


def test_retries_keep_their_id_until_a_2xx(tmp_path):
    with (
        receiving(iter([500, 404, 200]).__next__) as receiver,
        Server(tmp_path, dispatch=receiver) as server,
    ):
        server.alerts.record(sighting())
        (message,) = until(lambda: server.messages("delivered"))
    assert receiver.ids == [message.id] * 3
    assert receiver.bodies == [receiver.bodies[0]] * 3


def test_a_redirect_is_not_followed_and_the_retries_run_out(tmp_path):
    with (
        receiving() as elsewhere,
        receiving(lambda: 307, {"location": elsewhere.url}) as receiver,
        Server(tmp_path, dispatch=receiver) as server,
    ):
        server.alerts.record(sighting())
        (message,) = until(lambda: server.messages("abandoned"))
    assert (len(receiver.ids), elsewhere.ids) == (6, [])
    assert "redirects are not followed" in message.last_failure


def test_a_message_outlives_a_restart_and_its_address_stays_out_of_the_log(tmp_path, caplog):
    with receiving() as gone:
        gone.url += "?token=hunter2"
    with Server(tmp_path, (0.05,) * 1000, dispatch=gone) as server:
        server.alerts.record(sighting())
        assert until(server.outbox.failing_subscribers) == ["dispatch"]
        (message,) = server.messages("pending")
    with receiving() as receiver, Server(tmp_path, dispatch=receiver):
        assert until(lambda: receiver.ids) == [message.id]
    assert "dispatch" in caplog.text
    assert "hunter2" not in caplog.text + message.last_failure


def test_a_slow_subscriber_delays_nobody_else(tmp_path):
    released = threading.Event()
    with (
        receiving(lambda: released.wait() and 204) as slow,
        receiving() as quick,
        Server(tmp_path, slow=slow, quick=quick) as server,
    ):
        for track in range(3):
            server.alerts.record(sighting(track=track))
        until(lambda: len(quick.bodies) == 3 and slow.ids)
        waiting = len(slow.ids)
        released.set()
    assert waiting == 1


@pytest.fixture
def idle(tmp_path):
    """An outbox that nobody empties, with one message that has failed once."""
    with open_database(None, tmp_path) as database:
        outbox = Outbox(database, ["dispatch"])
        alerts = Alerts(database, outbox)
        alerts.record(sighting())
        outbox.note_attempt(outbox.next_due("dispatch", datetime.now(UTC)).id, "down", 60)
        yield outbox, alerts


def test_a_retry_waits_for_its_time_unless_the_clock_went_back(idle):
    outbox, now = idle[0], datetime.now(UTC)
    assert outbox.next_due("dispatch", now) is None
    assert outbox.next_due("dispatch", now + timedelta(seconds=61))
    assert outbox.next_due("dispatch", now - timedelta(days=1))


def test_a_fresh_alert_goes_ahead_of_retries(idle):
    outbox, alerts = idle
    outbox.note_attempt(outbox.next_due("dispatch", datetime.max.replace(tzinfo=UTC)).id, "down", 0)
    fresh = alerts.record(sighting(track=2))
    assert fresh.id in outbox.next_due("dispatch", datetime.now(UTC)).body
