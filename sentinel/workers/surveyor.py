"""Measures the people that a camera sees, for its map of where hands can be read."""

import math
from collections.abc import Callable, Iterator, Sequence

from sentinel.events import TrackView
from sentinel.store.reach import HandSize, HandSizes
from sentinel.video.frame import Frame
from sentinel.workers import aim

_PERIOD_S = 0.6
_AIM_PERIOD_S = 2.0


class Surveyor:
    def __init__(self, camera_id: str, send: Callable[[HandSizes], None]) -> None:
        self._camera_id = camera_id
        self._send = send
        self._aim = aim.Aim()
        self._measured_s = self._aim_checked_s = -math.inf

    def observe(self, frame: Frame, view: Callable[[], Sequence[TrackView]]) -> None:
        if frame.time_s - self._measured_s < _PERIOD_S:
            return
        self._measured_s = frame.time_s
        sizes, is_new_view = tuple(_sizes(view(), frame)), self._is_new_view(frame)
        if sizes or is_new_view:
            self._send(HandSizes(self._camera_id, frame.width, frame.height, sizes, is_new_view))

    def _is_new_view(self, frame: Frame) -> bool:
        if frame.time_s - self._aim_checked_s < _AIM_PERIOD_S:
            return False
        self._aim_checked_s = frame.time_s
        return self._aim.has_changed(frame.scaled(aim.WIDTH_PX))


def _sizes(tracks: Sequence[TrackView], frame: Frame) -> Iterator[HandSize]:
    """Placed at the feet: to a camera at eye level, hands near and far are in the same row."""
    for track in tracks:
        x, y = float(track.box.centre[0] / frame.width), float(track.box.y2 / frame.height)
        if track.hand_px and 0 <= x <= 1:
            yield HandSize(x, y, float(track.hand_px))
