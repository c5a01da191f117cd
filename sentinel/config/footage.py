"""The settings for recorded footage."""

from pathlib import Path

from pydantic import Field

from sentinel.config.base import Section
from sentinel.config.sensor import RGB, NamedSensor

_GB = 10**9


class Footage(Section):
    folders: tuple[Path, ...] = ()
    """Folders on the server from which operators may pick recordings. They are only read, and a
    link that leads out of them is not followed."""
    max_upload_gb: float = Field(default=20, ge=0, le=10_000)
    """The largest upload. 0 allows none."""
    keep_free_gb: float = Field(default=2, ge=0, le=10_000)
    """An upload that would leave less disk than this is refused, since live alerts need it."""
    jobs: int | None = Field(default=None, ge=1, le=1024)
    """The most cores that the server analyses recordings on, each with its own copy of the models.
    Without it, all."""
    sensor: NamedSensor = RGB
    """What made the recordings. `sentinel analyze --sensor` overrides it."""

    @property
    def max_upload_bytes(self) -> int:
        return round(self.max_upload_gb * _GB)

    @property
    def keep_free_bytes(self) -> int:
        return round(self.keep_free_gb * _GB)
