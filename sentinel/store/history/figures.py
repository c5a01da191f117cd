"""Sums alerts over any stretch of time: whole UTC days from tallies, and the rest one by one."""

from collections.abc import Iterable
from datetime import datetime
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

    @property
    def false_rate(self) -> float | None:
        """Among those that were judged, so that a backlog does not make it look better."""
        judged = self.real + self.false
        return self.false / judged if judged else None

    @property
    def mean_wait_s(self) -> float | None:
        return self.wait_ms / self.answered / 1000 if self.answered else None


class Adder:
    def __init__(self, session: Session, selection: Selection) -> None:
        self._connection = session.connection()
        answered_at = func.coalesce(StoredAlert.acknowledged_at, StoredAlert.resolved_at)
        wait_ms = _wait_ms(answered_at, self._connection.dialect.name)
        self._of_alerts = _sums(
            selection, StoredAlert, func.count(), func.count(answered_at), func.sum(wait_ms)
        )
        self._of_tallies = _sums(
            selection, Tally, *map(func.sum, (Tally.alerts, Tally.answered, Tally.wait_ms))
        )

    def between(self, since: datetime, until: datetime) -> Figures:
        first_day, end_day = utc_day(since + DAY - DAY.resolution), utc_day(until)
        pieces: list[tuple[Select[*tuple[Any, ...]], Any, Any]] = [(self._of_alerts, since, until)]
        if first_day < end_day:
            pieces = [
                (self._of_alerts, since, midnight(first_day)),
                (self._of_tallies, first_day, end_day),
                (self._of_alerts, midnight(end_day), until),
            ]
        return Figures.total(
            self._connection.execute(query, {"start": start, "end": end}).one()
            for query, start, end in pieces
            if start < end
        )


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
