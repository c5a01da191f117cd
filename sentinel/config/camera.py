"""The settings of one camera."""

from datetime import datetime
from operator import attrgetter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from sentinel.config import checks
from sentinel.config.addresses import with_encoded_login
from sentinel.config.base import Section
from sentinel.config.commands import Commands
from sentinel.config.gloves import ANYONE
from sentinel.config.recognition import Rule
from sentinel.config.schedule import Schedule
from sentinel.config.sensor import RGB, NamedSensor
from sentinel.config.zones import Zone, covers

Identifier = Annotated[str, AfterValidator(checks.identifier)]
Rules = Annotated[
    tuple[Rule, ...],
    Field(min_length=1),
    AfterValidator(checks.unique("gesture", "Keep one rule for each gesture.")),
]
Zones = Annotated[tuple[Zone, ...], Field(max_length=16)]

_WATCH_SETTINGS = attrgetter(
    "id", "url", "username", "password", "check_certificate", "sensor", "rules", "zones", "commands"
)


def _source(typed: SecretStr) -> SecretStr:
    return checks.camera_source(SecretStr(with_encoded_login(typed.get_secret_value())))


class Camera(Section):
    id: Identifier
    """Up to 64 letters, digits, `-` and `_`, and unique. It is stored with alerts and sent to
    subscribers, so keep it when the camera is renamed."""
    name: str = Field(default="", max_length=100)
    """What staff call it. Without one they see the id."""
    location: str = Field(default="", max_length=200)
    """Where to send help. Staff see it with each alert."""
    instructions: str = Field(default="", max_length=2000)
    """What to do about an alert here. Staff see it with each one."""
    url: Annotated[SecretStr, AfterValidator(_source)]
    """An `rtsp://`, `rtsps://`, `http://` or `https://` address, a device number such as `0`, or a
    video file or folder of pictures, which plays in a loop. Use the camera's main stream, because
    hands need the pixels. Cameras are reached directly, never through a proxy."""
    username: str | None = None
    """The camera's login."""
    password: SecretStr | None = None
    """Punctuation needs no percent-encoding here. See docs/cameras.md#passwords."""
    check_certificate: bool = False
    """Refuses an `rtsps://` or `https://` camera whose certificate is not trusted. Few cameras come
    with one that is. See docs/cameras.md#certificates."""
    sensor: NamedSensor = RGB
    """The kind of picture that it gives. See docs/sensors.md."""
    rules: Rules | None = None
    """Replaces the whole of the site's rules for this camera."""
    test: bool = False
    """Marks its alerts as tests. They are still shown, stored and delivered."""
    trial: bool = False
    """Its alerts are stored and shown, but never sound, escalate or reach subscribers."""
    zones: Zones = ()
    """Without any, gestures count in the whole picture. See docs/cameras.md#zones."""
    schedule: Schedule | None = None
    """Without one, it is always armed. See docs/cameras.md#schedules-pauses-and-trials."""
    commands: Commands | None = None
    """Makes it take gesture commands. Only config.yaml can set this. See docs/commands.md."""

    @model_validator(mode="after")
    def _check_encryption(self) -> Self:
        is_encrypted = self.url.get_secret_value().lower().startswith(("rtsps://", "https://"))
        if self.check_certificate and not is_encrypted:
            raise ValueError("Only an rtsps:// or https:// address has a certificate to check.")
        return self

    @model_validator(mode="after")
    def _check_commands(self) -> Self:
        if not self.commands or self.sensor.kind == "rgb":
            return self
        if self.commands.gloves != ANYONE or self.commands.scene_model:
            raise ValueError(
                f"A {self.sensor.kind} camera sees no colours. "
                "In its commands, set gloves to none and leave out scene_model."
            )
        if self.commands.joint or (self.commands.tasks and not self.sensor.shows_hands):
            raise ValueError(f"A {self.sensor.kind} camera cannot read hands for these commands.")
        return self

    @property
    def title(self) -> str:
        return self.name or self.id

    def is_watched_like(self, other: Camera | None) -> bool:
        """Whether one can replace the other without reconnecting, or losing a count under way."""
        return other is not None and _WATCH_SETTINGS(self) == _WATCH_SETTINGS(other)

    def is_armed(self, at: datetime) -> bool:
        return self.schedule is None or self.schedule.is_armed(at)

    def covers(self, x: float, y: float) -> bool:
        """Whether a gesture counts at a point, given as fractions of the picture."""
        return covers(self.zones, x, y)
