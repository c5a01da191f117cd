"""Keeps the clips and strips of alerts and possible signals, from first packet to deletion."""

import logging
import shutil
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from sentinel.config.evidence import EvidenceStore
from sentinel.store.clips import FOLDS, Clips
from sentinel.store.database import Database
from sentinel.store.records import ClipPart, ClipSubject
from sentinel.store.reels import VIDEO_NAME, Developed, Reels, read_parts
from sentinel.store.tables.review import StoredClip, StoredPossible
from sentinel.store.vault.access import Vault
from sentinel.store.vault.inventory import Inventory
from sentinel.store.vault.transfers import Transfers

log = logging.getLogger(__name__)

RESERVE_BYTES = 500 << 20
"""Clips leave this much of the disk free, since alerts need it more."""
MADE_WAY = "Its video was deleted to make room for newer possible signals."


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
        vault = Vault(store) if store else None
        self.transfers = Transfers(vault, Inventory(database), self.folder) if vault else None
        clips = Clips(database, self.folder, self.reels, vault)
        self.clips_of, self.clip_of_possible = clips.of_alert, clips.of_possible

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
        """Each keeps its strip, and says what became of its video. One just raised is spared."""
        raised = select(StoredPossible.id).filter_by(state="raised")
        kept = select(StoredClip).where(
            StoredClip.id.in_(clip_ids), StoredClip.id.not_in(raised), StoredClip.state != "failed"
        )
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
                stored.folds = FOLDS.dump_python(outcome.folds, mode="json")
                self._on_ready(session, clip_id)
            else:
                log.error('A clip from "%s" failed. %s', stored.camera_id, outcome)
                stored.state, stored.problem = "failed", outcome
            return True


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
