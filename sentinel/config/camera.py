"""The settings of one camera."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from sentinel.config import checks
from sentinel.config.base import Section
from sentinel.config.recognition import Rule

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
