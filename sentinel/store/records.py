"""What camera workers report. They import this, so it stays free of the database."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sentinel.commands import Command, Prompt
from sentinel.events import SIGNAL_FOR_HELP, Alert, Gesture, TrackView
from sentinel.geometry import Box
from sentinel.video.packets import Packet

CameraState = Literal["connecting", "live", "behind", "offline", "paused", "disarmed"]
CameraFault = Literal["lost", "black", "covered", "frozen", "slow"]

RECENT_S = 10.0


def is_hand_signal(gesture: Gesture) -> bool:
    """Any other gesture is made with the arms."""
    return gesture.name == SIGNAL_FOR_HELP or gesture.hand_box is not None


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
    instructions: str = ""
    trial: bool = False
    width: int = 0
    height: int = 0
    """The size of the picture that the alert's boxes are measured in, or 0 if it is unknown."""

    @property
    def started_at(self) -> datetime:
        """When the first of the counted gestures was made."""
        return self.seen_at - timedelta(seconds=self.alert.gesture.time_s - self.alert.started_s)


@dataclass(frozen=True, slots=True)
class PossibleSighting:
    """Too few gestures for an alert, on a live camera."""

    sighting: Sighting
    """What an operator would raise. Its id is also its clip's."""
    folds: int

    @property
    def id(self) -> str:
        return self.sighting.id

    @property
    def seen_at(self) -> datetime:
        return self.sighting.seen_at


@dataclass(frozen=True, slots=True)
class Fold:
    """When one gesture was made, and where."""

    time_s: float
    hand: Box
    """As fractions of the picture's width and height. With `is_body`, it is the whole person."""
    confidence: float
    is_body: bool = False

    @classmethod
    def of(cls, gesture: Gesture, width: int, height: int) -> Fold:
        x1, y1, x2, y2 = map(float, gesture.hand_box or gesture.box)
        hand = Box(x1 / width, y1 / height, x2 / width, y2 / height)
        is_body = not is_hand_signal(gesture)
        return cls(float(gesture.time_s), hand, float(gesture.confidence), is_body)


@dataclass(frozen=True, slots=True)
class ClipSubject:
    """What a clip shows. Times in seconds are the camera's media time."""

    id: str
    camera_id: str
    run: str
    track: int
    gesture: str
    possible: bool
    first_seen_at: datetime
    last_seen_at: datetime
    """Of the sightings in it. They tell which alerts it belongs to."""
    zero_at: datetime
    """When media time was 0."""
    start_s: float
    end_s: float
    folds: tuple[Fold, ...]


@dataclass(frozen=True, slots=True)
class ClipPart:
    """The next packets of a clip. Parts are small, so that no alert queues behind one."""

    subject: ClipSubject
    packets: tuple[Packet, ...]
    last: bool


@dataclass(frozen=True, slots=True)
class CommandReport:
    """From a camera that takes commands. With no news, it says that frames are being analysed."""

    camera_id: str
    at_s: float
    """When its frame arrived, on the monotonic clock that every process shares."""
    round: int
    """The camera's round when its pipeline last forgot what the operator had begun."""
    news: tuple[Command | Prompt, ...] = ()


Finding = Sighting | PossibleSighting | ClipPart | CommandReport


@dataclass(frozen=True, slots=True)
class CameraStatus:
    state: CameraState
    detail: str = ""
    fault: CameraFault | None = None
    """Why a signal could be missed. It is "lost" from the first moment of an outage."""

    @classmethod
    def lost(cls, cause: str) -> CameraStatus:
        return cls("offline", cause, "lost")

    @property
    def watched(self) -> bool:
        return self.state in ("live", "behind")


class Counts(NamedTuple):
    frames_analysed: int = 0
    frames_skipped: int = 0
    searches_declined: int = 0
    glances_declined: int = 0
    frames_unchanged: int = 0


@dataclass(frozen=True, slots=True)
class CameraLoad:
    total: Counts
    """Since its worker began to watch it."""
    recent: Counts
    """In the last `RECENT_S`."""
    delay_s: float
    """The longest in that time from a picture's arrival to its analysis."""


@dataclass(frozen=True, slots=True)
class Preview:
    camera_id: str
    jpeg: bytes
    width: int
    height: int
    """The size of the frame that the tracks are measured in. The JPEG is smaller."""
    tracks: tuple[TrackView, ...]
    run: str = ""
    """The pipeline that numbered the tracks."""


@dataclass(frozen=True, slots=True)
class DetectorStatus:
    name: str
    notice: str | None
    """Why this is not the detector that was wanted."""


@dataclass(frozen=True, slots=True)
class Machine:
    id: str
    name: str
    address: str
    """Empty outside a cluster."""
    is_alive: bool
    cores: float
    """Those that cameras may take."""
    cameras: tuple[str, ...] = ()
    cores_used: float = 0.0
    """By its camera workers, in the last `RECENT_S`."""
    cores_reserved: float = 0.0
    clock_ahead_s: float = 0.0
    """Of the server's. It is measured only while the machine has a camera worker."""
