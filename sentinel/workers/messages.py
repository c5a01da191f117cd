"""Everything that passes between the server and a camera worker."""

from dataclasses import dataclass, field

from sentinel.config.camera import Camera
from sentinel.store.reach import HandSizes
from sentinel.store.records import CameraLoad, CameraStatus, DetectorStatus, Finding, Preview


@dataclass(frozen=True, slots=True)
class Orders:
    """What the worker should be doing. Each replaces the last."""

    cameras: tuple[Camera, ...]
    previews: frozenset[str] = frozenset()
    """The cameras that somebody is looking at."""
    rounds: dict[str, int] = field(default_factory=dict)
    """The board's."""


@dataclass(frozen=True, slots=True)
class Stop:
    pass


@dataclass(frozen=True, slots=True)
class Heartbeat:
    statuses: dict[str, CameraStatus]
    hung: frozenset[str] = frozenset()
    """The cameras with a thread that will never end."""
    loads: dict[str, CameraLoad] = field(default_factory=dict)
    cores_used: float = 0.0


@dataclass(frozen=True, slots=True)
class Failure:
    """The worker cannot go on, and this is why."""

    reason: str


@dataclass(frozen=True, slots=True)
class LogLine:
    logger: str
    level: int
    text: str


Report = DetectorStatus | Failure | Heartbeat | Finding | HandSizes | Preview | LogLine
"""A worker's first `DetectorStatus` says that its models are loaded."""
