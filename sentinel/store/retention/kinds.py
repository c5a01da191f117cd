"""Each kind of thing that piles up: when it may go, what it weighs, and how it is deleted."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, delete, func, select, true, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from sentinel.config.retention import Retention
from sentinel.store.evidence import Evidence
from sentinel.store.footage.archive import Archive
from sentinel.store.retention import needs
from sentinel.store.tables.alerts import Snapshot, StoredAlert
from sentinel.store.tables.commands import StoredCommand
from sentinel.store.tables.outbox import Message
from sentinel.store.tables.recordings import Recording
from sentinel.store.tables.review import EXPIRED, StoredClip, StoredPossible
from sentinel.store.tables.users import AuditEntry
from sentinel.store.vault.inventory import bytes_by_clip

_GB = 10**9


@dataclass(frozen=True, slots=True)
class Budget:
    setting: str
    limit_gb: float
    weigh: Callable[[Session], Mapping[str, int]]
    """The bytes of each item, spared or not."""

    @property
    def limit_bytes(self) -> int:
        return round(self.limit_gb * _GB)


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    key: InstrumentedAttribute[Any]
    dated: SQLColumnExpression[datetime | None]
    days: int
    expendable: ColumnElement[bool]
    at_once: int
    """How many go in one transaction, for which an alert may have to wait."""
    budget: Budget | None = None
    remove: Callable[[Session, Sequence[Any]], None] | None = None
    """Where there is more to do than to delete the rows."""
    awaited: ColumnElement[bool] | None = None
    """Spares more. It takes too long to ask while alerts wait, so it is only asked beforehand."""
    tidy: Callable[[Sequence[Any]], None] | None = None
    """The slow part of the removal, for after the commit."""


def kinds(settings: Retention, evidence: Evidence, footage: Archive) -> list[Kind]:
    return [
        _alerts(settings),
        *_possible_signals(settings, evidence),
        *_clips(settings, evidence),
        _recordings(settings, footage),
        _messages("delivered", settings.delivered_days, Message.state == "delivered"),
        # One that waits for a subscriber who has left the settings is never tried again either.
        _messages("abandoned", settings.abandoned_days, Message.state != "delivered"),
        _commands(settings),
        Kind("audit entries", AuditEntry.id, AuditEntry.at, settings.audit_days, true(), 200),
    ]


def _alerts(settings: Retention) -> Kind:
    def weigh(session: Session) -> dict[str, int]:
        return dict(session.execute(select(Snapshot.alert_id, func.length(Snapshot.jpeg))).all())

    return Kind(
        "alerts",
        StoredAlert.id,
        StoredAlert.resolved_at,
        settings.alerts_days,
        ~needs.ALERT_IS_NEEDED,
        at_once=10,
        budget=Budget("alerts_gb", settings.alerts_gb, weigh),
        awaited=needs.ALERT_IS_UNDELIVERED,
    )


def _possible_signals(settings: Retention, evidence: Evidence) -> list[Kind]:
    def remove(session: Session, ids: Sequence[str]) -> None:
        # The clip of one that was raised is now its alert's.
        dismissed = select(StoredPossible.id).filter_by(state="dismissed")
        clip_ids = list(session.scalars(dismissed.where(StoredPossible.id.in_(ids))))
        _remove_clips(evidence, session, clip_ids)
        session.execute(delete(StoredPossible).where(StoredPossible.id.in_(ids)))

    key, state = StoredPossible.id, StoredPossible.state
    is_reviewed = and_(state.in_(("dismissed", "raised")), ~needs.POSSIBLE_IS_NEEDED)
    reviewed = StoredPossible.reviewed_at, settings.possible_days, is_reviewed
    dropped = StoredPossible.listed_at, settings.alerts_days, state == "dropped"
    return [
        Kind("possible signals", key, *reviewed, at_once=5, remove=remove),
        Kind("dropped possible signals", key, *dropped, at_once=200),
    ]


def _clips(settings: Retention, evidence: Evidence) -> list[Kind]:
    """A clip's row outlasts its video, to say on its alert's page what became of it."""

    def weigh(session: Session) -> dict[str, int]:
        here = {folder.name: _bytes_in(folder) for folder in evidence.folder.iterdir()}
        return here | bytes_by_clip(session)

    def expire(session: Session, ids: Sequence[str]) -> None:
        _remove_files(evidence, ids)
        chosen = update(StoredClip).where(StoredClip.id.in_(ids))
        session.execute(chosen.values(state="failed", problem=EXPIRED, folds=[]))

    def remove(session: Session, ids: Sequence[str]) -> None:
        _remove_clips(evidence, session, ids)

    key, dated = StoredClip.id, StoredClip.last_seen_at
    return [
        Kind("clips of deleted alerts", key, dated, 1, needs.CLIP_IS_ORPHANED, 5, remove=remove),
        Kind(
            "clips",
            key,
            dated,
            settings.clips_days,
            and_(StoredClip.problem != EXPIRED, ~needs.CLIP_IS_NEEDED),
            at_once=5,
            budget=Budget("clips_gb", settings.clips_gb, weigh),
            remove=expire,
            awaited=needs.CLIP_IS_UNDELIVERED,
        ),
    ]


def _recordings(settings: Retention, footage: Archive) -> Kind:
    def weigh(session: Session) -> dict[str, int]:
        uploads = select(Recording.id, Recording.size_bytes).filter_by(origin="upload")
        return dict(session.execute(uploads).all())

    def set_aside(recording_id: str) -> Path:
        """Freeing gigabytes can take seconds. After a crash, the next start does it."""
        return footage.uploads.path_of(recording_id).with_suffix(".partial")

    def remove(session: Session, ids: Sequence[str]) -> None:
        for recording_id in ids:
            footage.recordings.tell_removed(session, recording_id)
            with suppress(FileNotFoundError):
                footage.uploads.path_of(recording_id).replace(set_aside(recording_id))
        session.execute(delete(Recording).where(Recording.id.in_(ids)))

    def tidy(ids: Sequence[str]) -> None:
        for recording_id in ids:
            set_aside(recording_id).unlink(missing_ok=True)
            footage.discard_work(recording_id)

    return Kind(
        "recordings",
        Recording.id,
        Recording.added_at,
        settings.recordings_days,
        Recording.state.not_in(("queued", "running")),
        at_once=1,
        budget=Budget("uploads_gb", settings.uploads_gb, weigh),
        remove=remove,
        tidy=tidy,
    )


def _messages(name: str, days: int, is_of_kind: ColumnElement[bool]) -> Kind:
    dated = func.coalesce(Message.last_attempt_at, Message.created_at)
    expendable = and_(is_of_kind, Message.command_id.is_(None))
    return Kind(f"{name} messages", Message.id, dated, days, expendable, at_once=100)


def _commands(settings: Retention) -> Kind:
    def remove(session: Session, ids: Sequence[str]) -> None:
        session.execute(delete(Message).where(Message.command_id.in_(ids)))
        session.execute(delete(StoredCommand).where(StoredCommand.id.in_(ids)))

    key, dated = StoredCommand.id, StoredCommand.issued_at
    return Kind(
        "commands",
        key,
        dated,
        settings.commands_days,
        needs.COMMAND_HAS_SUCCESSOR,
        100,
        remove=remove,
    )


def _remove_clips(evidence: Evidence, session: Session, ids: Sequence[str]) -> None:
    _remove_files(evidence, ids)
    evidence.remove(session, list(ids))


def _remove_files(evidence: Evidence, ids: Sequence[str]) -> None:
    """Before the commit: that makes room on a full disk, and a crash leaves no file unlisted.

    Those in an evidence store follow once the rows say so.
    """
    for clip_id in ids:
        evidence.remove_files(clip_id)


def _bytes_in(folder: Path) -> int:
    with suppress(OSError):
        return sum(file.stat().st_size for file in folder.iterdir() if file.is_file())
    return 0
