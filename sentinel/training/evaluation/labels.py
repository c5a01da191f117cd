"""What footage is known to show, from the labels.csv beside it."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError

LABELS_FILE = "labels.csv"


@dataclass(frozen=True, slots=True)
class Labels:
    """The defaults describe footage in which nobody signals."""

    alerts: int = 0
    folds_s: tuple[tuple[float, ...], ...] = ()
    """For each person who makes the gesture, when each repetition is complete."""
    hand_px: float | None = None


def read_labels(folder: Path) -> dict[Path, Labels]:
    """By video. The columns are file, alerts, fold_times and, optionally, hand_px."""
    path = folder / LABELS_FILE
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise SentinelError(f'"{path}" cannot be read: {error.strerror}. Check it.') from error
    rows = csv.DictReader(text.splitlines(), restval="")
    labelled = {}
    for row in rows:
        try:
            video, labels = folder / row["file"], _parse(row)
        except (KeyError, ValueError):
            raise SentinelError(
                f'"{path}", line {rows.line_num}, is not understood. Start the file with '
                '"file,alerts,fold_times", and write rows such as "door.mp4,1,2.0 3.6 5.2".'
            ) from None
        if not video.is_file():
            raise SentinelError(f'"{path}" names "{row["file"]}", which is not there. Correct it.')
        labelled[video] = labels
    return labelled


def _parse(row: dict[str, str]) -> Labels:
    people = (sorted(map(_amount, person.split())) for person in row["fold_times"].split(";"))
    alerts = int(row["alerts"])
    if alerts < 0:
        raise ValueError(alerts)
    hand_px = _amount(row["hand_px"]) if row.get("hand_px") else None
    return Labels(alerts, tuple(tuple(times) for times in people if times), hand_px)


def _amount(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)
