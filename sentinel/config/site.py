"""The whole of config.yaml."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from sentinel.config import checks
from sentinel.config.alarms import Alarms
from sentinel.config.base import Section
from sentinel.config.camera import Camera, Rules
from sentinel.config.cluster import Cluster
from sentinel.config.delivery import Broker, Notification, Subscriber, Webhook
from sentinel.config.evidence import EvidenceSettings
from sentinel.config.footage import Footage
from sentinel.config.recognition import Recognition, Rule
from sentinel.config.retention import Retention
from sentinel.config.server import Server
from sentinel.events import TWO_ARM_WAVE


class Database(Section):
    url: Annotated[SecretStr, AfterValidator(checks.database_address)] | None = None
    """Without one, a SQLite file in the data folder."""


class Workers(Section):
    cameras_per_process: int = Field(default=8, ge=1, le=64)
    """Raising it saves memory, but more cameras go blind while one process restarts."""


class Config(Section):
    cameras: Annotated[
        tuple[Camera, ...], AfterValidator(checks.unique("id", "Give each camera its own id."))
    ] = ()
    recognition: Recognition = Recognition()
    rules: Rules = (Rule(), Rule(gesture=TWO_ARM_WAVE))
    webhooks: Annotated[
        tuple[Webhook, ...], AfterValidator(checks.unique("id", "Give each webhook its own id."))
    ] = ()
    mqtt: tuple[Broker, ...] = ()
    notifications: tuple[Notification, ...] = ()
    alarms: Alarms = Alarms()
    evidence: EvidenceSettings = EvidenceSettings()
    footage: Footage = Footage()
    retention: Retention = Retention()
    server: Server = Server()
    database: Database = Database()
    workers: Workers = Workers()
    cluster: Cluster = Cluster()

    def rules_for(self, camera: Camera) -> tuple[Rule, ...]:
        rules = camera.rules or self.rules
        implied = camera.commands.alert_rules if camera.commands else ()
        return (*rules, *(it for it in implied if all(it.gesture != own.gesture for own in rules)))

    @property
    def subscribers(self) -> tuple[Subscriber, ...]:
        return (*self.webhooks, *self.mqtt, *self.notifications)

    @model_validator(mode="after")
    def _check_subscribers(self) -> Self:
        ids = [each.id for each in self.subscribers]
        if twice := next((each for each in ids if ids.count(each) > 1), None):
            raise ValueError(f'Two subscribers have the id "{twice}". Give each its own.')
        return self
