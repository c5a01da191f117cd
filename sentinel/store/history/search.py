"""Answers the history page's questions, reading little of the alerts to do so."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import bindparam, func, or_, select
from sqlalchemy.orm import Session

from sentinel.store.database import Database
from sentinel.store.history.figures import Adder, Figures
from sentinel.store.history.periods import Unit, boundaries, unit_for
from sentinel.store.history.selection import DAY, Selection, midnight, utc_day
from sentinel.store.tables.alerts import Step, StoredAlert
from sentinel.store.tables.history import EVERY_CAMERA, Tally

_BATCH = 500


class Place(NamedTuple):
    """Where a page ended. It stays valid as alerts come and go."""

    raised_at: datetime
    id: str


class Period(NamedTuple):
    since: datetime
    until: datetime
    figures: Figures


@dataclass(frozen=True, slots=True)
class Trend:
    unit: Unit
    periods: list[Period]

    @property
    def total(self) -> Figures:
        return Figures.total(period.figures for period in self.periods)


@dataclass(frozen=True, slots=True)
class Choices:
    """What stored alerts have in them, whether or not it still exists."""

    cameras: dict[str, str]
    """Each id, with its name in its latest alert."""
    gestures: list[str]
    owners: list[str]


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(
        self, selection: Selection, size: int, after: Place | None = None
    ) -> list[StoredAlert]:
        """Latest first."""
        with self._database.reading() as session:
            return _page(session, selection, size, after)

    def batches(self, selection: Selection) -> Iterator[list[StoredAlert]]:
        """Every page. No transaction stays open meanwhile, so a slow reader holds nothing up."""
        after = None
        while alerts := self.page(selection, _BATCH, after):
            yield alerts
            after = Place(alerts[-1].raised_at, alerts[-1].id)

    def notes(self, alert_ids: Sequence[str]) -> dict[str, list[Step]]:
        query = select(Step).where(Step.alert_id.in_(alert_ids), Step.note != "")
        notes = defaultdict(list)
        with self._database.reading() as session:
            for step in session.scalars(query.order_by(Step.alert_id, Step.id)):
                notes[step.alert_id].append(step)
        return notes

    def trend(self, selection: Selection, zone: tzinfo) -> Trend:
        """Leaves out the future and, in a range of years, the time before the first alert."""
        with self._database.reading() as session:
            now = datetime.now(UTC)
            first, last = (
                session.scalar(select(end(StoredAlert.raised_at))) or now
                for end in (func.min, func.max)
            )
            since, until = selection.since, min(selection.until, max(last, now) + DAY.resolution)
            if unit_for(until - since) == "year":
                since = max(since, first)
            unit, adder = unit_for(until - since), Adder(session, selection)
            edges = boundaries(since, until, unit, zone) if since < until else []
            return Trend(unit, [Period(*span, adder.between(*span)) for span in pairwise(edges)])

    def choices(self) -> Choices:
        query = select(Tally.gesture, Tally.owner).filter_by(camera_id=EVERY_CAMERA).distinct()
        with self._database.reading() as session:
            pairs = session.execute(query).all()
            return Choices(
                cameras={
                    camera: alert.camera_name
                    for camera in _camera_ids(session)
                    for alert in _page(session, Selection(camera=camera), 1, None)
                },
                gestures=sorted({gesture for gesture, _ in pairs}),
                owners=sorted({owner for _, owner in pairs if owner}, key=str.casefold),
            )


def _page(
    session: Session, selection: Selection, size: int, after: Place | None
) -> list[StoredAlert]:
    """Looks only at days that have a match, so a rare value costs no scan of all the rest."""
    at = StoredAlert.raised_at
    query = (
        select(StoredAlert)
        .where(selection.matches(StoredAlert), at >= bindparam("start"), at < bindparam("end"))
        .order_by(at.desc(), StoredAlert.id.desc())
        .limit(bindparam("wanted"))
    )
    until = selection.until
    if after:
        query = query.where(or_(at != after.raised_at, StoredAlert.id < after.id))
        until = min(until, after.raised_at + DAY.resolution)
    found: list[StoredAlert] = []
    for day in _days_with_matches(session, selection, utc_day(until)):
        start, end = max(midnight(day), selection.since), min(midnight(day) + DAY, until)
        found += session.scalars(query, {"start": start, "end": end, "wanted": size - len(found)})
        if len(found) == size:
            break
    return found


def _days_with_matches(session: Session, selection: Selection, last: date) -> Iterator[date]:
    query = (
        select(Tally.day)
        .where(
            selection.matches(Tally), Tally.day.between(utc_day(selection.since), bindparam("last"))
        )
        .order_by(Tally.day.desc())
        .limit(1)
    )
    while day := session.scalar(query, {"last": last}):
        yield day
        last = day - DAY


def _camera_ids(session: Session) -> Iterator[str]:
    """Hops through the tallies' key, where DISTINCT would read every row."""
    following = select(func.min(Tally.camera_id)).where(Tally.camera_id > bindparam("previous"))
    camera: str | None = EVERY_CAMERA
    while camera := session.scalar(following, {"previous": camera}):
        yield camera
