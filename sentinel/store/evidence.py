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

from sentinel.config.evidence import EvidenceStore
from sentinel.store.clip_file import ClipFile
from sentinel.store.database import Database
from sentinel.store.records import ClipPart, ClipSubject, Fold
from sentinel.store.reels import HANDS_NAME, VIDEO_NAME, Developed, Reels, read_parts
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.review import ClipState, StoredClip, StoredPossible
from sentinel.store.vault.access import Vault
from sentinel.store.vault.inventory import Inventory
from sentinel.store.vault.transfers import Transfers

log = logging.getLogger(__name__)

RESERVE_BYTES = 500 << 20
"""Clips leave this much of the disk free, since alerts need it more."""
EXPECTED_WITHIN = timedelta(seconds=30)
"""A clip of which there has been no sign for this long is not coming."""
NEVER_CAME = "No video was kept."
MADE_WAY = "Its video was deleted to make room for newer possible signals."
STORE_IS_AWAY = "The evidence store is not available. The clip plays when it is back."

_MADE_ELSEWHERE_WITHIN = timedelta(hours=1)
"""With an evidence store, a clip's reel may be on another server, and in a queue there."""
_FOLDS = TypeAdapter(tuple[Fold, ...])


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    state: ClipState
    problem: str = ""
    """Why it failed, or what a ready clip lacks."""
    video: ClipFile | None = None
    hands: ClipFile | None = None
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
        store: EvidenceStore | None = None,
    ) -> None:
        """`on_ready` is given a clip's id, within the transaction that makes it ready."""
        self._database = database
        self._on_ready = on_ready
        self.folder = data_folder.absolute() / "evidence"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.reels = Reels(self.folder / "reels")
        self._inventory = Inventory(database)
        self.transfers = store and Transfers(Vault(store), self._inventory, self.folder)

    def clips_of(self, alert: StoredAlert) -> list[Clip]:
        """Those that hold one of its sightings, oldest first. There is always at least one."""
        query = select(StoredClip).where(clip_shows(alert)).order_by(StoredClip.first_seen_at)
        with self._database.reading() as session:
            rows = session.scalars(query).all()
        return [self._clip(stored) for stored in rows] or [self._awaited(alert.id, alert.raised_at)]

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
        # Before anyone is told of it, since they may ask another server for it.
        if self.transfers:
            self.transfers.offer(reel.stem)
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
        folder, vault = self.folder / stored.id, self.transfers and self.transfers.vault
        # In this order, a file that moves meanwhile is seen on one side.
        here = {name for name in (VIDEO_NAME, HANDS_NAME) if (folder / name).exists()}
        arrivals = self._inventory.arrivals_of(stored.id)
        video, strip = (
            ClipFile(folder / name, vault)
            if name in here or (vault and arrivals.get(name))
            else None
            for name in (VIDEO_NAME, HANDS_NAME)
        )
        if stored.state == "pending" and not (self.reels.holds(stored.id) or video):
            patience = _MADE_ELSEWHERE_WITHIN if vault else EXPECTED_WITHIN
            return self._awaited(stored.id, stored.begun_at, patience)
        if stored.state != "ready":
            return Clip(stored.id, stored.state, stored.problem, hands=strip)
        if not video:
            return Clip(stored.id, *_absence(arrivals.get(VIDEO_NAME), vault), hands=strip)
        is_out_of_reach = vault and vault.is_away and VIDEO_NAME not in here
        problem = STORE_IS_AWAY if is_out_of_reach else stored.problem
        folds = _FOLDS.validate_python(stored.folds)
        timing = stored.started_at, stored.duration_s
        return Clip(stored.id, "ready", problem, video, strip, *timing, folds)

    def _awaited(
        self, clip_id: str, since: datetime, patience: timedelta = EXPECTED_WITHIN
    ) -> Clip:
        if self.reels.holds(clip_id) or datetime.now(UTC) - since < patience:
            return Clip(clip_id, "pending")
        return Clip(clip_id, "failed", NEVER_CAME)


def _absence(has_arrived: bool | None, vault: Vault | None) -> tuple[ClipState, str]:
    """What to say of a clip that was made, and whose video this server cannot get."""
    if has_arrived:
        return "failed", "It is in an evidence store, and evidence.store is no longer set."
    if vault and has_arrived is not None:
        return "pending", "It is on another server until the evidence store takes it."
    return "failed", "Its file is gone from the data folder, or is in another server's."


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
