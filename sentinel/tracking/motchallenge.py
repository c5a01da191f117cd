"""MOTChallenge's text format: `frame, id, left, top, width, height, score`, frames from 1."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sentinel.detection.people import Detection
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.tracking.sequence import Step, follow

_FIELDS = "frame, id, left, top, width, height, score"
_LARGEST_NUMBER = 1e9


def track_rows(steps: Iterable[Step]) -> Iterator[str]:
    for step, track in follow(steps):
        box = track.box_at(step.time_s)
        numbers = (box.x1, box.y1, box.width, box.height, track.detection.score)
        yield f"{step.number},{track.id},{','.join(f'{n:.2f}' for n in numbers)},-1,-1,-1"


def read_detections(path: Path) -> dict[int, list[Detection]]:
    """The detections of each frame that has any. Rows may come in any order."""
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise SentinelError(f'Cannot read "{path}": {error.strerror}. Check the path.') from error
    by_frame = defaultdict(list)
    for line_number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            frame, detection = _parse(line)
        except ValueError as error:
            raise SentinelError(
                f'Line {line_number} of "{path}" {error}. Write each row as: {_FIELDS}.'
            ) from error
        by_frame[frame].append(detection)
    return dict(by_frame)


def _parse(line: str) -> tuple[int, Detection]:
    fields = line.split(",")
    if len(fields) < 7:
        raise ValueError(f"has {len(fields)} of the 7 comma-separated values needed")
    frame, _, left, top, width, height, score = map(_number, fields[:7])
    if frame < 1 or not frame.is_integer():
        raise ValueError(f"has frame {frame:g}, but frames are whole numbers from 1")
    if width < 0 or height < 0:
        raise ValueError("has a negative width or height")
    return int(frame), Detection(Box(left, top, left + width, top + height), score)


def _number(field: str) -> float:
    try:
        number = float(field)
    except ValueError:
        number = math.nan
    if not abs(number) < _LARGEST_NUMBER:
        raise ValueError(f"has {field.strip()[:20]!r}, which is not a usable number")
    return number
