"""A system alert, and what is said of it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sentinel.store.records import CameraFault

Kind = Literal["lost", "picture", "slow", "subscriber", "storage", "evidence"]
Fault = CameraFault | Literal["failing", "unwritable"]
Ending = Literal["mended", "withdrawn"]
"""A withdrawn camera was paused or removed while it was still at fault."""
EventType = Literal[
    "system.raised", "system.acknowledged", "system.cleared", "camera.lost", "camera.back"
]

CAMERA_KINDS: tuple[Kind, ...] = ("lost", "picture")

_NAMES_LISTED = 3
_HEADLINES: dict[Kind, tuple[str, str]] = {
    "lost": ("Camera lost", "{count} cameras lost"),
    "picture": ("Picture {fault}", "{count} pictures {fault}"),
    "subscriber": ("Subscriber failing", "{count} subscribers failing"),
    "slow": ("The server is too slow for its cameras",) * 2,
    "storage": ("Sentinel cannot store alerts",) * 2,
    "evidence": ("The evidence store is not available",) * 2,
}


@dataclass(frozen=True, slots=True)
class Subject:
    """A camera or a subscriber at fault. The machine and its storage have no id or name."""

    fault: Fault
    detail: str
    id: str = ""
    name: str = ""
    location: str = ""
    test: bool = False
    ended: Ending | None = None


@dataclass(frozen=True, slots=True)
class SystemAlert:
    id: str
    kind: Kind
    subjects: tuple[Subject, ...]
    raised_at: datetime
    sequence: int = 0
    """Counts its events."""
    acknowledged_at: datetime | None = None
    acknowledged_by: str | None = None
    cleared_at: datetime | None = None
    mending: bool = False
    """Nothing is at fault just now. It clears if that lasts."""

    @property
    def outstanding(self) -> tuple[Subject, ...]:
        return tuple(subject for subject in self.subjects if not subject.ended)

    @property
    def summary(self) -> str:
        subjects = self.outstanding or self.subjects
        faults = " or ".join(sorted({subject.fault for subject in subjects}))
        headline = _HEADLINES[self.kind][len(subjects) > 1]
        headline = headline.format(count=len(subjects), fault=faults)
        names = ", ".join(subject.name for subject in subjects[:_NAMES_LISTED])
        if more := subjects[_NAMES_LISTED:]:
            names += f" and {len(more)} more"
        return f"{headline}: {names}" if names else headline

    @property
    def detail(self) -> str:
        """The cause, where its subjects share one."""
        details = {subject.detail for subject in self.outstanding or self.subjects}
        return details.pop() if len(details) == 1 else ""


@dataclass(frozen=True, slots=True)
class Event:
    type: EventType
    at: datetime
    alert: SystemAlert
    """As the event left it."""
    camera: Subject | None = None

    @property
    def key(self) -> str:
        return f"{self.alert.id}/{self.alert.sequence}"

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (self.camera,) if self.camera else self.alert.subjects

    @property
    def camera_ids(self) -> list[str]:
        return [each.id for each in self.subjects] if self.alert.kind in CAMERA_KINDS else []

    @property
    def text(self) -> str:
        if camera := self.camera:
            if camera.ended:
                return f"Camera back: {camera.name}."
            return f"Camera lost: {camera.name}. {camera.detail}"
        if self.alert.cleared_at:
            withdrawn = any(subject.ended == "withdrawn" for subject in self.alert.subjects)
            cause = " (a camera was paused or removed)" if withdrawn else ""
            return f"Cleared{cause}. {self.alert.summary}."
        if user := self.alert.acknowledged_by:
            return f"Acknowledged by {user}. {self.alert.summary}."
        return f"{self.alert.summary}. {self.alert.detail}".strip()
