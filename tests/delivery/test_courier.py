import base64
import threading
import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain, repeat

import httpx
import pytest
import standardwebhooks
from sqlalchemy import update

from sentinel.delivery import courier
from sentinel.delivery.webhook import retry_after_s
from sentinel.store import lane, links
from sentinel.store.tables.outbox import Message
from tests.support.receiver import SECRET, receiving
from tests.support.sightings import sighting
from tests.support.subscribers import Sender, webhook
from tests.support.waiting import until


def answers(*statuses):
    """The last is repeated."""
    return chain(statuses, repeat(statuses[-1])).__next__


def types(receiver):
    return [body["type"] for body in receiver.bodies]


def test_a_subscriber_gets_each_step_signed_and_in_order(tmp_path):
    with receiving() as receiver, Sender(tmp_path, webhook(receiver)) as sender:
        alert = sender.alerts.record(sighting(camera_name='Café "Nord"'))
        sender.alerts.acknowledge(alert.id, "guard")
        sender.alerts.resolve(alert.id, "guard")
        until(lambda: len(sender.messages("delivered")) == 3)
    assert types(receiver) == ["alert.raised", "alert.acknowledged", "alert.resolved"]
    assert receiver.bodies[0]["data"]["camera"]["name"] == 'Café "Nord"'
    assert len(set(receiver.ids)) == 3


def test_during_a_rotation_either_secret_verifies(tmp_path):
    new = "whsec_" + base64.b64encode(b"n" * 32).decode()
    with (
        receiving() as receiver,
        Sender(tmp_path, webhook(receiver, secret=new, previous_secret=SECRET)) as sender,
    ):
        sender.alerts.record(sighting())
        until(lambda: receiver.bodies)
    headers, body = receiver.requests[0]
    assert standardwebhooks.Webhook(new).verify(body, headers) == receiver.bodies[0]


def test_retries_keep_their_id_until_a_2xx(tmp_path):
    with (
        receiving(answers(500, 404, 200)) as receiver,
        Sender(tmp_path, webhook(receiver)) as sender,
    ):
        sender.alerts.record(sighting())
        (message,) = until(lambda: sender.messages("delivered"))
        assert sender.outbox.failing_subscribers() == []
    assert receiver.ids == [message.id] * 3
    assert receiver.bodies == [receiver.bodies[0]] * 3


def test_retries_are_dense_for_a_minute_and_last_a_day_which_links_outlive():
    times_s = list(accumulate(courier.RETRY_DELAYS_S))
    assert sum(time_s < 60 for time_s in times_s) >= 6
    assert times_s[-1] >= 86400
    assert links.LIFETIME.total_seconds() > courier.LONGEST_TRYING_S + courier.LONGEST_HOLD_S


def test_a_redirect_is_not_followed_and_the_retries_run_out(tmp_path):
    with (
        receiving() as elsewhere,
        receiving(lambda: 307, {"location": elsewhere.url}) as receiver,
        Sender(tmp_path, webhook(receiver)) as sender,
    ):
        sender.alerts.record(sighting())
        (message,) = until(lambda: sender.messages("abandoned"))
        assert sender.outbox.failing_subscribers() == ["dispatch"], "giving up mends nothing"
    assert (len(receiver.ids), elsewhere.ids) == (6, [])
    assert "redirects are not followed" in message.last_failure


def test_a_message_outlives_a_restart_and_its_address_stays_out_of_the_log(tmp_path, caplog):
    with receiving() as gone:
        gone.url += "?token=hunter2"
    with Sender(tmp_path, webhook(gone), retry_delays_s=(0.05,) * 1000) as sender:
        sender.alerts.record(sighting())
        assert until(sender.outbox.failing_subscribers) == ["dispatch"]
    with receiving() as receiver, Sender(tmp_path, webhook(receiver)) as sender:
        (message,) = until(lambda: sender.messages("delivered"))
    assert receiver.ids == [message.id]
    assert '"dispatch" did not take alert.raised: connection refused' in caplog.text
    assert "hunter2" not in caplog.text
    assert "127.0.0.1" not in caplog.text


def test_410_disables_across_restarts_until_enabled_and_what_was_missed_can_be_replayed(tmp_path):
    with receiving(answers(410, 204)) as receiver:
        with Sender(tmp_path, webhook(receiver)) as sender:
            sender.alerts.record(sighting())
            until(lambda: sender.messages("abandoned"))
        with Sender(tmp_path, webhook(receiver)) as sender:
            assert sender.outbox.failing_subscribers() == ["dispatch"]
            sender.alerts.record(sighting(track=2))
            until(lambda: len(sender.messages("abandoned")) == 2)
            assert len(receiver.ids) == 1
            missed = sender.messages()[0]
            sender.outbox.lanes["dispatch"].set_disabled(False)
            sender.outbox.replay(missed.id)
            until(lambda: sender.messages("delivered"))
        assert receiver.ids[1:] == [missed.id]
        with Sender(tmp_path, webhook(receiver)) as sender:
            assert sender.outbox.failing_subscribers() == []


@pytest.mark.parametrize(("asked", "wait_s"), [("600", 600), ("9" * 400, 3600)])
def test_retry_after_holds_retries_but_not_a_fresh_alert(tmp_path, asked, wait_s):
    with (
        receiving(lambda: 429, {"retry-after": asked}) as receiver,
        Sender(tmp_path, webhook(receiver)) as sender,
    ):
        for track in (1, 2):
            sender.alerts.record(sighting(track=track))
            until(lambda n=track: [each.attempts for each in sender.messages()] == [1] * n)
        waits_s = [(m.due_at - m.last_attempt_at).total_seconds() for m in sender.messages()]
    assert waits_s == pytest.approx([wait_s] * 2, abs=30)
    assert len(receiver.ids) == 2


@pytest.mark.parametrize(
    ("asked", "wait_s"),
    [
        ("Mon, 01 Jan 2001 00:02:00 GMT", 120),
        ("Sat, 01 Jan 2000 00:00:00 GMT", 0),
        ("-5", 0),
        ("soon", 0),
    ],
)
def test_a_retry_after_date_is_read_by_the_subscribers_clock(asked, wait_s):
    headers = httpx.Headers({"retry-after": asked, "date": "Mon, 01 Jan 2001 00:00:00 GMT"})
    assert retry_after_s(headers) == wait_s


def test_filters_choose_by_type_and_camera_and_none_means_alerts_only(tmp_path):
    with receiving() as receiver:
        plain = webhook(receiver, "plain")
        yard = webhook(receiver, "yard", cameras=["yard"], events=["alert.raised", "system.*"])
        with Sender(tmp_path, plain, yard) as sender:
            sender.alerts.acknowledge(sender.alerts.record(sighting(camera_id="yard")).id, "guard")
            sender.alerts.record(sighting(camera_id="lobby"))
            with sender.database.writing() as session:
                sender.outbox.add(session, "system.raised", "{}")
                sender.outbox.add(session, "system.cleared", "{}", ["lobby", "gate"])
                sender.outbox.add(session, "evidence.ready", "{}", ["yard"])
            sent = sorted((each.subscriber, each.type) for each in sender.messages())
    assert sent == [
        ("plain", "alert.acknowledged"),
        ("plain", "alert.raised"),
        ("plain", "alert.raised"),
        ("yard", "alert.raised"),
        ("yard", "system.raised"),
    ]


def test_heartbeats_go_only_to_who_asked_and_a_missed_one_is_never_sent_again(tmp_path):
    with receiving(answers(500, 500, 204)) as asking, receiving() as other:
        often = webhook(asking).model_copy(update={"heartbeat": 0.02})
        with Sender(tmp_path, often, webhook(other, "other")) as sender:
            until(lambda: len(asking.ids) >= 5)
            assert sender.messages() == sender.outbox.failing_subscribers() == []
    assert set(types(asking)) == {"system.heartbeat"}
    assert (len(set(asking.ids)), other.ids) == (len(asking.ids), [])


def test_a_slow_subscriber_delays_nobody_else(tmp_path):
    released = threading.Event()
    with (
        receiving(lambda: released.wait() and 204) as slow,
        receiving() as quick,
        Sender(tmp_path, webhook(slow, "slow"), webhook(quick, "quick")) as sender,
    ):
        for track in range(3):
            sender.alerts.record(sighting(track=track))
        until(lambda: len(quick.bodies) == 3 and slow.ids)
        waiting = len(slow.ids)
        released.set()
    assert waiting == 1


def test_a_fresh_alert_goes_ahead_of_retries(tmp_path):
    released, statuses = threading.Event(), answers(500, 204)
    with (
        receiving(lambda: released.wait() and statuses()) as receiver,
        Sender(tmp_path, webhook(receiver), retry_delays_s=[0]) as sender,
    ):
        first, fresh = (sender.alerts.record(sighting(track=track)).id for track in (1, 2))
        until(lambda: sender.outbox.standing()[0].waiting == 2)
        released.set()
        until(lambda: len(receiver.bodies) == 3)
    assert [body["data"]["id"] for body in receiver.bodies] == [first, fresh, first]


@pytest.mark.parametrize("days", [-400, 400])
def test_a_clock_set_between_retries_neither_stalls_nor_abandons(tmp_path, monkeypatch, days):
    class SetClock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=days * (len(receiver.ids) > 1))

    with receiving(answers(500, 500, 500, 204)) as receiver:
        for module in (lane, courier):
            monkeypatch.setattr(module, "datetime", SetClock)
        with Sender(tmp_path, webhook(receiver)) as sender:
            sender.alerts.record(sighting())
            (message,) = until(lambda: sender.messages("delivered"))
    assert message.attempts == 4


@pytest.mark.parametrize("days", [-400, 400])
def test_nor_does_a_clock_set_between_runs(tmp_path, days):
    then = datetime.now(UTC) + timedelta(days=days)
    with receiving(answers(500, 500, 204)) as receiver:
        with Sender(tmp_path, webhook(receiver), retry_delays_s=[600]) as sender:
            sender.alerts.record(sighting())
            until(lambda: sender.messages()[0].attempts)
            times = {"created_at": then, "last_attempt_at": then, "due_at": then}
            with sender.database.writing() as session:
                session.execute(update(Message).values(times))
        with Sender(tmp_path, webhook(receiver)) as sender:
            assert until(lambda: sender.messages("delivered"))[0].attempts == 3


def test_a_restart_keeps_the_wait_that_a_subscriber_asked_for(tmp_path):
    with receiving(lambda: 503, {"retry-after": "600"}) as receiver:
        with Sender(tmp_path, webhook(receiver)) as sender:
            sender.alerts.record(sighting())
            until(lambda: sender.messages()[0].attempts)
        with Sender(tmp_path, webhook(receiver)) as sender:
            (slot,) = until(sender.outbox.lanes["dispatch"].pending)
    assert slot.due_s - time.monotonic() > 500


def test_an_alert_overtakes_the_messages_about_lost_cameras(tmp_path):
    released = threading.Event()
    with (
        receiving(lambda: released.wait(60) and 204) as receiver,
        Sender(tmp_path, webhook(receiver, events=["*"])) as sender,
    ):
        for _ in range(3):
            sender.outbox.add_unstored("camera.lost", '{"type": "camera.lost"}')
        until(lambda: receiver.bodies)
        sender.alerts.acknowledge(sender.alerts.record(sighting()).id, "guard")
        sender.alerts.record(sighting(track=2))
        until(lambda: sender.outbox.standing()[0].waiting == 6)
        released.set()
        until(lambda: len(receiver.bodies) == 6)
    urgent = ["alert.raised", "alert.raised", "alert.acknowledged"]
    assert types(receiver) == ["camera.lost", *urgent, "camera.lost", "camera.lost"]
