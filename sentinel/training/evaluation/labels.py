"""What footage is known to show, from the labels.csv beside it."""

import re
from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.training.data.table import read_rows
from sentinel.video.recordings import is_sequence

LABELS_FILE = "labels.csv"
_COLUMNS = ("file", "alerts", "fold_times")
_STRAY_CURE = 'Put spaces between times, as in "door.mp4,1,2.0 3.6 5.2".'


@dataclass(frozen=True, slots=True)
class Labels:
    """The defaults describe footage in which nobody signals."""

    alerts: int = 0
    folds_s: tuple[tuple[float, ...], ...] = ()
    """For each person who makes the gesture, when each repetition is complete."""
    hand_px: float | None = None
    is_assumed: bool = False
    """No labels.csv says so."""


def read_labels(folder: Path) -> dict[Path, Labels]:
    """By video. The columns are file, alerts, fold_times and, optionally, hand_px."""
    labelled = {}
    for place, row in read_rows(folder / LABELS_FILE, _COLUMNS, _STRAY_CURE):
        video = folder / row["file"]
        if not video.is_file() and not is_sequence(video):
            raise SentinelError(f'{place} names "{row["file"]}", which is not there. Correct it.')
        if video in labelled:
            raise SentinelError(f'{place} names "{row["file"]}" again. Give each video one row.')
        labelled[video] = _parse(row, place)
    return labelled


def _parse(row: dict[str, str], place: str) -> Labels:
    def amount(column: str, text: str, example: str) -> float:
        is_number = re.fullmatch(r"\d*\.?\d+", text)
        if not is_number or (column == "alerts" and not float(text).is_integer()):
            raise SentinelError(f'{place} has "{text}" under {column}. Write {example}.')
        return float(text)

    people = [
        sorted(amount("fold_times", text, 'seconds, such as "2.0 3.6"') for text in person.split())
        for person in row["fold_times"].split(";")
    ]
    alerts = int(amount("alerts", row["alerts"], "a whole number, or 0 for none"))
    size = row.get("hand_px")
    hand_px = amount("hand_px", size, "a number, or leave it empty") if size else None
    return Labels(alerts, tuple(tuple(times) for times in people if times), hand_px)
