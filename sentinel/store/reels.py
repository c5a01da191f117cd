"""Reels: the packets of clips that are yet to be made, on disk so that they outlast a stop."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sentinel.store.changes import Changes
from sentinel.store.folder import private_file
from sentinel.store.packing import Packing
from sentinel.store.records import ClipPart, Fold

VIDEO_NAME, HANDS_NAME = "clip.mp4", "hands.jpg"
ABANDONED_AFTER_S = 20.0
"""A worker sends a part twice a second for as long as it lives."""

_OPEN, _FINISHED = ".open", ".reel"
_LANES = {False: "alerts", True: "possible"}
_LINE = Packing(ClipPart)


class Developed(BaseModel):
    """What a reel turned out to hold."""

    started_at: datetime
    duration_s: float
    folds: tuple[Fold, ...]
    """Timed from the first picture."""
    lacks: str


class Reels:
    """A file for each, named after its clip, with a line for each part."""

    def __init__(self, folder: Path) -> None:
        self._lanes = {possible: folder / name for possible, name in _LANES.items()}
        self.changes = Changes()
        """Announces each finished reel."""
        for path in (folder, *self._lanes.values()):
            path.mkdir(mode=0o700, exist_ok=True)
        for path in folder.glob(f"*/*{_OPEN}"):
            path.replace(path.with_suffix(_FINISHED))

    def append(self, part: ClipPart) -> None:
        path = self._lanes[part.subject.possible] / f"{part.subject.id}{_OPEN}"
        # The rest of a reel that was given up for abandoned would replace its beginning.
        if path.with_suffix(_FINISHED).exists():
            return
        with private_file(path).open("ab") as file:
            file.write(_LINE.pack(part) + b"\n")
        if part.last:
            path.replace(path.with_suffix(_FINISHED))
            self.changes.announce()

    def next_finished(self, possible: bool) -> Path | None:
        """The oldest. One whose worker died is finished as it stands."""
        written_s = {}
        for path in list(self._lanes[possible].iterdir()):
            with suppress(FileNotFoundError):
                at_s = path.stat().st_mtime
                if path.suffix == _FINISHED or time.time() - at_s > ABANDONED_AFTER_S:
                    written_s[path.replace(path.with_suffix(_FINISHED))] = at_s
        return min(written_s, key=written_s.__getitem__, default=None)

    def holds(self, clip_id: str) -> bool:
        return any(path.exists() for path in self._paths(clip_id))

    def discard(self, clip_id: str) -> None:
        for path in self._paths(clip_id):
            path.unlink(missing_ok=True)

    def _paths(self, clip_id: str) -> list[Path]:
        lanes = self._lanes.values()
        return [lane / f"{clip_id}{suffix}" for lane in lanes for suffix in (_OPEN, _FINISHED)]


def read_parts(reel: Path) -> Iterator[ClipPart]:
    """As far as they are whole: a power cut may have torn the last."""
    with suppress(ValidationError, FileNotFoundError), reel.open("rb") as lines:
        yield from map(_LINE.unpack, lines)
