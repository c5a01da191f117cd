"""Publishes events and camera states to an MQTT broker, which announces it if Sentinel dies."""

import json
import logging
import sys
import threading
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion, MessageState
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from sentinel.config.delivery import Broker
from sentinel.delivery.channel import TIMEOUT_S, DeliveryError
from sentinel.delivery.connections import explain, guard_this_thread
from sentinel.delivery.sensors import Reading, own_topics, retained, status_topic
from sentinel.store.commands.records import Errand
from sentinel.store.lane import Letter

log = logging.getLogger(__name__)

_KEEPALIVE_S = 15
_LONGEST_RECONNECT_S = 5
_LOOK_EVERY_S = 0.5
_FINISH_S = 2.0
_MOST_QUEUED = 5000


class _DirectClient(Client):
    def _get_proxy(self) -> None:
        """A proxy would connect on our behalf, past the check on addresses."""

    def forget(self, mid: int) -> None:
        """paho would send an unconfirmed message on its next connection, however much later."""
        with self._out_message_mutex:
            message = self._out_messages.pop(mid, None)
            if message and message.state == MessageState.MQTT_MS_WAIT_FOR_PUBACK:
                self._inflight_messages -= 1


class MqttChannel:
    """Speaks MQTT 5, since before it a broker acknowledges even the messages that it refuses."""

    def __init__(
        self,
        broker: Broker,
        read_sensors: Callable[[], list[Reading]],
        on_link: Callable[[str | None], None],
    ) -> None:
        """`on_link` is told why the broker is out of reach, or None once it is connected."""
        self._broker = broker
        self._read_sensors = read_sensors
        self._on_link = on_link
        self._changed = threading.Condition()
        self._connected = False
        self._failure: str | None = None
        self._receipts: dict[int, dict[int, ReasonCode]] = {}
        """For each thread that awaits one, all that have come since it published."""
        self._at_broker: dict[str, str] = {}
        self._closed = threading.Event()
        self._client = self._new_client()
        self._client.loop_start()
        self._thread = threading.Thread(target=self._keep_states, name="sensors", daemon=True)
        self._thread.start()

    def send(self, letter: Letter) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._connected or self._failure, TIMEOUT_S)
        self._publish(f"events/{letter.type}", letter, TIMEOUT_S)

    def send_command(self, errand: Errand, within_s: float) -> None:
        expiry = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        # For a broker that holds it for an absent client. Some brokers take 0 to mean "never".
        expiry.MessageExpiryInterval = max(int(errand.left_s), 1)
        self._publish(f"commands/{errand.camera_id}", errand.letter, within_s, expiry)

    def _publish(
        self, subtopic: str, letter: Letter, timeout_s: float, expiry: Properties | None = None
    ) -> None:
        topic = f"{self._broker.topic}/{subtopic}"
        payload = json.dumps({"id": letter.id, **json.loads(letter.body)})
        with self._changed:
            if not self._connected:
                raise DeliveryError(self._failure or "the broker has not answered yet")
            receipts = self._receipts[threading.get_ident()] = {}
        # Not under our lock: paho holds its own while it calls us.
        sent = self._client.publish(topic, payload, qos=1, properties=expiry)
        with self._changed:
            self._changed.wait_for(lambda: sent.mid in receipts or not self._connected, timeout_s)
            del self._receipts[threading.get_ident()]
        if sent.mid not in receipts:
            if expiry:
                self._client.forget(sent.mid)
            raise DeliveryError("the broker did not confirm it")
        if receipts[sent.mid].is_failure:
            raise DeliveryError(f"the broker refused it: {str(receipts[sent.mid]).lower()}")

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_FINISH_S)
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
        # It waits for a connection attempt to end, which can take longer than a stop may.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(_FINISH_S)

    def _new_client(self) -> _DirectClient:
        broker = self._broker
        client = _DirectClient(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        client.username_pw_set(
            broker.username, broker.password.get_secret_value() if broker.password else None
        )
        if broker.tls:
            client.tls_set()
        client.will_set(status_topic(broker), "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, _LONGEST_RECONNECT_S)
        client.max_queued_messages_set(_MOST_QUEUED)
        client.on_pre_connect = lambda *_: guard_this_thread()
        # paho passes no cause, but calls this while it is handling the error.
        client.on_connect_fail = lambda *_: self._note_link(explain(sys.exception()))
        client.on_connect = self._on_connect
        client.on_disconnect = lambda *_: self._note_link(self._failure or "the broker hung up")
        client.on_publish = self._on_publish
        client.on_message = self._on_message
        client.connect_async(
            broker.host, broker.port or (8883 if broker.tls else 1883), _KEEPALIVE_S
        )
        return client

    def _on_connect(
        self, client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any
    ) -> None:
        if code.is_failure:
            self._note_link(f"the broker refused the connection: {str(code).lower()}")
            return
        client.publish(status_topic(self._broker), "online", qos=1, retain=True)
        # The broker answers with what it retains, so that removed cameras can be withdrawn.
        options = SubscribeOptions(noLocal=True)
        client.subscribe([(topic, options) for topic in own_topics(self._broker)])
        self._note_link(None)

    def _note_link(self, failure: str | None) -> None:
        if not self._closed.is_set():
            if failure and failure != self._failure:
                log.warning('"%s" is out of reach: %s. Retrying.', self._broker.id, failure)
            self._on_link(failure)
        with self._changed:
            self._connected, self._failure, self._at_broker = failure is None, failure, {}
            self._changed.notify_all()

    def _on_publish(self, _client: Client, _data: Any, mid: int, code: ReasonCode, _: Any) -> None:
        with self._changed:
            for receipts in self._receipts.values():
                receipts[mid] = code
            self._changed.notify_all()

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        if message.retain:
            with self._changed:
                self._at_broker.setdefault(message.topic, message.payload.decode(errors="replace"))

    def _keep_states(self) -> None:
        while not self._closed.wait(_LOOK_EVERY_S):
            wanted = retained(self._broker, self._read_sensors())
            with self._changed:
                if not self._connected:
                    continue
                before, self._at_broker = self._at_broker, dict(wanted)
            # An empty payload deletes a retained topic.
            for topic, payload in (dict.fromkeys(before, "") | wanted).items():
                if payload != before.get(topic):
                    self._client.publish(topic, payload, qos=1, retain=True)
