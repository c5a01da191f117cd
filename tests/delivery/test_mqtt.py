"""Against a real Mosquitto, on loopback."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.delivery import Broker
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.records import CameraStatus
from tests.support.mosquitto import Mosquitto
from tests.support.sightings import sighting
from tests.support.waiting import until

LOBBY = Camera(id="lobby", name='Café "{{ x }}"', url="lobby.mp4")
YARD = Camera(id="yard", url="yard.mp4")
DISCOVERY = "homeassistant/binary_sensor/sentinel/{}/config"


@pytest.fixture
def mosquitto(missing, tmp_path):
    return Mosquitto(missing, tmp_path)


@contextmanager
def serving(tmp_path, mosquitto, cameras=(LOBBY, YARD), **settings):
    broker = Broker(id="home", host="127.0.0.1", port=mosquitto.port, **settings)
    config = Config(cameras=cameras, mqtt=[broker], server=Server(port=0))
    with running(config, tmp_path / "data", lambda _: None) as service:
        yield service.site


def test_home_assistant_can_discover_and_follow_each_camera(tmp_path, mosquitto):
    with mosquitto.running(), mosquitto.watched() as latest:
        with serving(tmp_path, mosquitto) as site:
            sensor = json.loads(until(lambda: latest.get(DISCOVERY.format("lobby_alert"))))
            assert (sensor["device"]["name"], sensor["device_class"]) == (LOBBY.name, "safety")
            assert latest[sensor["availability_topic"]] == "online"
            alert = site.alerts.record(sighting())
            event = json.loads(until(lambda: latest.get("sentinel/events/alert.raised")))
            assert (event["id"], event["data"]["id"]) == (site.outbox.latest(1)[0].id, alert.id)
            until(lambda: latest.get(sensor["state_topic"]) == "ON")
            site.alerts.resolve(alert.id, "guard")
            site.board.statuses["yard"] = CameraStatus.lost("No answer.")
            until(lambda: latest[sensor["state_topic"]] == "OFF")
            until(lambda: latest["sentinel/cameras/yard/problem"] == "ON")
        until(lambda: latest["sentinel/status"] == "offline")

        with serving(tmp_path, mosquitto, cameras=[LOBBY]):
            until(lambda: latest[DISCOVERY.format("yard_alert")] == "")
        with mosquitto.watched() as retained:
            until(lambda: DISCOVERY.format("lobby_alert") in retained)
        assert not [topic for topic in retained if "/events/" in topic]


def test_the_broker_announces_a_killed_server(mosquitto):
    script = (
        "import sys; from sentinel.config.delivery import Broker;"
        "from sentinel.delivery.mqtt import MqttChannel;"
        f"MqttChannel(Broker(id='a', host='127.0.0.1', port={mosquitto.port}), list, print);"
        "sys.stdin.read()"
    )
    with mosquitto.running(), mosquitto.watched() as latest:
        with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as server:
            until(lambda: latest.get("sentinel/status") == "online", 60)
            server.kill()
        until(lambda: latest["sentinel/status"] == "offline")


def test_a_broker_that_was_down_gets_the_alert_and_after_a_restart_the_sensors(tmp_path, mosquitto):
    with serving(tmp_path, mosquitto) as site:
        site.alerts.record(sighting())
        assert until(lambda: site.outbox.latest(1)[0].last_failure) == "connection refused"
        for _ in range(2):
            with mosquitto.running(), mosquitto.watched() as latest:
                until(lambda: latest.get("sentinel/cameras/lobby/alert") == "ON")
                until(lambda: not site.outbox.failing_subscribers())
            assert until(site.outbox.failing_subscribers) == ["home"]
        assert site.outbox.latest(1)[-1].state == "delivered"


def test_a_refused_login_is_named_without_its_password(tmp_path, mosquitto, caplog):
    with (
        mosquitto.running("allow_anonymous false"),
        serving(tmp_path, mosquitto, username="me", password="hunter2") as site,
    ):
        assert "not authorized" in until(lambda: site.outbox.standing()[0].failure)
    assert "hunter2" not in caplog.text


def test_a_message_that_the_broker_may_not_take_is_not_called_delivered(tmp_path, mosquitto):
    (rules := tmp_path / "acl").write_text("topic readwrite sentinel/status\n")
    with (
        mosquitto.running("allow_anonymous true", f"acl_file {rules}"),
        serving(tmp_path, mosquitto) as site,
    ):
        site.alerts.record(sighting())
        failure = until(lambda: site.outbox.latest(1)[0].last_failure)
    assert failure == "the broker refused it: not authorized"
