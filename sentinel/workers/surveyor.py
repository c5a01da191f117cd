"""Measures the people that a camera sees, for its map of where hands can be read."""

import math
from collections.abc import Callable, Sequence

from sentinel.events import TrackView
from sentinel.store.reach import HandSize, HandSizes
from sentinel.video.frame import Frame

_PERIOD_S = 0.6
_SIGNAL_HEIGHT = 0.25
"""How far down a person's box the hand is held: about the shoulder."""


class Surveyor:
    def __init__(self, camera_id: str, send: Callable[[HandSizes], None]) -> None:
        self._camera_id = camera_id
        self._send = send
        self._measured_s = -math.inf

    def observe(self, frame: Frame, view: Callable[[], Sequence[TrackView]]) -> None:
        if frame.time_s - self._measured_s < _PERIOD_S:
            return
        self._measured_s = frame.time_s
        sizes = tuple(
            HandSize(
                float(track.box.centre[0] / frame.width),
                float((track.box.y1 + _SIGNAL_HEIGHT * track.box.height) / frame.height),
                float(track.hand_px),
            )
            for track in view()
            if track.hand_px
        )
        if sizes:
            self._send(HandSizes(self._camera_id, frame.width, frame.height, sizes))
