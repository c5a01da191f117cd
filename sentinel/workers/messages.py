"""Everything that crosses the pipe between the server and a worker process."""

from dataclasses import dataclass

from sentinel.store.records import CameraStatus, DetectorStatus, Preview, Sighting


@dataclass(frozen=True, slots=True)
class Orders:
    """What the worker should be doing. Each replaces the last."""

    camera_ids: frozenset[str]
    previews: bool


@dataclass(frozen=True, slots=True)
class Stop:
    pass


@dataclass(frozen=True, slots=True)
class Heartbeat:
    statuses: dict[str, CameraStatus]


@dataclass(frozen=True, slots=True)
class Failure:
    """The worker cannot go on, and this is why."""

    reason: str


@dataclass(frozen=True, slots=True)
class LogLine:
    logger: str
    level: int
    text: str


Report = DetectorStatus | Failure | Heartbeat | Sighting | Preview | LogLine
"""A worker's first `DetectorStatus` says that its models are loaded."""
