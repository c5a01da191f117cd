"""Possible signals: confident gestures that never added up to an alert."""

from collections.abc import Sequence
from dataclasses import dataclass

from sentinel.config.evidence import CONFIDENT
from sentinel.config.recognition import Rule
from sentinel.events import Alert, Event, Gesture, TrackId
from sentinel.rules.distinct import Distinct

LATENESS_S = 3.0
"""A gesture found by looking back, and then decided late, is reported within this time."""


@dataclass(frozen=True, slots=True)
class PossibleSignal:
    gestures: tuple[Gesture, ...]
    """One person's, in order, within one window of the rule. At least one is confident."""

    @property
    def best(self) -> Gesture:
        return max(self.gestures, key=lambda gesture: gesture.confidence)

    @property
    def confidence(self) -> float:
        return self.best.confidence

    @property
    def started_s(self) -> float:
        return self.gestures[0].time_s


class PossibleSignals:
    """Give it every event of one pipeline, in order, and ask it now and then what is due."""

    def __init__(self, rules: Sequence[Rule], confident: float = CONFIDENT) -> None:
        self._confident = confident
        self._windows_s = {rule.gesture: rule.window for rule in rules}
        self._distinct = Distinct(rules)
        self._waiting: dict[tuple[str, TrackId], list[Gesture]] = {}
        self._alerted_s: dict[tuple[str, TrackId], float] = {}

    def observe(self, event: Event) -> None:
        if isinstance(event, Alert):
            self._withdraw(event)
        elif self._distinct.admits(event):
            self._hold(event)

    def due(self, now_s: float) -> list[PossibleSignal]:
        """Those that can no longer become part of an alert, each once. `math.inf` gives all."""
        signals: list[PossibleSignal] = []
        for signaller, waiting in list(self._waiting.items()):
            window_s = self._windows_s[signaller[0]]
            while waiting:
                group = [each for each in waiting if each.time_s - waiting[0].time_s <= window_s]
                if now_s - group[-1].time_s <= window_s + LATENESS_S:
                    break
                del waiting[: len(group)]
                signals.append(PossibleSignal(tuple(group)))
            if not waiting:
                del self._waiting[signaller]
        self._alerted_s = {
            signaller: time_s
            for signaller, time_s in self._alerted_s.items()
            if now_s - time_s <= self._windows_s[signaller[0]] + LATENESS_S
        }
        confident = (signal for signal in signals if signal.confidence >= self._confident)
        return sorted(confident, key=lambda signal: signal.started_s)

    def _hold(self, gesture: Gesture) -> None:
        signaller = gesture.name, gesture.track
        alerted_s = self._alerted_s.get(signaller)
        # A fold that trails an alert is the same incident, though it may not keep the rule met.
        if alerted_s is None or gesture.time_s - alerted_s > self._windows_s[gesture.name]:
            waiting = self._waiting.setdefault(signaller, [])
            waiting.append(gesture)
            waiting.sort(key=lambda each: each.time_s)

    def _withdraw(self, alert: Alert) -> None:
        signaller = alert.gesture.name, alert.gesture.track
        if alert.gesture.name in self._windows_s:
            self._alerted_s[signaller] = alert.gesture.time_s
            waiting = self._waiting.get(signaller, [])
            waiting[:] = [each for each in waiting if each.time_s < alert.started_s]
