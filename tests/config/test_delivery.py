import pytest
from pydantic import ValidationError

from sentinel.config.delivery import EVENTS, Broker
from sentinel.config.site import Config

BROKER = {"id": "home", "host": "broker.example.org"}


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"events": ["alert.rased"]}, "No event is called"),
        ({"events": ["*.issued"]}, "No event is called"),
        ({"events": []}, "at least 1"),
        ({"cameras": []}, "at least 1"),
        ({"heartbeat": 0}, "greater than"),
        ({"host": "mqtt://me:hunter2@broker"}, "only a name or an address"),
        ({"topic": "site/#"}, "between levels"),
        ({"password": "hunter2"}, "username"),
    ],
)
def test_a_setting_that_would_silence_a_subscriber_is_refused(changes, advice):
    with pytest.raises(ValidationError, match=advice) as refusal:
        Config(mqtt=[BROKER | changes])
    assert "hunter2" not in str(refusal.value)


def test_a_phone_cannot_ask_for_commands():
    with pytest.raises(ValidationError, match="only to webhooks and MQTT"):
        Config(notifications=[{"id": "a", "url": "json://localhost", "events": ["command.*"]}])


def test_subscribers_of_different_kinds_cannot_share_an_id():
    with pytest.raises(ValidationError, match="home"):
        Config(mqtt=[BROKER], notifications=[{"id": "home", "url": "json://localhost"}])


def test_a_broker_gets_no_link_to_a_clip_unasked():
    broker = Broker(id="home", host="127.0.0.1")
    unsent = [kind for kind in EVENTS if not broker.wants(kind, ())]
    assert unsent == ["evidence.ready", "command.issued"]
