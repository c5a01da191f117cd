"""Commands on their way to a real webhook receiver and a real Mosquitto."""

import json
import signal
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from tests.support.api import signed_in_client
from tests.support.commanding import GO, HOVER, MAP, commanding, heard, hook
from tests.support.mosquitto import Mosquitto
from tests.support.receiver import receiving
from tests.support.sightings import sighting
from tests.support.waiting import until

TOPIC = "sentinel/commands/field"


@pytest.fixture
def mosquitto(missing, tmp_path):
    return Mosquitto(missing, tmp_path)


def broker(mosquitto):
    return {"id": "air", "host": "127.0.0.1", "port": mosquitto.port, "events": ["command.issued"]}


def until_connected(latest):
    until(lambda: "sentinel/cameras/field/alert" in latest)


@contextmanager
def vehicle(mosquitto):
    """An MQTT 3.1.1 client with a persistent session. Gives the names of the commands it gets."""
    names, subscribed = [], threading.Event()
    client = Client(CallbackAPIVersion.VERSION2, "vehicle", clean_session=False)
    client.on_connect = lambda *_: client.subscribe(TOPIC, qos=1)
    client.on_subscribe = lambda *_: subscribed.set()
    client.on_message = lambda *given: names.append(json.loads(given[2].payload)["data"]["name"])
    client.connect("127.0.0.1", mosquitto.port)
    client.loop_start()
    try:
        until(subscribed.is_set)
        yield names
    finally:
        client.disconnect()
        client.loop_stop()


def test_a_task_arrives_whole_and_is_dated_by_its_frame(tmp_path):
    with (
        receiving() as drone,
        commanding(tmp_path, camera={"test": True}, webhooks=[hook(drone)]) as field,
    ):
        before = datetime.now(UTC)
        field.give(MAP, late_s=20)
        (body,) = until(lambda: list(drone.bodies))
        until(lambda: field.fates() == ["delivered"])
        (entry,) = field.site.commands.journal.latest("field", 5)
    data = body["data"]
    issued_at, expires_at = (
        datetime.fromisoformat(data.pop(k)) for k in ("issued_at", "expires_at")
    )
    assert (body["type"], expires_at - issued_at) == ("command.issued", timedelta(seconds=60))
    assert issued_at < before
    assert data == {
        "schema_version": 1,
        "id": entry.command.id,
        "sequence": entry.command.sequence,
        "camera": {"id": "field", "name": "North field", "location": ""},
        "name": "map_area",
        "reason": "gesture",
        "confidence": 1.0,
        "task": {
            "task": {"name": "map_area", "detail": None},
            "direction": {"degrees": 90, "reference": "north"},
            "distance_m": 30,
            "after": {"name": "move_on", "detail": {"degrees": 180, "reference": "north"}},
            "time_limit_s": 120,
        },
        "limits": {
            "scene": "woods",
            "top_speed_m_s": 3.0,
            "acceleration_m_s2": 1.0,
            "height_m": 20.0,
            "may_land": True,
        },
        "fence": {"radius_m": 80, "latitude": None, "longitude": None},
        "test": True,
    }


def test_only_those_who_ask_for_commands_get_them(tmp_path):
    with receiving() as drone, receiving() as others:
        hooks = [
            hook(drone),
            hook(others, "everything", events=["*"]),
            hook(others, "elsewhere", cameras=["lobby"]),
        ]
        with commanding(tmp_path, webhooks=hooks) as field:
            field.give(GO)
            until(lambda: field.fates() == ["delivered"])
    assert (heard(drone), others.bodies) == ([("go", "gesture"), ("hover", "camera_lost")], [])


def test_a_command_is_retried_until_it_expires_and_is_never_replayed(tmp_path):
    with (
        receiving(lambda: 503) as drone,
        commanding(tmp_path, expiry=2, webhooks=[hook(drone)]) as field,
    ):
        field.give(GO)
        until(lambda: field.fates() == ["expired"])
        (message,) = field.site.outbox.latest(5)
        assert len(drone.ids) > 1
        assert field.site.outbox.failing_subscribers() == ["drone"]
        reply = signed_in_client(field.site).post(f"/api/v1/deliveries/{message.id}/replay")
        assert reply.status_code == 400
        assert "never replayed" in reply.json["error"]
        assert not field.site.outbox.lanes["drone"].pending()


def test_a_backlog_expires_a_command_but_not_a_hover(tmp_path):
    with receiving() as drone, commanding(tmp_path, webhooks=[hook(drone)]) as field:
        field.give(HOVER, GO, late_s=61)
        until(lambda: field.fates() == ["delivered", "expired"])
        assert heard(drone) == [("hover", "operator_lost")]
        assert not field.site.outbox.failing_subscribers()


def test_a_newer_command_ends_the_retries_of_an_older(tmp_path):
    statuses = [503]
    with (
        receiving(lambda: statuses[-1]) as drone,
        commanding(tmp_path, webhooks=[hook(drone)]) as field,
    ):
        field.give(GO)
        until(lambda: drone.ids)
        field.give(MAP)
        until(lambda: ("map_area", "gesture") in heard(drone))
        statuses.append(204)
        until(lambda: field.fates() == ["withdrawn", "delivered"])


def test_a_hover_passes_an_alert_and_a_command_that_are_stuck(tmp_path):
    freed = threading.Event()

    def status():
        return 204 if len(drone.bodies) > 2 or freed.wait(60) else 500

    with receiving(status) as drone:
        hooks = [hook(drone, events=["alert.raised", "command.issued"])]
        with commanding(tmp_path, webhooks=hooks) as field:
            field.site.alerts.record(sighting())
            field.give(GO)
            until(lambda: len(drone.bodies) == 2)
            field.give(HOVER)
            until(lambda: field.fates() == ["withdrawn", "delivered"])
            assert [each.attempts for each in field.site.outbox.latest(5)] == [1, 0, 0]
            freed.set()


def test_a_receiver_that_is_gone_gets_no_more_commands(tmp_path):
    with receiving(lambda: 410) as drone, commanding(tmp_path, webhooks=[hook(drone)]) as field:
        field.give(GO)
        until(lambda: field.fates() == ["withdrawn"])
        assert field.site.outbox.disabled_subscribers() == ["drone"]
    assert len(drone.ids) == 1


def test_each_camera_has_a_topic_that_is_never_retained(tmp_path, mosquitto):
    with mosquitto.running(), mosquitto.watched() as latest:
        with commanding(tmp_path, mqtt=[broker(mosquitto)]) as field:
            field.give(MAP)
            assert json.loads(until(lambda: latest.get(TOPIC)))["data"]["task"]["distance_m"] == 30
        until(lambda: json.loads(latest[TOPIC])["data"]["reason"] == "camera_lost")
        with mosquitto.watched() as retained:
            until_connected(retained)
        assert TOPIC not in retained


def test_a_broker_drops_what_expires_while_a_vehicle_is_away(tmp_path, mosquitto):
    with mosquitto.running(), commanding(tmp_path, mqtt=[broker(mosquitto)]) as field:
        with vehicle(mosquitto), mosquitto.watched() as latest:
            until_connected(latest)
        field.give(GO, late_s=58.1)
        until(lambda: field.fates() == ["delivered"])
        # Mosquitto counts in whole seconds.
        time.sleep(2.1)
        field.give(MAP)
        until(lambda: field.fates() == ["delivered"] * 2)
        with vehicle(mosquitto) as names:
            until(lambda: "map_area" in names)
        assert names == ["map_area"]


def test_an_unconfirmed_command_is_not_sent_on_the_next_connection(tmp_path, mosquitto):
    with commanding(tmp_path, mqtt=[broker(mosquitto)]) as field:
        with mosquitto.running() as process, mosquitto.watched() as latest:
            until_connected(latest)
            process.send_signal(signal.SIGSTOP)
            field.give(GO, late_s=58)
            until(lambda: field.fates() == ["expired"])
            assert field.site.outbox.failing_subscribers() == ["air"]
        with mosquitto.running(), mosquitto.watched() as latest:
            until_connected(latest)
            assert TOPIC not in latest
            field.give(HOVER)
            until(lambda: field.fates() == ["expired", "delivered"])
