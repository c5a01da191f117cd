"""One connection to an MQTT broker, which announces it if Sentinel dies."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from sentinel.config.delivery import Broker
from sentinel.delivery.channel import DeliveryError
from sentinel.delivery.connections import explain, guard_this_thread
from sentinel.delivery.mqtt_client import MqttClient
from sentinel.delivery.sensors import own_topics, status_topic

_KEEPALIVE_S = 15
_MOST_STATES_IN_FLIGHT = 10
"""Raising it speeds up a distant broker, but an alert may wait behind this many."""
_HUNG_UP = "the broker hung up"
_UNCONFIRMED = "the broker did not confirm it"


class BrokerConnection:
    """Speaks MQTT 5, since before it a broker acknowledges even the messages that it refuses.

    It is never resumed, or paho would send what was unconfirmed again, however much later.
    """

    def __init__(self, broker: Broker, on_accepted: Callable[[], None]) -> None:
        self._broker = broker
        self._on_accepted = on_accepted
        self._changed = threading.Condition()
        self._ending: str | None = None
        self._most_in_flight = self._in_flight = 0
        self._receipts: dict[int, dict[int, ReasonCode]] = {}
        """For each thread that awaits one, all that have come since it published."""
        self._at_broker: dict[str, str] = {}
        self._client = MqttClient(CallbackAPIVersion.VERSION2, protocol=MQTTv5)

    @property
    def is_open(self) -> bool:
        return bool(self._most_in_flight) and not self._ending

    def run(self) -> str:
        """Connects, and once the connection has ended says why."""
        try:
            self._converse()
        except OSError as error:
            return self._end(explain(error))
        return self._end(_HUNG_UP)

    def send(
        self, topic: str, payload: str, timeout_s: float, properties: Properties | None = None
    ) -> None:
        """Raises DeliveryError unless the broker takes it."""
        give_up_s = time.monotonic() + timeout_s
        with self._changed:
            if not self._take_room(math.inf, timeout_s):
                raise DeliveryError(self._ending or _UNCONFIRMED)
            receipts = self._receipts[threading.get_ident()] = {}
        # Not under our lock: paho holds its own while it calls us.
        mid = self._client.publish(topic, payload, qos=1, properties=properties).mid
        with self._changed:
            left_s = give_up_s - time.monotonic()
            self._changed.wait_for(lambda: mid in receipts or self._ending, left_s)
            del self._receipts[threading.get_ident()]
        if mid not in receipts:
            raise DeliveryError(self._ending or _UNCONFIRMED)
        if receipts[mid].is_failure:
            raise DeliveryError(f"the broker refused it: {str(receipts[mid]).lower()}")

    def retain(self, wanted: dict[str, str]) -> None:
        """Makes these payloads, by topic, all that the broker retains of ours."""
        wanted = {status_topic(self._broker): "online"} | wanted
        with self._changed:
            before, self._at_broker = self._at_broker, dict(wanted)
        # An empty payload deletes a retained topic.
        for topic, payload in (wanted | dict.fromkeys(before.keys() - wanted, "")).items():
            if payload != before.get(topic) and self._take_room(_MOST_STATES_IN_FLIGHT, None):
                self._client.publish(topic, payload, qos=1, retain=True)

    def close(self) -> None:
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))

    def _take_room(self, most: float, timeout_s: float | None) -> bool:
        """paho ignores the broker's Receive Maximum, and a broker may hang up on any excess."""
        with self._changed:
            has_room = self._changed.wait_for(
                lambda: self._ending or self._in_flight < min(most, self._most_in_flight), timeout_s
            )
            if not has_room or self._ending:
                return False
            self._in_flight += 1
            return True

    def _converse(self) -> None:
        broker, client = self._broker, self._client
        password = broker.password.get_secret_value() if broker.password else None
        client.username_pw_set(broker.username, password)
        if broker.tls:
            client.tls_set()
        client.will_set(status_topic(broker), "offline", qos=1, retain=True)
        # No limit, so that paho holds nothing back to send after its sender has given up.
        client.max_inflight_messages = 0
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_publish, client.on_message = self._on_publish, self._on_message
        guard_this_thread()
        client.converse(broker.host, broker.port or (8883 if broker.tls else 1883), _KEEPALIVE_S)

    def _on_connect(
        self, client: Client, _data: Any, _flags: Any, code: ReasonCode, terms: Properties | None
    ) -> None:
        if code.is_failure:
            self._end(f"the broker refused the connection: {str(code).lower()}")
            return
        status = status_topic(self._broker)
        client.publish(status, "online", qos=1, retain=True)
        # The broker answers with what it retains, so that removed cameras can be withdrawn.
        topics = [status, *own_topics(self._broker)]
        client.subscribe([(topic, SubscribeOptions(noLocal=True)) for topic in topics])
        with self._changed:
            self._in_flight, self._most_in_flight = 1, getattr(terms, "ReceiveMaximum", 0xFFFF)
            self._at_broker[status] = "online"
        self._on_accepted()

    def _on_disconnect(
        self, _client: Client, _data: Any, flags: Any, code: ReasonCode, _: Any
    ) -> None:
        if flags.is_disconnect_packet_from_server and code.is_failure:
            self._end(f"{_HUNG_UP}: {str(code).lower()}")

    def _end(self, reason: str) -> str:
        """Gives the first reason."""
        with self._changed:
            self._ending = self._ending or reason
            self._changed.notify_all()
            return self._ending

    def _on_publish(self, _client: Client, _data: Any, mid: int, code: ReasonCode, _: Any) -> None:
        with self._changed:
            self._in_flight -= 1
            for receipts in self._receipts.values():
                receipts[mid] = code
            self._changed.notify_all()

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        payload = message.payload.decode(errors="replace")
        with self._changed:
            if message.retain:
                self._at_broker.setdefault(message.topic, payload)
            # The will of an earlier connection comes only once the broker has given up on that.
            elif message.topic == status_topic(self._broker):
                self._at_broker[message.topic] = payload
