"""Sums alerts over any stretch of time: whole UTC days from tallies, and the rest one by one."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Select, bindparam, extract, func, select
from sqlalchemy.orm import Session

from sentinel.store.history.selection import DAY, Selection, Source, midnight, utc_day
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.history import Tally


class Figures(NamedTuple):
    matching: int = 0
    alerts: int = 0
    """Those that count, which are all that the other fields describe."""
    real: int = 0
    false: int = 0
    answered: int = 0
    wait_ms: int = 0

    @classmethod
    def total(cls, parts: Iterable[Iterable[Any]]) -> Self:
        return cls(*(int(sum(filter(None, column))) for column in zip(*parts, strict=True)))

    def __neg__(self) -> Figures:
        return Figures(*(-amount for amount in self))

    @property
    def false_rate(self) -> float | None:
        """Among those that were judged, so that a backlog does not make it look better."""
        judged = self.real + self.false
        return self.false / judged if judged else None

    @property
    def mean_wait_s(self) -> float | None:
        return self.wait_ms / self.answered / 1000 if self.answered else None


class Adder:
    """`session` must see one state of the database throughout."""

    def __init__(self, session: Session, selection: Selection) -> None:
        self._connection = session.connection()
        self._corrections: dict[datetime, Figures] = {}
        answered_at = func.coalesce(StoredAlert.acknowledged_at, StoredAlert.resolved_at)
        wait_ms = _wait_ms(answered_at, self._connection.dialect.name)
        self._of_alerts = _sums(
            selection, StoredAlert, func.count(), func.count(answered_at), func.sum(wait_ms)
        )
        self._of_tallies = _sums(
            selection, Tally, *map(func.sum, (Tally.alerts, Tally.answered, Tally.wait_ms))
        )

    def between(self, since: datetime, until: datetime) -> Figures:
        """The tallies between the nearest midnights, corrected for the hours at either end."""
        if until - since <= DAY / 2:
            return self._one_by_one(since, until)
        first, end = _nearest_midnight(since), _nearest_midnight(until)
        days = self._connection.execute(self._of_tallies, {"start": first, "end": end}).one()
        return Figures.total([days, self._past_midnight(until), -self._past_midnight(since)])

    def _past_midnight(self, moment: datetime) -> Figures:
        """Negative if the nearest midnight is the next. One period's end is another's start."""
        if moment not in self._corrections:
            nearest = midnight(_nearest_midnight(moment))
            figures = self._one_by_one(*sorted((nearest, moment)))
            self._corrections[moment] = figures if nearest <= moment else -figures
        return self._corrections[moment]

    def _one_by_one(self, since: datetime, until: datetime) -> Figures:
        sums = self._connection.execute(self._of_alerts, {"start": since, "end": until}).one()
        return Figures.total([sums])


def _nearest_midnight(moment: datetime) -> date:
    return utc_day(moment + DAY / 2)


def _sums(
    selection: Selection, source: Source, alerts: Any, answered: Any, wait_ms: Any
) -> Select[*tuple[Any, ...]]:
    counts = selection.counts(source)
    time = Tally.day if source is Tally else StoredAlert.raised_at
    return select(
        alerts,
        alerts.filter(counts),
        alerts.filter(source.outcome == "real", counts),
        alerts.filter(source.outcome == "false", counts),
        answered.filter(counts),
        wait_ms.filter(counts),
    ).where(selection.matches(source), time >= bindparam("start"), time < bindparam("end"))


def _wait_ms(answered_at: ColumnElement[Any], dialect: str) -> ColumnElement[Any]:
    """As the triggers reckon it. A camera's clock can run ahead, so it is kept from negatives."""
    if dialect == "sqlite":
        days = func.julianday(answered_at) - func.julianday(StoredAlert.raised_at)
        return func.max(0, func.round(days * 86_400_000))
    seconds = extract("epoch", answered_at - StoredAlert.raised_at)
    return func.greatest(0, func.round(seconds * 1000))
