"""Says what there is to show of a clip, without asking the evidence store."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, and_, or_, select

from sentinel.store.clip_file import ClipFile
from sentinel.store.database import Database
from sentinel.store.records import Fold
from sentinel.store.reels import HANDS_NAME, VIDEO_NAME, Reels
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.review import ClipState, StoredClip, StoredPossible
from sentinel.store.vault.access import Vault
from sentinel.store.vault.inventory import Inventory

EXPECTED_WITHIN = timedelta(seconds=30)
"""A clip of which there has been no sign for this long is not coming."""
NEVER_CAME = "No video was kept."
STORE_IS_AWAY = "The evidence store is not available. The clip plays when it is back."

_MADE_ELSEWHERE_WITHIN = timedelta(hours=1)
"""With an evidence store, a clip's reel may be on another server, and in a queue there."""
FOLDS = TypeAdapter(tuple[Fold, ...])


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


class Clips:
    def __init__(self, database: Database, folder: Path, reels: Reels, vault: Vault | None) -> None:
        self._database = database
        self._folder = folder
        self._reels = reels
        self._vault = vault
        self._inventory = Inventory(database)

    def of_alert(self, alert: StoredAlert) -> list[Clip]:
        """Those that hold one of its sightings, oldest first. There is always at least one."""
        query = select(StoredClip).where(clip_shows(alert)).order_by(StoredClip.first_seen_at)
        with self._database.reading() as session:
            rows = session.scalars(query).all()
        return [self._clip(stored) for stored in rows] or [self._awaited(alert.id, alert.raised_at)]

    def of_possible(self, signal: StoredPossible) -> Clip:
        with self._database.reading() as session:
            stored = session.get(StoredClip, signal.id)
        return self._clip(stored) if stored else self._awaited(signal.id, signal.listed_at)

    def _clip(self, stored: StoredClip) -> Clip:
        folder, vault = self._folder / stored.id, self._vault
        # In this order, a file that moves meanwhile is seen on one side.
        here = {name for name in (VIDEO_NAME, HANDS_NAME) if (folder / name).exists()}
        arrivals = self._inventory.arrivals_of(stored.id)
        video, strip = (
            ClipFile(folder / name, vault)
            if name in here or (vault and arrivals.get(name))
            else None
            for name in (VIDEO_NAME, HANDS_NAME)
        )
        if stored.state == "pending" and not (self._reels.holds(stored.id) or video):
            patience = _MADE_ELSEWHERE_WITHIN if vault else EXPECTED_WITHIN
            return self._awaited(stored.id, stored.begun_at, patience)
        if stored.state != "ready":
            return Clip(stored.id, stored.state, stored.problem, hands=strip)
        if not video:
            return Clip(stored.id, *_absence(arrivals.get(VIDEO_NAME), vault), hands=strip)
        is_out_of_reach = vault and vault.is_away and VIDEO_NAME not in here
        problem = STORE_IS_AWAY if is_out_of_reach else stored.problem
        folds = FOLDS.validate_python(stored.folds)
        timing = stored.started_at, stored.duration_s
        return Clip(stored.id, "ready", problem, video, strip, *timing, folds)

    def _awaited(
        self, clip_id: str, since: datetime, patience: timedelta = EXPECTED_WITHIN
    ) -> Clip:
        if self._reels.holds(clip_id) or datetime.now(UTC) - since < patience:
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
