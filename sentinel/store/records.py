"""What camera workers report. They import this, so it stays free of the database."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sentinel.events import Alert, TrackView

CameraState = Literal["connecting", "live", "behind", "offline"]


@dataclass(frozen=True, slots=True)
class Sighting:
    """A gesture that met a rule, or kept it met, on a live camera."""

    id: str
    """Becomes the alert's id if it raises one, so writing it twice does no harm."""
    camera_id: str
    camera_name: str
    location: str
    test: bool
    run: str
    """Names the pipeline, since each numbers its tracks afresh."""
    alert: Alert
    seen_at: datetime
    jpeg: bytes

    @property
    def started_at(self) -> datetime:
        """When the first of the counted gestures was made."""
        return self.seen_at - timedelta(seconds=self.alert.gesture.time_s - self.alert.started_s)


@dataclass(frozen=True, slots=True)
class CameraStatus:
    state: CameraState
    detail: str = ""

    @property
    def watched(self) -> bool:
        return self.state in ("live", "behind")


@dataclass(frozen=True, slots=True)
class Preview:
    camera_id: str
    jpeg: bytes
    width: int
    height: int
    """The size of the frame that the tracks are measured in. The JPEG is smaller."""
    tracks: tuple[TrackView, ...]


@dataclass(frozen=True, slots=True)
class DetectorStatus:
    name: str
    notice: str | None
    """Why this is not the detector that was wanted."""
