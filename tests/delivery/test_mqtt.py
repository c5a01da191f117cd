"""Against a real Mosquitto, on loopback."""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import pytest
import trustme

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.delivery import Broker
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.delivery import mqtt
from sentinel.delivery.channel import DeliveryError
from sentinel.delivery.sensors import Reading
from sentinel.store.outbox import new_letter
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


def channel(mosquitto, cameras=0, on_link=lambda _: None, **settings):
    readings = [Reading(f"c{number}", "", False, False) for number in range(cameras)]
    broker = Broker(id="home", host="127.0.0.1", port=mosquitto.port, **settings)
    return closing(mqtt.MqttChannel(broker, lambda: readings, on_link))


def letter(event_type, **fields):
    return new_letter("home", event_type, json.dumps(fields))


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


def test_the_late_will_of_an_earlier_connection_is_corrected(mosquitto):
    heard = []
    with mosquitto.running(), mosquitto.watched(heard), channel(mosquitto) as current:
        with channel(mosquitto) as earlier:
            for each in (current, earlier):
                each.send(letter("alert.raised"))
        until(lambda: ("sentinel/status", "offline") in heard)
        until(lambda: heard[-1] == ("sentinel/status", "online"))


@pytest.mark.parametrize("receive_maximum", [2, 20])
def test_a_large_site_loses_no_state_and_holds_back_no_alert(mosquitto, receive_maximum):
    heard, links, cameras = [], [], 1500
    limits = f"max_inflight_messages {receive_maximum}", "max_queued_messages 0"
    with (
        mosquitto.running("allow_anonymous true", *limits),
        mosquitto.watched(heard) as latest,
        channel(mosquitto, cameras, links.append) as opened,
    ):
        until(lambda: "sentinel/cameras/c0/alert" in latest)
        opened.send(letter("alert.raised"))
        until(lambda: len(latest) == 4 * cameras + 2, 120)
    assert heard[4 * cameras + 1][0] != "sentinel/events/alert.raised"
    assert links == [None]


def test_an_unconfirmed_heartbeat_is_not_sent_on_the_next_connection(mosquitto, monkeypatch):
    with channel(mosquitto) as opened:
        with mosquitto.running() as process, mosquitto.watched() as latest:
            until(lambda: latest.get("sentinel/status") == "online")
            process.send_signal(signal.SIGSTOP)
            with monkeypatch.context() as patch:
                patch.setattr(mqtt, "TIMEOUT_S", 0.1)
                with pytest.raises(DeliveryError, match="did not confirm"):
                    opened.send(letter("system.heartbeat"))
        with mosquitto.running(), mosquitto.watched() as latest:
            until(lambda: latest.get("sentinel/status") == "online")
            opened.send(letter("alert.raised"))
            until(lambda: "sentinel/events/alert.raised" in latest)
    assert "sentinel/events/system.heartbeat" not in latest


def test_a_message_that_makes_the_broker_hang_up_does_not_block_the_next(mosquitto):
    links = []
    with (
        mosquitto.running("allow_anonymous true", "max_packet_size 500"),
        channel(mosquitto, on_link=links.append) as opened,
    ):
        with pytest.raises(DeliveryError, match="hung up"):
            opened.send(letter("alert.raised", instructions="x" * 500))
        until(lambda: links.count(None) == 2)
        opened.send(letter("alert.resolved"))


def test_a_server_with_over_a_thousand_files_open_still_connects(mosquitto):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with mosquitto.running(), ExitStack() as held:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        held.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1024):
            held.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        links = []
        with channel(mosquitto, on_link=links.append) as opened:
            opened.send(letter("alert.raised"))
    assert links == [None]


def test_a_broker_on_tls_must_have_a_trusted_certificate(mosquitto, tmp_path, monkeypatch):
    authority, own = trustme.CA(), tmp_path / "broker.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with mosquitto.running("allow_anonymous true", f"certfile {own}", f"keyfile {own}"):
        with channel(mosquitto, tls=True) as opened, pytest.raises(DeliveryError, match="trusted"):
            opened.send(letter("alert.raised"))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        with channel(mosquitto, tls=True) as opened:
            opened.send(letter("alert.raised"))
