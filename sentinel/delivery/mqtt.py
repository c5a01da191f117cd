"""Publishes events, commands and camera states to an MQTT broker, and keeps reconnecting to it."""

import json
import logging
import threading
from collections.abc import Callable

from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from sentinel.config.delivery import Broker
from sentinel.delivery.broker_connection import BrokerConnection
from sentinel.delivery.channel import TIMEOUT_S, DeliveryError
from sentinel.delivery.sensors import Reading, retained
from sentinel.store.commands.records import Errand
from sentinel.store.lane import Letter

log = logging.getLogger(__name__)

_FIRST_RECONNECT_S, _LONGEST_RECONNECT_S = 1.0, 5.0
_LOOK_EVERY_S = 0.5
_FINISH_S = 2.0


class MqttChannel:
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
        self._connection = BrokerConnection(broker, self._note_accepted)
        self._failure: str | None = None
        self._reconnect_s = _FIRST_RECONNECT_S
        self._answered, self._closed = threading.Event(), threading.Event()
        self._linker = threading.Thread(target=self._stay_connected, name="mqtt", daemon=True)
        self._keeper = threading.Thread(target=self._keep_states, name="sensors", daemon=True)
        self._linker.start()
        self._keeper.start()

    def send(self, letter: Letter) -> None:
        self._answered.wait(TIMEOUT_S)
        self._publish(f"events/{letter.type}", letter, TIMEOUT_S)

    def send_command(self, errand: Errand, within_s: float) -> None:
        expiry = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        # For a broker that holds it for an absent client. Some brokers take 0 to mean "never".
        expiry.MessageExpiryInterval = max(int(errand.left_s), 1)
        self._publish(f"commands/{errand.camera_id}", errand.letter, within_s, expiry)

    def close(self) -> None:
        self._closed.set()
        self._keeper.join(_FINISH_S)
        self._connection.close()
        self._linker.join(_FINISH_S)

    def _publish(
        self, subtopic: str, letter: Letter, timeout_s: float, expiry: Properties | None = None
    ) -> None:
        connection = self._connection
        if not connection.is_open:
            raise DeliveryError(self._failure or "the broker has not answered yet")
        payload = json.dumps({"id": letter.id, **json.loads(letter.body)})
        connection.send(f"{self._broker.topic}/{subtopic}", payload, timeout_s, expiry)

    def _stay_connected(self) -> None:
        while True:
            self._note_link(self._connection.run())
            if self._closed.wait(self._reconnect_s):
                return
            self._reconnect_s = min(2 * self._reconnect_s, _LONGEST_RECONNECT_S)
            self._connection = BrokerConnection(self._broker, self._note_accepted)

    def _note_accepted(self) -> None:
        self._reconnect_s = _FIRST_RECONNECT_S
        self._note_link(None)
        # It may have been closed while it was still connecting.
        if self._closed.is_set():
            self._connection.close()

    def _note_link(self, failure: str | None) -> None:
        if not self._closed.is_set():
            if failure and failure != self._failure:
                log.warning('"%s" is out of reach: %s. Retrying.', self._broker.id, failure)
            self._on_link(failure)
        self._failure = failure
        self._answered.set()

    def _keep_states(self) -> None:
        while not self._closed.wait(_LOOK_EVERY_S):
            if (connection := self._connection).is_open:
                connection.retain(retained(self._broker, self._read_sensors()))
