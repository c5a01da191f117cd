"""The list of recordings, which is also the queue of those waiting to be analysed."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic_core import to_jsonable_python
from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from sentinel.errors import SentinelError
from sentinel.store.changes import Changes
from sentinel.store.database import Database
from sentinel.store.footage import names
from sentinel.store.footage.notes import Coverage, Ended, Mark, Method, Note, Source
from sentinel.store.tables.recordings import JobState, Origin, Recording, StoredBookmark, StoredMark
from sentinel.video.places import Bookmark

MOST_CRASHES = 2
"""A file that was being analysed at this many crashes of the server may be their cause."""


class UnknownRecordingError(SentinelError):
    def __init__(self) -> None:
        super().__init__("There is no such recording. Someone may have deleted it.")


class WrongStateError(SentinelError):
    """What was asked does not fit what the recording is doing."""


def new_recording(
    recording_id: str, name: str, origin: Origin, path: Path | None, size_bytes: int
) -> Recording:
    return Recording(
        id=recording_id,
        name=names.shown(name),
        origin=origin,
        path=path and names.to_text(path),
        size_bytes=size_bytes,
        added_at=datetime.now(UTC),
        state="queued",
        crashes=0,
    )


class Recordings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.queue = Changes()
        """Announced when there is new work."""

    def add(self, recording: Recording) -> Recording:
        with self._database.writing() as session:
            session.add(recording)
        self.queue.announce()
        return recording

    def get(self, recording_id: str) -> Recording:
        with self._database.reading() as session:
            return _get(session, recording_id)

    def exists(self, recording_id: str) -> bool:
        with self._database.reading() as session:
            return session.get(Recording, recording_id) is not None

    def newest(self, offset: int, limit: int) -> tuple[Sequence[Recording], int]:
        """A page of recordings, and how many there are."""
        query = select(Recording).order_by(Recording.added_at.desc(), Recording.id)
        with self._database.reading() as session:
            total = session.scalar(select(func.count()).select_from(Recording))
            return session.scalars(query.offset(offset).limit(limit)).all(), total or 0

    def count_marks(self, recording_id: str) -> dict[str, int]:
        query = select(StoredMark.kind, func.count()).filter_by(recording_id=recording_id)
        with self._database.reading() as session:
            return dict(session.execute(query.group_by(StoredMark.kind)).all())

    def marks(self, recording_id: str, offset: int, limit: int) -> Sequence[StoredMark]:
        query = select(StoredMark).filter_by(recording_id=recording_id).order_by(StoredMark.number)
        with self._database.reading() as session:
            _get(session, recording_id)
            return session.scalars(query.offset(offset).limit(limit)).all()

    def bookmark_before(self, recording_id: str, time_s: float) -> Bookmark | None:
        query = select(StoredBookmark).filter_by(recording_id=recording_id)
        query = query.where(StoredBookmark.time_s <= time_s).order_by(StoredBookmark.time_s.desc())
        with self._database.reading() as session:
            found = session.scalar(query.limit(1))
            return Bookmark(found.time_s, found.stamp, found.byte) if found else None

    def set_start(self, recording_id: str, start: datetime | None) -> Recording:
        with self._database.writing() as session:
            recording = _get(session, recording_id)
            recording.typed_start = start
        return recording

    def cancel(self, recording_id: str) -> Recording:
        """What was found so far stays."""
        with self._database.writing() as session:
            recording = _get(session, recording_id)
            if recording.state not in ("queued", "running", "cancelled"):
                raise WrongStateError(f'The analysis of "{recording.name}" has already ended.')
            recording.state = "cancelled"
        return recording

    def queue_again(self, recording_id: str) -> Recording:
        with self._database.writing() as session:
            recording = _get(session, recording_id)
            if recording.state in ("running", "done"):
                raise WrongStateError(
                    f'"{recording.name}" has been or is being analysed. '
                    "To compare other settings, add it again."
                )
            recording.state, recording.crashes, recording.problem = "queued", 0, None
        self.queue.announce()
        return recording

    def remove(self, recording_id: str) -> Recording:
        with self._database.writing() as session:
            recording = _get(session, recording_id)
            session.delete(recording)
            self.tell_removed(session, recording_id)
        return recording

    def tell_removed(self, session: Session, recording_id: str) -> None:
        """Another server may have its upload, or stretches of it."""
        self._database.tell(session, "recording", recording_id)

    def has_unfinished(self, besides: Collection[str] = ()) -> bool:
        with self._database.reading() as session:
            return session.scalar(_in_state(["queued", "running"], besides).limit(1)) is not None

    def waiting_bytes(self) -> int:
        query = select(func.sum(Recording.size_bytes)).where(Recording.state == "queued")
        with self._database.reading() as session:
            return int(session.scalar(query) or 0)

    def start_next(self, besides: Collection[str] = ()) -> Recording | None:
        """Takes the recording that has waited longest, and clears any earlier results."""
        waiting = _in_state(["queued"], besides).order_by(Recording.added_at)
        with self._database.writing() as session:
            if recording := session.scalar(waiting.limit(1)):
                recording.state = "running"
                recording.source = recording.method = recording.coverage = None
                for table in (StoredMark, StoredBookmark):
                    session.execute(delete(table).filter_by(recording_id=recording.id))
        return recording

    def note(self, recording_id: str, notes: Iterable[Note]) -> bool:
        """Whether the analysis is to go on. It is not once it is ended, cancelled or deleted."""
        with self._database.writing() as session:
            recording = session.get(Recording, recording_id)
            if recording is None or recording.state != "running":
                return False
            for note in notes:
                _apply(session, recording, note)
            return recording.state == "running"

    def requeue_interrupted(self, *, crashed: bool, besides: Collection[str] = ()) -> None:
        with self._database.writing() as session:
            for recording in session.scalars(_in_state(["running"], besides)).all():
                recording.crashes += crashed
                recording.state = "queued" if recording.crashes < MOST_CRASHES else "failed"
                if recording.state == "failed":
                    recording.problem = (
                        f"The server went down {MOST_CRASHES} times while analysing this. "
                        "Check its log and its memory before trying again."
                    )


def _in_state(states: Collection[JobState], besides: Collection[str]) -> Select[Recording]:
    return select(Recording).where(Recording.state.in_(states), Recording.id.not_in(list(besides)))


def _get(session: Session, recording_id: str) -> Recording:
    recording = session.get(Recording, recording_id)
    if recording is None:
        raise UnknownRecordingError
    return recording


def _apply(session: Session, recording: Recording, note: Note) -> None:
    fields = to_jsonable_python(note)
    match note:
        case Source():
            recording.source, recording.size_bytes = fields, note.size_bytes
        case Method():
            recording.method = fields
        case Coverage():
            recording.coverage = fields
        case Mark():
            session.merge(StoredMark(recording_id=recording.id, **fields))
        case Bookmark():
            session.merge(StoredBookmark(recording_id=recording.id, **fields))
        case Ended(state, problem):
            recording.state, recording.problem = state, problem
