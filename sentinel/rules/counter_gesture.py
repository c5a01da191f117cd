"""The paper's counterGesture: an alert when one person repeats a gesture often enough."""

from statistics import fmean

from sentinel.config.recognition import SAME_MOMENT_S, Rule
from sentinel.events import Alert, Gesture, TrackId

_BOTH_HANDS_S = 0.7
"""Two hands that fold within this of each other make one gesture."""
_LATENESS_S = 5.0
"""A gesture found by looking back arrives after later ones."""


class CounterGesture:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._made: dict[TrackId, list[Gesture]] = {}
        self._met_s: dict[TrackId, float] = {}

    def observe(self, gesture: Gesture) -> Alert | None:
        if gesture.name != self.rule.gesture:
            return None
        self._forget(gesture.time_s - self.rule.window - _LATENESS_S)
        made = self._made.setdefault(gesture.track, [])
        if any(_are_one(gesture, other) for other in made):
            return None
        made.append(gesture)
        made.sort(key=lambda each: each.time_s)
        counted = self._within_window(gesture.track, made[-1].time_s)
        if len(counted) < self.rule.count or gesture not in counted:
            return None
        met_s = self._met_s.get(gesture.track)
        self._met_s[gesture.track] = counted[-1].time_s
        return Alert(
            gesture=counted[-1],
            priority=self.rule.priority,
            started_s=counted[0].time_s,
            confidence=fmean(each.confidence for each in counted),
            continued=met_s is not None and counted[-1].time_s - met_s <= self.rule.window,
        )

    def count(self, track: TrackId, now_s: float) -> int:
        return min(len(self._within_window(track, now_s)), self.rule.count)

    def _within_window(self, track: TrackId, end_s: float) -> list[Gesture]:
        made = self._made.get(track, [])
        return [gesture for gesture in made if end_s - gesture.time_s <= self.rule.window]

    def _forget(self, before_s: float) -> None:
        self._made = {
            track: recent
            for track, made in self._made.items()
            if (recent := [gesture for gesture in made if gesture.time_s >= before_s])
        }
        self._met_s = {track: at for track, at in self._met_s.items() if track in self._made}


def _are_one(first: Gesture, second: Gesture) -> bool:
    within_s = SAME_MOMENT_S if first.hand == second.hand else _BOTH_HANDS_S
    return abs(first.time_s - second.time_s) < within_s
