"""Counts what one camera was given and what it went without, and what its worker spends."""

import math
import time
from collections import deque

from sentinel.inference.work import Work
from sentinel.store.records import RECENT_S, CameraLoad, CameraStatus, Counts

_SKIPPING = CameraStatus("behind", "This machine cannot keep up, so it is skipping frames.", "slow")
_RATIONED = CameraStatus(
    "behind", "This machine cannot keep up, so it looks for people less often.", "slow"
)


class Meter:
    """Each count has one thread that writes it, so none needs a lock."""

    def __init__(self) -> None:
        self._analysed = self._skipped = self._unchanged = 0
        self._declined = dict.fromkeys(Work, 0)
        self._delay_s = 0.0
        self._skipped_at_s = -math.inf
        self._rationed_since_s = math.inf
        self._readings: deque[tuple[float, Counts, float]] = deque()

    def note_frame(self, now_s: float, late_s: float, *, is_rationed: bool) -> None:
        self._analysed += 1
        self._delay_s = max(self._delay_s, late_s)
        self._rationed_since_s = min(self._rationed_since_s, now_s) if is_rationed else math.inf

    def note_declined(self, work: Work) -> None:
        self._declined[work] += 1

    def note_skipped(self, now_s: float) -> None:
        self._skipped += 1
        self._skipped_at_s = now_s

    def note_unchanged(self) -> None:
        self._unchanged += 1

    def shortfall(self, now_s: float) -> CameraStatus | None:
        """Work that was put off for a moment is no fault. A frame that was lost is."""
        if now_s - self._skipped_at_s < RECENT_S:
            return _SKIPPING
        return _RATIONED if now_s - self._rationed_since_s > RECENT_S else None

    def read(self, now_s: float) -> CameraLoad:
        """Call it at least once a second."""
        declined, readings = self._declined, self._readings
        total = Counts(
            self._analysed,
            self._skipped,
            declined[Work.PEOPLE],
            declined[Work.GLANCE],
            self._unchanged,
        )
        delay_s, self._delay_s = self._delay_s, 0.0
        readings.append((now_s, total, delay_s))
        while now_s - readings[0][0] > RECENT_S:
            readings.popleft()
        recent = Counts(*(now - then for now, then in zip(total, readings[0][1], strict=True)))
        return CameraLoad(total, recent, max(delay_s for *_, delay_s in readings))


class CoreMeter:
    def __init__(self) -> None:
        self._readings = deque([(time.monotonic(), time.process_time())])

    def read(self) -> float:
        """How many cores this process has kept busy in the last `RECENT_S`."""
        now_s, spent_s = time.monotonic(), time.process_time()
        while len(self._readings) > 1 and now_s - self._readings[0][0] > RECENT_S:
            self._readings.popleft()
        then_s, spent_then_s = self._readings[0]
        self._readings.append((now_s, spent_s))
        return (spent_s - spent_then_s) / (now_s - then_s)
