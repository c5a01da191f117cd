"""Divides a stretch of time into the hours, days, weeks, months or years of a time zone."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count, takewhile
from typing import Literal

Unit = Literal["hour", "day", "week", "month", "year"]

# Tallies are by UTC day, so each boundary costs up to half a day of alerts, read one by one. These
# limits keep a chart to about 50 boundaries. The spare hours allow for a change of the clocks.
_LONGEST: dict[Unit, timedelta] = {
    "hour": timedelta(days=2, hours=2),
    "day": timedelta(days=32),
    "week": timedelta(weeks=26),
    "month": timedelta(days=4 * 366),
}


def unit_for(length: timedelta) -> Unit:
    return next((unit for unit, longest in _LONGEST.items() if length <= longest), "year")


def boundaries(since: datetime, until: datetime, unit: Unit, zone: tzinfo) -> list[datetime]:
    """`since`, each start of a period after it, and `until`, all in UTC."""
    since, until = since.astimezone(UTC), until.astimezone(UTC)
    starts = _hours(since, zone) if unit == "hour" else _midnights(since, unit, zone)
    return sorted({since, until, *(s for s in takewhile(until.__gt__, starts) if s > since)})


def _hours(since: datetime, zone: tzinfo) -> Iterator[datetime]:
    """Stepping in UTC keeps an hour that the clocks repeat, and leaves out one that they skip."""
    start = since
    while True:
        local = start.astimezone(zone)
        start += timedelta(hours=1) - (local - local.replace(minute=0, second=0, microsecond=0))
        yield start


def _midnights(since: datetime, unit: Unit, zone: tzinfo) -> Iterator[datetime]:
    first = since.astimezone(zone).date()
    for number in count(1):
        yield datetime.combine(_later(first, number, unit), time.min, zone).astimezone(UTC)


def _later(day: date, periods: int, unit: Unit) -> date:
    """The first day of the period that is this many after the one that holds `day`."""
    if unit == "day":
        return day + timedelta(days=periods)
    if unit == "week":
        return day + timedelta(weeks=periods, days=-day.weekday())
    if unit == "month":
        years, month = divmod(day.month - 1 + periods, 12)
        return date(day.year + years, month + 1, 1)
    return date(day.year + periods, 1, 1)
