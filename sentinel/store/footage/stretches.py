"""A few seconds of a recording at a time, made playable when someone wants to see them.

Converting hours of footage beforehand would cost more than analysing it.
"""

import shutil
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.store.atomic import replacing
from sentinel.video.places import Bookmark

STRETCH_S = 6
_MOST_KEPT = 100
_MOST_WAITING = 6
"""Each holds one of the threads that also serve the alarm."""


class BusyError(SentinelError):
    """It may work in a moment."""


@dataclass(frozen=True, slots=True)
class Stretch:
    video: Path
    name: str
    bookmark: Bookmark | None
    start_s: float
    end_s: float


Cut = Callable[[Stretch, Path, threading.Event], None]
"""Writes the stretch as an MP4 that any browser plays, or gives up once the event is set."""


class Stretches:
    def __init__(self, folder: Path, cut: Cut) -> None:
        self._folder = folder
        self._cut = cut
        self.stopping = threading.Event()
        self._kept: deque[Path] = deque()
        self._cutting = threading.Lock()
        self._waiting = threading.Semaphore(_MOST_WAITING)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def playable(self, recording_id: str, stretch: Stretch) -> Path:
        path = self._folder / f"{recording_id}_{stretch.start_s:.0f}_{stretch.end_s:.3f}.mp4"
        if path.exists():
            return path
        if not self._waiting.acquire(blocking=False):
            raise BusyError("The server is busy preparing other video. Try again in a moment.")
        try:
            with self._cutting:
                if not path.exists():
                    self._make(stretch, path)
        finally:
            self._waiting.release()
        return path

    def discard(self, recording_id: str) -> None:
        for path in self._folder.glob(f"{recording_id}_*"):
            path.unlink(missing_ok=True)

    def _make(self, stretch: Stretch, path: Path) -> None:
        with replacing(path) as unfinished:
            self._cut(stretch, unfinished, self.stopping)
        self._kept.append(path)
        if len(self._kept) > _MOST_KEPT:
            self._kept.popleft().unlink(missing_ok=True)
