"""The history as CSV that a spreadsheet opens properly, and in which text stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo

from sentinel.store.history.search import History
from sentinel.store.history.selection import Selection
from sentinel.store.tables.alerts import Step, StoredAlert

Cell = str | int | None

HEADINGS = (
    *("raised", "utc_offset", "camera", "camera_id", "location", "gesture", "priority"),
    *("confidence_percent", "state", "outcome", "owner", "acknowledged", "acknowledged_by"),
    *("seconds_to_acknowledge", "escalated", "resolved", "resolved_by", "test", "trial"),
    *("notes", "alert_id"),
)
# A spreadsheet that expects another separator ignores our quotes, and may start a cell at any.
_BEFORE_FORMULA = re.compile(r"""(?:^|[,;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")
_LONGEST_CELL = 32_767
"""Excel spills a longer one into the next row."""


def alerts_csv(
    history: History, selection: Selection, zone: tzinfo, separator: str = ","
) -> Iterator[bytes]:
    # Without the mark, Excel reads UTF-8 as the system's legacy encoding.
    yield codecs.BOM_UTF8 + csv_lines([HEADINGS], separator)
    for alerts in history.batches(selection):
        notes = history.notes([alert.id for alert in alerts])
        yield csv_lines((_row(alert, notes.get(alert.id, ()), zone) for alert in alerts), separator)


def csv_lines(rows: Iterable[Sequence[Cell]], separator: str = ",") -> bytes:
    lines = io.StringIO()
    csv.writer(lines, delimiter=separator).writerows(
        [_inert(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return lines.getvalue().encode()


def time_and_offset(moment: datetime, zone: tzinfo) -> tuple[str, str]:
    """Such as "2026-07-01 12:00:00" and "UTC+02:00". An hour repeats when summer time ends."""
    written = moment.astimezone(zone).isoformat(" ", "seconds")
    return written[:19], f"UTC{written[19:]}"


def _inert(text: str) -> str:
    return _BEFORE_FORMULA.sub(lambda found: found[0] + "'", text)[:_LONGEST_CELL]


def _row(alert: StoredAlert, notes: Sequence[Step], zone: tzinfo) -> tuple[Cell, ...]:
    """Numbers are whole, since the decimal mark differs from one spreadsheet to the next."""

    def local(moment: datetime | None) -> str | None:
        return time_and_offset(moment, zone)[0] if moment else None

    answered_at = alert.acknowledged_at or alert.resolved_at
    return (
        local(alert.raised_at),
        time_and_offset(alert.raised_at, zone)[1],
        alert.camera_name,
        alert.camera_id,
        alert.location,
        alert.gesture,
        alert.priority,
        round(alert.confidence * 100),
        alert.state,
        alert.outcome,
        alert.owner,
        local(alert.acknowledged_at),
        alert.acknowledged_by,
        max(round((answered_at - alert.raised_at).total_seconds()), 0) if answered_at else None,
        local(alert.escalated_at),
        local(alert.resolved_at),
        alert.resolved_by,
        "yes" if alert.test else "no",
        "yes" if alert.trial else "no",
        "\n".join(f"{step.actor}: {step.note}" for step in notes),
        alert.id,
    )
