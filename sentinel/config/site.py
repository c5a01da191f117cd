"""The whole of config.yaml."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from sentinel.config import checks
from sentinel.config.base import Section
from sentinel.config.recognition import Recognition, Rule

Identifier = Annotated[str, AfterValidator(checks.identifier)]
Rules = Annotated[
    tuple[Rule, ...],
    Field(min_length=1),
    AfterValidator(checks.unique("gesture", "Keep one rule for each gesture.")),
]


class Camera(Section):
    id: Identifier
    """Stored with each alert and sent to subscribers, so it should never change."""
    name: str = Field(default="", max_length=100)
    """What staff call it. Without one they see the id."""
    location: str = Field(default="", max_length=200)
    """Where to send help."""
    url: Annotated[SecretStr, AfterValidator(checks.camera_source)]
    """An RTSP or HTTP address, a device number, or a file to play in a loop."""
    username: str | None = None
    password: SecretStr | None = None
    rules: Rules | None = None
    """Replaces the site's rules for this camera."""
    test: bool = False
    """Marks its alerts as tests, on the dashboard and for subscribers."""

    @property
    def title(self) -> str:
        return self.name or self.id


class Webhook(Section):
    id: Identifier
    """Names the subscriber in the log and the outbox, so that its address can change."""
    url: Annotated[SecretStr, AfterValidator(checks.secret_web_address)]
    secret: Annotated[SecretStr, AfterValidator(checks.signing_secret)]
    """Signs each message. The subscriber holds the same one."""


class Server(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    """The address to listen on. Any other than loopback opens the dashboard to the network."""
    port: int = Field(default=8470, ge=0, le=65535)
    """0 takes any free port."""
    public_url: Annotated[str, AfterValidator(checks.site_address)] | None = None
    """The address that staff open, when that is a host name or an HTTPS proxy."""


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
    rules: Rules = (Rule(),)
    webhooks: Annotated[
        tuple[Webhook, ...], AfterValidator(checks.unique("id", "Give each webhook its own id."))
    ] = ()
    server: Server = Server()
    database: Database = Database()
    workers: Workers = Workers()

    def rules_for(self, camera: Camera) -> tuple[Rule, ...]:
        return camera.rules or self.rules
