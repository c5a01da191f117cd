from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from sentinel.store.history.periods import boundaries, unit_for


def edges(zone, since, until, unit):
    zone = ZoneInfo(zone)
    span = (datetime.fromisoformat(text).replace(tzinfo=zone) for text in (since, until))
    return boundaries(*span, unit, zone)


def hours(moments):
    return [(end - start) / timedelta(hours=1) for start, end in pairwise(moments)]


@pytest.mark.parametrize(
    ("zone", "since", "until", "expected"),
    [
        ("Europe/London", "2024-03-30", "2024-04-02", [24, 23, 24]),
        ("Europe/London", "2024-10-26", "2024-10-29", [24, 25, 24]),
        ("Australia/Lord_Howe", "2024-04-06", "2024-04-09", [24, 24.5, 24]),
        pytest.param("America/Santiago", "2024-09-07", "2024-09-10", [24, 23, 24], id="no 00:00"),
        pytest.param("Pacific/Apia", "2011-12-29", "2012-01-01", [24, 24], id="a day left out"),
    ],
)
def test_a_day_is_as_long_as_the_clocks_make_it(zone, since, until, expected):
    assert hours(edges(zone, since, until, "day")) == expected


def test_a_repeated_hour_is_there_twice_and_a_skipped_one_is_not():
    assert hours(edges("America/New_York", "2024-11-03", "2024-11-04", "hour")) == [1] * 25
    assert hours(edges("America/New_York", "2024-03-10", "2024-03-11", "hour")) == [1] * 23


def test_hours_start_on_the_hour_of_a_zone_that_is_off_it():
    moments = edges("Asia/Kathmandu", "2024-05-01 09:30", "2024-05-01 11:15", "hour")
    assert [f"{moment:%H:%M}" for moment in moments] == ["03:45", "04:15", "05:15", "05:30"]


@pytest.mark.parametrize(
    ("unit", "until", "expected"),
    [
        ("week", "2023-12-06", ["2023-11-27", "2023-12-04"]),
        ("month", "2024-02-10", ["2023-12-01", "2024-01-01", "2024-02-01"]),
        ("year", "2025-06-01", ["2024-01-01", "2025-01-01"]),
    ],
)
def test_longer_periods_follow_the_calendar(unit, until, expected):
    starts = edges("Asia/Kolkata", "2023-11-22", until, unit)[1:-1]
    local = [start.astimezone(ZoneInfo("Asia/Kolkata")).isoformat() for start in starts]
    assert local == [f"{day}T00:00:00+05:30" for day in expected]


def test_the_unit_grows_with_the_range():
    units = [unit_for(timedelta(days)) for days in (1, 30, 90, 365, 3650)]
    assert units == ["hour", "day", "week", "month", "year"]
