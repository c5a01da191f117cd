"""Notices when files that are taken for one recording say that they are not."""

from datetime import datetime, timedelta
from pathlib import Path

from sentinel.store.footage.names import shown
from sentinel.store.footage.notes import Source

_TOLERANCE_S = 5.0
"""Stated times are in whole seconds, and recorders cut at a key frame."""
_LONGEST_S = 1e9
"""A damaged header may state a length that no date can be moved by."""


class Joins:
    """It only warns, since some programs state the time of export and not of recording."""

    def __init__(self) -> None:
        self._expected: datetime | None = None

    def doubt(self, video: Path, source: Source | None) -> str | None:
        """To be asked of each file in turn."""
        expected, self._expected = self._expected, None
        start = source.stated_start if source else None
        if start and source and source.duration_s:
            self._expected = start + timedelta(seconds=min(source.duration_s, _LONGEST_S))
        if not (expected and start):
            return None
        apart_s = (start - expected).total_seconds()
        if abs(apart_s) <= _TOLERANCE_S:
            return None
        return (
            f'"{shown(str(video))}" says that it starts {abs(apart_s):.0f} s '
            f"{'after' if apart_s > 0 else 'before'} the end of the previous file. "
            "They are joined all the same, so check their order, and any alert at the cut."
        )
