"""The clips and strips of close-ups of alerts and possible signals."""

import logging
import shutil
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, and_, delete, or_, select
from sqlalchemy.orm import Session

from sentinel.store.database import Database
from sentinel.store.records import ClipPart, ClipSubject, Fold
from sentinel.store.reels import HANDS_NAME, VIDEO_NAME, Developed, Reels, read_parts
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.review import ClipState, StoredClip, StoredPossible

log = logging.getLogger(__name__)

RESERVE_BYTES = 500 << 20
"""Clips leave this much of the disk free, since alerts need it more."""
EXPECTED_WITHIN = timedelta(seconds=30)
"""A clip of which there has been no sign for this long is not coming."""
NEVER_CAME = "No video was kept."
MADE_WAY = "Its video was deleted to make room for newer possible signals."

_FOLDS = TypeAdapter(tuple[Fold, ...])


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    state: ClipState
    problem: str = ""
    """Why it failed, or what a ready clip lacks."""
    video: Path | None = None
    hands: Path | None = None
    started_at: datetime | None = None
    duration_s: float | None = None
    folds: tuple[Fold, ...] = ()
    """Timed from the first picture."""

    @property
    def has_hands(self) -> bool:
        return self.hands is not None


class Evidence:
    def __init__(
        self,
        database: Database,
        data_folder: Path,
        on_ready: Callable[[Session, str], None] = lambda *_: None,
    ) -> None:
        """`on_ready` is given a clip's id, within the transaction that makes it ready."""
        self._database = database
        self._on_ready = on_ready
        self.folder = data_folder.absolute() / "evidence"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.reels = Reels(self.folder / "reels")

    def clips_of(self, alert: StoredAlert) -> list[Clip]:
        """Those that hold one of its sightings, oldest first. There is always at least one."""
        query = select(StoredClip).where(clip_shows(alert)).order_by(StoredClip.first_seen_at)
        with self._database.reading() as session:
            clips = [self._clip(stored) for stored in session.scalars(query)]
        return clips or [self._awaited(alert.id, alert.raised_at)]

    def clip_of_possible(self, signal: StoredPossible) -> Clip:
        with self._database.reading() as session:
            stored = session.get(StoredClip, signal.id)
            return self._clip(stored) if stored else self._awaited(signal.id, signal.listed_at)

    def add(self, part: ClipPart) -> None:
        subject = part.subject
        try:
            with self._database.writing() as session:
                stored = _note(session, subject)
                if stored is None or stored.state != "pending":
                    return
        # Whatever ails the database, the packets are kept: `finish` makes up for the row.
        except Exception:
            self.reels.append(part)
            raise
        try:
            is_full = shutil.disk_usage(self.folder).free < RESERVE_BYTES
            if is_full and not self.reels.holds(subject.id):
                self._conclude(subject.id, "The server's disk is nearly full. Free some space.")
            else:
                self.reels.append(part)
        except OSError as error:
            self.reels.discard(subject.id)
            self._conclude(subject.id, f"The video could not be written: {error.strerror}.")

    def make_folder(self, clip_id: str) -> Path:
        """Cleared of whatever an interrupted attempt left."""
        folder = self.folder / clip_id
        folder.mkdir(mode=0o700, exist_ok=True)
        for partial in folder.glob("*.partial"):
            partial.unlink()
        return folder

    def finish(self, reel: Path, outcome: Developed | str) -> None:
        """Records what became of a reel, or why nothing did, and deletes it."""
        for part in deque(read_parts(reel), maxlen=1):
            with self._database.writing() as session:
                _note(session, part.subject)
        if not self._conclude(reel.stem, outcome):
            self.remove_files(reel.stem)
        self.reels.discard(reel.stem)

    def remove(self, session: Session, clip_ids: list[str]) -> None:
        """Call `remove_files` once the transaction has committed."""
        session.execute(delete(StoredClip).where(StoredClip.id.in_(clip_ids)))

    def give_up_videos(self, clip_ids: list[str]) -> None:
        """Each keeps its strip, and says what became of its video."""
        kept = select(StoredClip).where(StoredClip.id.in_(clip_ids), StoredClip.state != "failed")
        with self._database.writing() as session:
            for stored in session.scalars(kept):
                stored.state, stored.problem = "failed", MADE_WAY
                self.reels.discard(stored.id)
                (self.folder / stored.id / VIDEO_NAME).unlink(missing_ok=True)

    def remove_files(self, clip_id: str) -> None:
        self.reels.discard(clip_id)
        shutil.rmtree(self.folder / clip_id, ignore_errors=True)

    def _conclude(self, clip_id: str, outcome: Developed | str) -> bool:
        """False if the clip is no longer wanted."""
        with self._database.writing() as session:
            stored = session.get(StoredClip, clip_id)
            if stored is None:
                return False
            if isinstance(outcome, Developed):
                stored.state, stored.problem = "ready", outcome.lacks
                stored.started_at, stored.duration_s = outcome.started_at, outcome.duration_s
                stored.folds = _FOLDS.dump_python(outcome.folds, mode="json")
                self._on_ready(session, clip_id)
            else:
                log.error('A clip from "%s" failed. %s', stored.camera_id, outcome)
                stored.state, stored.problem = "failed", outcome
            return True

    def _clip(self, stored: StoredClip) -> Clip:
        video, hands = (self.folder / stored.id / name for name in (VIDEO_NAME, HANDS_NAME))
        strip = hands if hands.exists() else None
        if stored.state == "pending" and not (self.reels.holds(stored.id) or video.exists()):
            return self._awaited(stored.id, stored.begun_at)
        if stored.state != "ready":
            return Clip(stored.id, stored.state, stored.problem, hands=strip)
        if not video.exists():
            return Clip(stored.id, "failed", "Its file is gone from the data folder.", hands=strip)
        folds = _FOLDS.validate_python(stored.folds)
        timing = stored.started_at, stored.duration_s
        return Clip(stored.id, "ready", stored.problem, video, strip, *timing, folds)

    def _awaited(self, clip_id: str, since: datetime) -> Clip:
        if self.reels.holds(clip_id) or datetime.now(UTC) - since < EXPECTED_WITHIN:
            return Clip(clip_id, "pending")
        return Clip(clip_id, "failed", NEVER_CAME)


def clip_shows(alert: StoredAlert | type[StoredAlert]) -> ColumnElement[bool]:
    """Whether a clip holds one of an alert's sightings. Given the table, it joins the two."""
    return and_(
        StoredClip.camera_id == alert.camera_id,
        StoredClip.run == alert.run,
        StoredClip.track == alert.track,
        StoredClip.gesture == alert.gesture,
        or_(
            StoredClip.id == alert.id,
            and_(
                StoredClip.first_seen_at <= alert.last_seen_at,
                StoredClip.last_seen_at >= alert.raised_at,
            ),
        ),
    )


def _note(session: Session, subject: ClipSubject) -> StoredClip | None:
    """The clip's row, made or brought up to date. None if its possible signal was dropped."""
    stored = session.get(StoredClip, subject.id)
    if stored is None:
        # A signal that is not there may be yet to come: the database may have refused it.
        if (signal := session.get(StoredPossible, subject.id)) and signal.state == "dropped":
            return None
        stored = StoredClip(
            id=subject.id,
            camera_id=subject.camera_id,
            run=subject.run,
            track=subject.track,
            gesture=subject.gesture,
            possible=subject.possible,
            first_seen_at=subject.first_seen_at,
            state="pending",
            begun_at=datetime.now(UTC),
            problem="",
            folds=[],
        )
        session.add(stored)
    stored.last_seen_at = subject.last_seen_at
    return stored
