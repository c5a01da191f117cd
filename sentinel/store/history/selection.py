"""Which alerts someone asked for, as conditions on the alerts themselves and on their tallies."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, and_, func, not_, true

from sentinel.events import Priority
from sentinel.store.tables.alerts import AlertState, Outcome, StoredAlert
from sentinel.store.tables.history import EVERY_CAMERA, Tally

Mode = Literal["live", "trial", "test"]
Source = type[StoredAlert] | type[Tally]

EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Selection:
    """None leaves a filter out."""

    since: datetime = EARLIEST
    until: datetime = LATEST
    """The first moment that is not included."""
    camera: str | None = None
    gesture: str | None = None
    state: AlertState | None = None
    outcome: Outcome | None = None
    priority: Priority | None = None
    owner: str | None = None
    mode: Mode | None = None
    """A live alert is neither a test nor a trial."""

    def matches(self, source: Source) -> ColumnElement[bool]:
        """Everything but the time."""
        wanted = (
            (source.camera_id, self.camera or (EVERY_CAMERA if source is Tally else None)),
            (source.gesture, self.gesture),
            # Not the bare column, or SQLite would leave the covering index for the queue's.
            (source.state + "", self.state),
            (source.outcome, self.outcome),
            (source.priority, self.priority),
            (source.owner, self.owner),
            (source.test, {"test": True, "live": False}.get(self.mode or "")),
            (source.trial, {"trial": True, "live": False}.get(self.mode or "")),
        )
        return and_(true(), *(column == value for column, value in wanted if value is not None))

    def counts(self, source: Source) -> ColumnElement[bool]:
        """Tests, trials and drills count in the figures only when they alone are asked for."""
        conditions = []
        if self.mode != "test":
            conditions.append(not_(source.test))
        if self.mode != "trial":
            conditions.append(not_(source.trial))
        if self.outcome != "drill":
            conditions.append(func.coalesce(source.outcome, "") != "drill")
        return and_(*conditions)


def utc_day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)
