from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from sentinel.config.schedule import Schedule


def schedule(start, end, days=("sat", "sun"), time_zone="Europe/Berlin"):
    return Schedule(time_zone=time_zone, armed=[{"days": days, "start": start, "end": end}])


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("at", "armed"),
    [
        ("2026-01-09 03:00", False),
        ("2026-01-09 16:59", False),
        ("2026-01-09 17:00", True),
        ("2026-01-10 04:59", True),
        ("2026-01-10 05:00", False),
        ("2026-01-10 17:00", False),
        ("2026-07-10 16:00", True),
    ],
)
def test_an_overnight_span_belongs_to_the_day_it_starts_on_in_its_own_zone(at, armed):
    assert schedule("18:00", "06:00", ["fri"]).is_armed(utc(at)) is armed


def test_a_span_runs_from_sunday_into_monday():
    assert schedule("22:00", "06:00", ["sun"], "UTC").is_armed(utc("2026-01-12 05:00"))


@pytest.mark.parametrize("end", ["00:00", "24:00"])
def test_midnight_to_midnight_is_the_whole_day(end):
    weekend = schedule("0:00", end, time_zone="UTC")
    assert weekend.is_armed(utc("2026-01-11 23:59:59"))
    assert not weekend.is_armed(utc("2026-01-12 00:00"))


def test_it_stays_armed_through_the_hour_that_autumn_repeats():
    night = schedule("22:00", "02:30")
    assert night.is_armed(utc("2026-10-25 00:45"))
    assert night.is_armed(utc("2026-10-25 01:29"))
    assert not night.is_armed(utc("2026-10-25 01:30"))


def test_a_start_that_spring_skips_comes_early_and_not_late():
    assert schedule("02:30", "06:00").is_armed(utc("2026-03-29 01:00"))


def test_the_next_start_may_be_a_week_away():
    mornings = schedule("08:00", "09:00", ["fri"], "UTC")
    assert mornings.next_armed(utc("2026-01-09 10:00")) == utc("2026-01-16 08:00")


@pytest.mark.parametrize(
    "wrong",
    [{"time_zone": "Mars/Olympus"}, {"start": "25:00"}, {"start": "24:00"}, {"days": []}],
)
def test_a_schedule_that_cannot_be_followed_is_refused(wrong):
    with pytest.raises(ValidationError):
        schedule(**{"start": "08:00", "end": "09:00", **wrong})
