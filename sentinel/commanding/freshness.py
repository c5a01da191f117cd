"""Tells a frozen picture at once: in it, an arm that was on its way looks like a sign held."""

import math
import zlib

from sentinel.video.frame import Frame
from sentinel.video.sampling import sample_of

_STALE_S = 0.4
"""Some cameras send each picture several times."""
_REMEMBER_S = 4.5
"""A frozen picture that is encoded afresh repeats from one key frame to the next."""


class Freshness:
    def __init__(self) -> None:
        self._seen_s: dict[int, float] = {}
        self._fresh_s = -math.inf

    def admits(self, frame: Frame) -> bool:
        """Takes every frame. Unlike an empty room, a picture with a person in it always changes."""
        time_s, fingerprint = frame.time_s, zlib.crc32(sample_of(frame.planes.y).data)
        self._seen_s = {it: at for it, at in self._seen_s.items() if time_s - at <= _REMEMBER_S}
        if fingerprint not in self._seen_s:
            self._fresh_s = time_s
        self._seen_s[fingerprint] = time_s
        return time_s - self._fresh_s <= _STALE_S
