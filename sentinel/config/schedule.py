"""The hours of the week in which a camera is armed."""

import functools
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from sentinel.config.base import Section

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)


@functools.cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def _time_zone(name: str) -> str:
    if name not in time_zones():
        raise ValueError('Give the name of a time zone, such as "Europe/London" or "UTC".')
    return name


TimeZone = Annotated[str, AfterValidator(_time_zone)]


def _clock_time(text: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00", text):
        raise ValueError('Give a time on the 24-hour clock, such as "18:30".')
    return text.zfill(5)


def _start_time(text: str) -> str:
    if text == "24:00":
        raise ValueError('Start at "00:00" on the next day.')
    return text


def _end_time(text: str) -> str:
    return "00:00" if text == "24:00" else text


class Span(Section):
    days: tuple[Day, ...] = Field(default=DAYS, min_length=1, max_length=7)
    """The days on which it starts."""
    start: Annotated[str, AfterValidator(_clock_time), AfterValidator(_start_time)]
    """On the 24-hour clock, such as `"18:30"`."""
    end: Annotated[str, AfterValidator(_clock_time), AfterValidator(_end_time)]
    """Likewise. It is on the next day, unless it is later than `start`."""

    def on(self, day: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """Where a change of the clocks skips or repeats a time, the longer reading holds."""
        last_day = day + timedelta(days=self.end <= self.start)
        return min(_readings(day, self.start, zone)), max(_readings(last_day, self.end, zone))


class Schedule(Section):
    time_zone: TimeZone
    """Such as `Europe/London`. It is always named, since a server's own zone is often not the
    site's."""
    armed: tuple[Span, ...] = Field(min_length=1, max_length=28)
    """The spans of the week in which gestures count."""

    def is_armed(self, at: datetime) -> bool:
        return any(start <= at < end for start, end in self._periods(at, days_ahead=1))

    def next_armed(self, at: datetime) -> datetime:
        """The next start after `at`."""
        return min(start for start, _ in self._periods(at, days_ahead=8) if start > at)

    def _periods(self, at: datetime, days_ahead: int) -> Iterator[tuple[datetime, datetime]]:
        zone = ZoneInfo(self.time_zone)
        today = at.astimezone(zone).date()
        for day in (today + timedelta(days=ahead) for ahead in range(-1, days_ahead + 1)):
            yield from (
                span.on(day, zone) for span in self.armed if DAYS[day.weekday()] in span.days
            )


def _readings(day: date, clock: str, zone: ZoneInfo) -> list[datetime]:
    local = datetime.combine(day, time.fromisoformat(clock), zone)
    return [local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]
