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
    """`sqlite:///FILE` or `postgresql://USER:PASSWORD@HOST/DATABASE`. Without one, a SQLite file in
    the data folder. See docs/postgresql.md."""


class Workers(Section):
    cameras_per_process: int = Field(default=8, ge=1, le=64)
    """Cameras in one process share one copy of the models. Raising it saves memory, but more
    cameras go blind while one process restarts."""


class Config(Section):
    cameras: Annotated[
        tuple[Camera, ...], AfterValidator(checks.unique("id", "Give each camera its own id."))
    ] = ()
    """A list. These cameras are read-only on the dashboard, where others can be added. See
    docs/cameras.md."""
    recognition: Recognition = Recognition()
    """The models, and where they run."""
    rules: Rules = (Rule(), Rule(gesture=TWO_ARM_WAVE))
    """A list, with one rule for each gesture. An alert is raised when one person makes `gesture`
    `count` times within `window` seconds. By default there are two, for `signal_for_help` and
    `two_arm_wave`, and a list of your own replaces both."""
    webhooks: Annotated[
        tuple[Webhook, ...], AfterValidator(checks.unique("id", "Give each webhook its own id."))
    ] = ()
    """A list of subscribers that get signed JSON over HTTP. See docs/webhooks.md."""
    mqtt: tuple[Broker, ...] = ()
    """A list of brokers. See docs/notifications.md#mqtt."""
    notifications: tuple[Notification, ...] = ()
    """A list of phones, chats and mailboxes. See docs/notifications.md."""
    alarms: Alarms = Alarms()
    """When an alert escalates, and when a fault raises one."""
    evidence: EvidenceSettings = EvidenceSettings()
    """Clips, and gestures that are listed for review. See docs/evidence.md."""
    footage: Footage = Footage()
    """The search of recordings. See docs/footage.md."""
    retention: Retention = Retention()
    """How long, and how much, Sentinel keeps. 0 sets no limit. See docs/retention.md."""
    server: Server = Server()
    """Where and how the dashboard is served. See docs/access.md#reaching-it-from-other-machines."""
    database: Database = Database()
    """Where alerts, accounts and messages are stored."""
    workers: Workers = Workers()
    """The processes that watch cameras. See docs/operations.md#workers."""
    cluster: Cluster = Cluster()
    """For more cameras than one machine carries. See docs/cluster.md."""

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
