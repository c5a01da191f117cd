"""What the camera routes take and give. No output has a field that could hold a password."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from sentinel.config.camera import Identifier, Rules, Zones
from sentinel.config.editing import page_source
from sentinel.config.recognition import Rule
from sentinel.config.schedule import Schedule
from sentinel.config.sensor import SensorName
from sentinel.config.zones import Zone
from sentinel.server.api.base import Input, Line, Output, Text
from sentinel.store.cameras import Origin
from sentinel.store.reach import Grade
from sentinel.store.records import CameraState

LONGEST_PAUSE_MINUTES = 24 * 60


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("Leave out control characters")
    return text


Source = Annotated[str, Field(max_length=1000), AfterValidator(page_source)]
Credential = Annotated[str, Field(max_length=200), AfterValidator(_printable)]


class SourceChange(Input):
    url: Source = Field(default_factory=str)
    """An RTSP or HTTP address, or a device number."""
    username: Credential = ""
    password: Credential = ""
    """Left out, the stored one is kept, unless the scheme, host or port changes."""
    check_certificate: bool = False
    """Refuses an rtsps:// or https:// camera whose certificate is not trusted."""
    sensor: SensorName = "rgb"

    def given(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.model_fields_set}


class NewSource(SourceChange):
    url: Source


class CameraChange(SourceChange):
    """Keys left out keep their values."""

    name: Annotated[Line, Field(max_length=100)] = ""
    location: Line = ""
    instructions: Text = ""
    trial: bool = False
    test: bool = False
    zones: Zones = ()
    schedule: Schedule | None = None
    """Null arms it at all times."""
    rules: Rules | None = None
    """Null uses the site's rules."""


class NewCamera(CameraChange):
    id: Identifier
    url: Source


class PauseIn(Input):
    minutes: int = Field(ge=1, le=LONGEST_PAUSE_MINUTES)
    reason: Line = ""


class PauseOut(Output):
    by: str
    until: datetime
    reason: str


class CameraSummary(Output):
    id: str
    title: str
    location: str
    origin: Origin
    """Where it is edited: config.yaml or the page."""
    hides_file_entry: bool
    """config.yaml has a camera of the same id, which is not used."""
    problem: str
    state: CameraState
    detail: str
    pause: PauseOut | None
    resumes_at: datetime | None
    """When a paused or disarmed camera will next be watched."""
    sensor: SensorName
    trial: bool
    test: bool
    zones: list[Zone]
    schedule: Schedule | None
    rules: list[Rule] | None


class CameraList(Output):
    cameras: list[CameraSummary]


class CameraSettings(CameraSummary):
    name: str
    instructions: str
    address: str
    """Only the scheme, host and port, since a path or query can hold a password."""
    username: str
    has_password: bool
    check_certificate: bool


class CameraOptions(Output):
    gestures: list[str]
    site_rules: list[Rule]
    time_zones: list[str]


class PersonSize(Output):
    box: list[float]
    """Left, top, right and bottom, as fractions of the picture."""
    hand_px: int
    grade: Grade


class CameraPicture(Output):
    jpeg: str
    """In base64, and smaller than the stream."""
    width: int
    height: int
    people: list[PersonSize] = Field(default_factory=list)


class CameraTest(Output):
    picture: CameraPicture | None = None
    failure: str | None = None
    """Why there is no picture, and what to check."""


class ReachCell(Output):
    column: int
    row: int
    hand_px: int
    grade: Grade


class ReachOut(Output):
    columns: int
    rows: int
    readable_px: int
    ample_px: int
    cells: list[ReachCell]
    """Only those in which someone has been seen."""


class CameraView(Output):
    picture: CameraPicture | None
    """Asking starts the pictures, so the first answer may have none."""
    reach: ReachOut
