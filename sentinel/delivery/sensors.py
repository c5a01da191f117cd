"""Each camera's state as retained MQTT topics, and how Home Assistant discovers them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy.exc import SQLAlchemyError

from sentinel.config.delivery import Broker
from sentinel.store.alerts import Alerts
from sentinel.store.board import Board
from sentinel.store.records import Sighting

_SENSORS = {"alert": ("Alert", "safety"), "problem": ("Problem", "problem")}


@dataclass(frozen=True, slots=True)
class Reading:
    camera_id: str
    name: str
    alert: bool
    problem: bool


class Sensors:
    """Read from the present state, since events that are retried arrive out of order."""

    def __init__(
        self, board: Board, alerts: Alerts, unstored: Callable[[], list[Sighting]]
    ) -> None:
        self._board = board
        self._alerts = alerts
        self._unstored = unstored
        self._revision = ""
        self._alerting: set[str] = set()

    def read(self) -> list[Reading]:
        unstored = {each.camera_id for each in self._unstored() if not each.trial}
        revision = self._alerts.changes.revision
        if revision != self._revision and not unstored:
            with suppress(SQLAlchemyError):
                self._alerting, self._revision = self._alerts.cameras_with_open_alerts(), revision
        alerting = self._alerting | unstored
        return [
            Reading(camera.id, camera.title, camera.id in alerting, status.fault is not None)
            for camera, status in self._board.standing()
        ]


def status_topic(broker: Broker) -> str:
    return f"{broker.topic}/status"


def own_topics(broker: Broker) -> list[str]:
    """Filters that match whatever `retained` may ever have given."""
    return [_state_topic(broker, "+", "+"), _discovery_topic(broker, "+")]


def retained(broker: Broker, readings: list[Reading]) -> dict[str, str]:
    """Payloads by topic."""
    payloads = {}
    for reading in readings:
        if broker.cameras and reading.camera_id not in broker.cameras:
            continue
        for sensor, is_on in (("alert", reading.alert), ("problem", reading.problem)):
            if broker.discovery:
                topic = _discovery_topic(broker, f"{reading.camera_id}_{sensor}")
                payloads[topic] = json.dumps(_description(broker, reading, sensor))
            payloads[_state_topic(broker, reading.camera_id, sensor)] = "ON" if is_on else "OFF"
    return payloads


def _description(broker: Broker, reading: Reading, sensor: str) -> dict[str, object]:
    name, device_class = _SENSORS[sensor]
    device_id = f"{_node(broker)}_{reading.camera_id}"
    return {
        "name": name,
        "unique_id": f"{device_id}_{sensor}",
        "device_class": device_class,
        "state_topic": _state_topic(broker, reading.camera_id, sensor),
        "availability_topic": status_topic(broker),
        "device": {"identifiers": [device_id], "name": reading.name, "manufacturer": "Sentinel"},
        "origin": {"name": "Sentinel"},
    }


def _state_topic(broker: Broker, camera_id: str, sensor: str) -> str:
    return f"{broker.topic}/cameras/{camera_id}/{sensor}"


def _discovery_topic(broker: Broker, entity: str) -> str:
    return f"{broker.discovery_topic}/binary_sensor/{_node(broker)}/{entity}/config"


def _node(broker: Broker) -> str:
    return broker.topic.replace("/", "_")
