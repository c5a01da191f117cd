"""Link-local addresses are judged alone. Where a test connects, loopback plays their part."""

import socket
import sys
from contextlib import closing
from ipaddress import ip_address

import pytest
from pydantic import ValidationError

from sentinel.config.delivery import Broker, Notification, Webhook, is_link_local
from sentinel.delivery import connections
from sentinel.delivery.channel import DeliveryError
from sentinel.delivery.connections import LinkLocalError, guarded_attempt
from sentinel.delivery.mqtt import MqttChannel
from sentinel.delivery.notification import NotificationChannel
from sentinel.delivery.webhook import WebhookChannel
from sentinel.store.bodies import TEST
from sentinel.store.outbox import new_letter
from tests.support.receiver import SECRET, receiving
from tests.support.subscribers import trickling

LETTER = new_letter("dispatch", TEST, '{"type": "subscriber.test"}')
LINK_LOCAL = ["169.254.7.7", "fe80::7", "fe80::7%1", "::ffff:169.254.7.7", "64:ff9b::a9fe:707"]


def by_webhook(place, **options):
    return WebhookChannel(Webhook(id="a", url=f"http://{place}", secret=SECRET), **options)


def by_apprise(place, **options):
    return NotificationChannel(Notification(id="a", url=f"json://{place}"), **options)


def by_mqtt(place):
    host, port = place.removesuffix("/hook").split(":")
    return MqttChannel(Broker(id="a", host=host, port=port), list, lambda _: None)


def place_of(receiver):
    return receiver.url.removeprefix("http://")


@pytest.mark.parametrize("host", LINK_LOCAL)
def test_a_link_local_address_is_refused_in_the_configuration(host):
    url = f"http://[{host}]/" if ":" in host else f"http://{host}/"
    with pytest.raises(ValidationError, match="Link-local"):
        Webhook(id="a", url=url, secret=SECRET)
    with pytest.raises(ValidationError, match="Link-local"):
        Broker(id="a", host=host)


@pytest.mark.parametrize("host", ["192.168.1.9", "10.0.0.9", "127.0.0.1", "fd12::9", "nvr.local"])
def test_lan_addresses_are_normal(host):
    assert not is_link_local(host)
    assert Broker(id="a", host=host).host == host


@pytest.mark.parametrize("host", [*LINK_LOCAL, "2851997447", "0xa9.0xfe.7.7"])
def test_a_resolved_link_local_address_is_refused_for_deliveries_only(host):
    with socket.socket() as unconnected:
        # Only the event that comes before a connection is raised.
        event = "socket.connect", unconnected, (host, 80)
        with guarded_attempt(30), pytest.raises(LinkLocalError):
            sys.audit(*event)
        sys.audit(*event)


@pytest.mark.parametrize("channel", [by_webhook, by_apprise, by_mqtt])
def test_every_channel_checks_what_a_name_resolves_to(channel, monkeypatch):
    monkeypatch.setattr(connections, "is_link_local", lambda host: ip_address(host).is_loopback)
    with (
        receiving(signed=False) as receiver,
        closing(channel(place_of(receiver).replace("127.0.0.1", "localhost"))) as opened,
        pytest.raises(DeliveryError, match="link-local"),
    ):
        opened.send(LETTER)
    assert receiver.requests == []


@pytest.mark.parametrize("channel", [by_webhook, by_apprise])
def test_neither_a_proxy_nor_a_redirect_takes_a_message_elsewhere(channel, monkeypatch):
    with (
        receiving(signed=False) as elsewhere,
        receiving(lambda: 307, {"location": elsewhere.url}, signed=False) as receiver,
    ):
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url.removesuffix("/hook"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with (
            closing(channel(f"{place_of(receiver)}?redirect=yes")) as opened,
            pytest.raises(DeliveryError, match="307"),
        ):
            opened.send(LETTER)
    assert (len(receiver.requests), elsewhere.requests) == (1, [])


@pytest.mark.parametrize("channel", [by_webhook, by_apprise])
def test_a_trickled_answer_is_cut_off(channel):
    with (
        trickling() as port,
        closing(channel(f"127.0.0.1:{port}", timeout_s=0.5)) as opened,
        pytest.raises(DeliveryError, match="no answer"),
    ):
        opened.send(LETTER)
