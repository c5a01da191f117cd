"""What the history's routes take and give."""

from dataclasses import fields
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sentinel.config.schedule import time_zones
from sentinel.events import Priority
from sentinel.server.api.alerts import AlertOut
from sentinel.server.api.base import Input, Line, Output, Time
from sentinel.store.history.periods import Unit
from sentinel.store.history.search import Place
from sentinel.store.history.selection import EARLIEST, Mode, Selection
from sentinel.store.tables.alerts import AlertState, Outcome, StoredAlert


def _known_zone(name: str) -> str:
    if name not in time_zones():
        raise ValueError('Use the name of a time zone, such as "Europe/Paris"')
    return name


class Filters(Input):
    since: Time | None = None
    until: Time | None = None
    """The first moment that is not included."""
    camera: Line | None = None
    """An id, which may be that of a removed camera."""
    gesture: Line | None = None
    state: AlertState | None = None
    outcome: Outcome | None = None
    priority: Priority | None = None
    owner: Line | None = None
    mode: Mode | None = None
    """Only tests, only trials, or only live alerts, which are neither."""

    def selection(self) -> Selection:
        given = {field.name: getattr(self, field.name) for field in fields(Selection)}
        return Selection(**{name: value for name, value in given.items() if value})

    def summary(self) -> str:
        given = self.model_dump(mode="json", include=set(Filters.model_fields), exclude_none=True)
        return ", ".join(f"{name} {value}" for name, value in given.items())


class PageQuery(Filters):
    after: str | None = Field(default=None, pattern=r"^[0-9]{1,17}_[0-9A-Za-z_-]{1,64}$")
    """The `next` of the page before."""
    limit: int = Field(default=50, ge=1, le=200)

    def place(self) -> Place | None:
        if not self.after:
            return None
        microseconds, _, alert_id = self.after.partition("_")
        return Place(EARLIEST + timedelta(microseconds=int(microseconds)), alert_id)


def cursor_after(alert: StoredAlert) -> str:
    return f"{(alert.raised_at - EARLIEST) // timedelta.resolution}_{alert.id}"


class ZonedQuery(Filters):
    zone: Annotated[str, AfterValidator(_known_zone)] = Field("UTC", examples=["Asia/Kolkata"])


class CsvQuery(ZonedQuery):
    separator: Literal[",", ";"] = ","
    """Excel expects a semicolon wherever decimals take a comma."""


class TrainingQuery(Filters):
    limit: int = Field(default=200, ge=1, le=1000)
    """How many of the latest alerts to take, of each outcome."""


class HistoryPage(Output):
    alerts: list[AlertOut]
    next: str | None


class FiguresOut(Output):
    matching: int
    """Every alert that the filters match."""
    alerts: int
    """Without tests, trials and drills, unless the filters ask for only those. So are the rest."""
    real: int
    false: int
    false_rate: float | None
    """False alerts as a share of those resolved as real or false."""
    answered: int
    """Acknowledged, or resolved straight away."""
    mean_wait_s: float | None
    """From being raised to being answered."""


class PeriodOut(Output):
    since: datetime
    until: datetime
    figures: FiguresOut


class TrendOut(Output):
    unit: Unit
    """The length of each period. The first and last may be only part of one."""
    total: FiguresOut
    periods: list[PeriodOut]


class CameraChoice(Output):
    id: str
    name: str
    removed: bool


class ChoicesOut(Output):
    cameras: list[CameraChoice]
    gestures: list[str]
    owners: list[str]
