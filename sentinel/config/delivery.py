"""The subscribers: webhooks, MQTT brokers, and phones, chats and mailboxes."""

import re
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Annotated, ClassVar, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from sentinel.config import checks
from sentinel.config.base import Section
from sentinel.config.camera import Identifier

ALERT_EVENTS = (
    "alert.raised",
    "alert.escalated",
    "alert.acknowledged",
    "alert.taken_over",
    "alert.resolved",
    "alert.corrected",
)
COMMAND = "command.issued"
EVENTS = (
    *ALERT_EVENTS,
    "evidence.ready",
    "camera.lost",
    "camera.back",
    "system.raised",
    "system.acknowledged",
    "system.cleared",
    COMMAND,
)

_NAT64 = ip_network("64:ff9b::/96")


def is_link_local(host: str) -> bool:
    """Cloud machines hand out their credentials on such an address. False for a name."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    return address.is_link_local


def _not_link_local(host: str) -> str:
    if is_link_local(host):
        raise ValueError("Link-local addresses are refused. Give the receiver's network address.")
    return host


def _webhook_address(address: SecretStr) -> SecretStr:
    _not_link_local(urlsplit(checks.web_address(address.get_secret_value())).hostname or "")
    return address


def _broker_host(host: str) -> str:
    if not re.fullmatch(
        r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-fA-F.]*:[0-9a-fA-F.]*:[\w:.%]*", host
    ):
        raise ValueError('Give only a name or an address, such as "broker.example.org".')
    return _not_link_local(host)


def _topic(topic: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+)*", topic):
        raise ValueError('Use letters, digits, "-" and "_", with "/" between levels.')
    return topic


def _matches(event: str, pattern: str) -> bool:
    """Commands move vehicles, so only those who ask for them by name get them."""
    return fnmatchcase(event, pattern) and (event != COMMAND or pattern.startswith("command"))


def _known_event(pattern: str) -> str:
    if not any(_matches(event, pattern) for event in EVENTS):
        raise ValueError(f'No event is called "{pattern}". Choose from {", ".join(EVENTS)}.')
    return pattern


Events = Annotated[tuple[Annotated[str, AfterValidator(_known_event)], ...], Field(min_length=1)]
SigningSecret = Annotated[SecretStr, AfterValidator(checks.signing_secret)]
Topic = Annotated[str, Field(max_length=200), AfterValidator(_topic)]


class Subscriber(Section):
    kind: ClassVar[str] = "subscriber"

    id: Identifier
    """Names it in the log. No two subscribers of any kind share one. Waiting messages belong to the
    id, so they follow a corrected address."""
    events: Events = ("*",)
    """The types that it is sent. A `*` stands for any text, as in `alert.*`, but alone it leaves
    out commands. See docs/webhooks.md#events."""
    cameras: Annotated[tuple[Identifier, ...], Field(min_length=1)] | None = None
    """The ids of the cameras to hear about. Without it, all. Events about no camera, such as a full
    disk, always pass."""
    heartbeat: float | None = Field(default=None, ge=1, le=86400)
    """Seconds between the messages that say that Sentinel is running."""

    def wants(self, event_type: str, camera_ids: tuple[str, ...]) -> bool:
        if self.cameras and camera_ids and set(self.cameras).isdisjoint(camera_ids):
            return False
        return any(_matches(event_type, pattern) for pattern in self.events)


class Webhook(Subscriber):
    kind = "webhook"

    url: Annotated[SecretStr, AfterValidator(_webhook_address)]
    """An `http://` or `https://` address. One on the local network is fine, but a link-local one is
    refused."""
    secret: SigningSecret
    """Signs each message, and the subscriber holds the same one. It is `whsec_` and at least 24
    random bytes in base64: `echo whsec_$(openssl rand -base64 32)`."""
    previous_secret: SigningSecret | None = None
    """Signs each message too, until the subscriber has changed to `secret`."""
    events: Events = ALERT_EVENTS
    """The types that it is sent. A receiver may send help for every message, so it gets no others
    unasked. A `*` stands for any text, also in types that later versions add, but alone it leaves
    out commands. See docs/webhooks.md#events."""


class Broker(Subscriber):
    kind = "mqtt"

    host: Annotated[str, AfterValidator(_broker_host)]
    """A name or an address. The broker must speak MQTT 5."""
    events: Events = ("alert.*", "camera.*", "system.*")
    """The types that it is sent. `evidence.ready` must be asked for, since whoever reads the
    broker could open its links. A `*` stands for any text, but alone it leaves out commands. See
    docs/webhooks.md#events."""
    port: int | None = Field(default=None, ge=1, le=65535)
    """Without one, 1883, or 8883 with `tls`."""
    username: str | None = None
    """The broker's login."""
    password: SecretStr | None = None
    """It needs a `username`."""
    tls: bool = False
    """Encrypts, and checks the broker's certificate. For your own authority, set
    `SSL_CERT_FILE`."""
    topic: Topic = "sentinel"
    """Begins every topic. Each Sentinel on one broker needs its own."""
    discovery: bool = True
    """Announces each camera's sensors to Home Assistant."""
    discovery_topic: Topic = "homeassistant"
    """Begins the topics of those announcements."""

    @model_validator(mode="after")
    def _check_login(self) -> Self:
        if self.password and not self.username:
            raise ValueError("Give the username that goes with the password.")
        return self


class Notification(Subscriber):
    kind = "notification"

    url: SecretStr
    """An Apprise address, such as `ntfys://ntfy.example.org/guards`."""
    events: Events = (
        "alert.raised",
        "alert.escalated",
        "alert.resolved",
        "system.raised",
        "system.cleared",
    )
    """The types that it is sent. Commands cannot be among them. See docs/webhooks.md#events."""

    @model_validator(mode="after")
    def _check_events(self) -> Self:
        if self.wants(COMMAND, ()):
            raise ValueError("Commands go only to webhooks and MQTT. Take them out of its events.")
        return self
