"""The time by which retention measures age. A wrong clock must not make everything look old."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from sentinel.store.atomic import replacing

log = logging.getLogger(__name__)

CLOCK_FILE = "retention-clock.json"
LONGEST_STOP = timedelta(days=3)
"""A longer gap between two runs may as well be a wrong clock."""
_CATCH_UP = 1.1


class Reading(BaseModel):
    shown: AwareDatetime
    """By the machine's clock."""
    believed: AwareDatetime


class WaryClock:
    """Follows the machine's clock, but never runs more than a tenth faster than time passes."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / CLOCK_FILE
        self._last = last_reading(folder)
        self._read_at_s: float | None = None
        self._has_warned = False

    def read(self, shown: datetime, monotonic_s: float) -> datetime:
        last = self._last or Reading(shown=shown, believed=shown)
        if self._read_at_s is not None:
            passed = timedelta(seconds=monotonic_s - self._read_at_s) * _CATCH_UP
        elif not timedelta() <= (passed := shown - last.shown) <= LONGEST_STOP:
            passed = timedelta()
        # It waits out a clock that went back, or the correction would count as a jump.
        believed = max(last.believed, min(shown, last.believed + passed))
        self._last, self._read_at_s = Reading(shown=shown, believed=believed), monotonic_s
        # A full disk is no reason to delete nothing.
        with suppress(OSError), replacing(self._path) as partial:
            partial.write_text(self._last.model_dump_json())
        if not self._has_warned and (warning := doubt(self._last, self._path.parent)):
            self._has_warned = True
            log.warning(warning)
        return min(shown, believed)


def last_reading(folder: Path) -> Reading | None:
    try:
        return Reading.model_validate_json((folder / CLOCK_FILE).read_bytes())
    except OSError, ValidationError:
        return None


def doubt(reading: Reading, folder: Path) -> str | None:
    """What to tell an admin, if retention is far behind the machine's clock."""
    if (lag := reading.shown - reading.believed) <= LONGEST_STOP:
        return None
    return (
        f"The clock jumped forward, or Sentinel was stopped, so retention runs {lag.days} days "
        f'late. Correct the clock. If it is right, delete "{folder / CLOCK_FILE}" while Sentinel '
        "is stopped."
    )
