"""The last frames, in which a new hand is followed back. They are most of a camera's memory."""

from sentinel.video.frame import Frame

LOOK_BACK_S = 2.0
"""A fold made this long before its hand was found still counts."""

_WHOLE_S, _THINNED_STEP_S = 1.0, 0.11


class RecentFrames:
    """Keeps every frame for a second, and then about eight a second."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []

    def add(self, frame: Frame) -> None:
        kept: list[Frame] = []
        for each in self._frames:
            age_s = frame.time_s - each.time_s
            is_spare = age_s > _WHOLE_S and kept and each.time_s - kept[-1].time_s < _THINNED_STEP_S
            if age_s <= LOOK_BACK_S and not is_spare:
                kept.append(each)
        self._frames = [*kept, frame]

    def between(self, start_s: float, end_s: float) -> list[Frame]:
        return [frame for frame in self._frames if start_s < frame.time_s < end_s]
