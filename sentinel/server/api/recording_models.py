"""A recording and its marks, as the API gives them."""

from datetime import datetime, timedelta
from typing import Literal

from sentinel.server.api.base import Output
from sentinel.server.site import current_site
from sentinel.store.footage import names
from sentinel.store.footage.notes import Coverage, MarkKind, Method, Signal, Source
from sentinel.store.footage.stretches import STRETCH_S
from sentinel.store.tables.recordings import JobState, Origin, Recording, StoredMark


class RecordingOut(Output):
    id: str
    name: str
    origin: Origin
    path: str | None
    """Where the file lies on the server. Null for an upload."""
    size_bytes: int
    added_by: str | None
    added_at: datetime
    state: JobState
    problem: str | None
    started_at: datetime | None
    """When the recording began, if that is known."""
    started_at_from: Literal["user", "metadata"] | None
    sha256: str | None
    duration_s: float | None
    """As the file states it."""
    coverage: Coverage | None
    method: Method | None
    alerts: int
    possible_signals: int
    stretch_s: int
    """The length of each numbered stretch of its video."""


class MarkOut(Output):
    number: int
    kind: MarkKind
    start_s: float
    end_s: float
    recorded_at: datetime | None
    """When it was recorded, if that is known."""
    signal: Signal | None
    """Null for a gap. Boxes are x1, y1, x2 and y2, as fractions of the picture."""


class _Stored(Output):
    source: Source | None
    coverage: Coverage | None
    method: Method | None


def describe(recording: Recording) -> RecordingOut:
    stored = _Stored.model_validate(recording)
    source, start = stored.source, start_of(recording)
    counts = current_site().footage.recordings.count_marks(recording.id)
    return RecordingOut(
        id=recording.id,
        name=recording.name,
        origin=recording.origin,
        path=recording.path and names.shown(str(names.from_text(recording.path))),
        size_bytes=recording.size_bytes,
        added_by=recording.added_by,
        added_at=recording.added_at,
        state=recording.state,
        problem=recording.problem,
        started_at=start,
        started_at_from="user" if recording.typed_start else "metadata" if start else None,
        sha256=source.sha256 if source else None,
        duration_s=source.duration_s if source else None,
        coverage=stored.coverage,
        method=stored.method,
        alerts=counts.get("alert", 0),
        possible_signals=counts.get("possible", 0),
        stretch_s=STRETCH_S,
    )


def describe_mark(mark: StoredMark, start: datetime | None) -> MarkOut:
    fields = {name: getattr(mark, name) for name in MarkOut.model_fields if name != "recorded_at"}
    try:
        recorded_at = start and start + timedelta(seconds=mark.start_s)
    except OverflowError:
        recorded_at = None
    return MarkOut(**fields, recorded_at=recorded_at)


def start_of(recording: Recording) -> datetime | None:
    stated = recording.source and recording.source["stated_start"]
    return recording.typed_start or (datetime.fromisoformat(stated) if stated else None)
