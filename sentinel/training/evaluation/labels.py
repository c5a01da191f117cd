"""What footage is known to show, from the labels.csv beside it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from sentinel.errors import SentinelError

LABELS_FILE = "labels.csv"
_COLUMNS = ("file", "alerts", "fold_times")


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
    for place, row in _rows(folder / LABELS_FILE):
        video = folder / row["file"]
        if not video.is_file():
            raise SentinelError(f'{place} names "{row["file"]}", which is not there. Correct it.')
        if video in labelled:
            raise SentinelError(f'{place} names "{row["file"]}" again. Give each video one row.')
        labelled[video] = _parse(row, place)
    return labelled


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that is not empty, after the words that point to it in an error."""
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines() or [""]
    except OSError as error:
        raise SentinelError(f'"{path}" cannot be read: {error.strerror}. Check it.') from error
    table = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True)
    header = [name.strip().lower().replace(" ", "_") for name in next(table)]
    if missing := [name for name in _COLUMNS if name not in header]:
        raise SentinelError(
            f'"{path}" has no column "{missing[0]}". Save it as UTF-8, '
            f'with "{",".join(_COLUMNS)}" as its first line.'
        )
    for cells in ([cell.strip() for cell in row] for row in table):
        place = f'"{path}", line {table.line_num},'
        pairs = list(zip_longest(header, cells, fillvalue=""))
        if any(cell and not name for name, cell in pairs):
            raise SentinelError(
                f"{place} has a value under no column. "
                'Put spaces between times, as in "door.mp4,1,2.0 3.6 5.2".'
            )
        if any(cells):
            yield place, dict(pairs)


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
