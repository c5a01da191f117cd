"""Turns a recording's events and gaps into the marks on its timeline."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sentinel.config.recognition import Rule
from sentinel.events import Alert, Event, Gesture, TrackId
from sentinel.geometry import Box
from sentinel.rules.possible import LATENESS_S, PossibleSignals
from sentinel.store.footage.notes import Edges, Fold, Mark, MarkKind, Signal
from sentinel.video.places import Gap

Size = tuple[int, int]

_MOST_FOLDS = 100
"""Of someone who signals for longer, the first folds and the latest are kept."""


@dataclass(slots=True)
class _OpenAlert:
    number: int
    confidence: float
    gestures: list[Gesture]


class Marker:
    def __init__(self, rules: Sequence[Rule], possible_confidence: float) -> None:
        self._possible = PossibleSignals(rules, possible_confidence)
        self._memory_s = max((rule.window for rule in rules), default=0.0) + LATENESS_S
        self._numbers = itertools.count(1)
        self._recent: deque[Gesture] = deque()
        self._open: dict[tuple[str, TrackId], _OpenAlert] = {}

    def gap(self, gap: Gap) -> Mark:
        return Mark(next(self._numbers), gap.kind, round(gap.start_s, 3), round(gap.end_s, 3))

    def observe(self, event: Event, size: Size) -> Iterator[Mark]:
        self._possible.observe(event)
        if isinstance(event, Alert):
            alert = self._extend(event)
            yield _finding(alert.number, "alert", alert.confidence, alert.gestures, size)
        else:
            self._recent.append(event)

    def due(self, now_s: float, size: Size) -> Iterator[Mark]:
        for signal in self._possible.due(now_s):
            number = next(self._numbers)
            yield _finding(number, "possible", signal.confidence, signal.gestures, size)
        forgotten_s = now_s - self._memory_s
        while self._recent and self._recent[0].time_s < forgotten_s:
            self._recent.popleft()
        self._open = {k: v for k, v in self._open.items() if v.gestures[-1].time_s >= forgotten_s}

    def _extend(self, event: Alert) -> _OpenAlert:
        last = event.gesture
        signaller = last.name, last.track
        if event.continued and (alert := self._open.get(signaller)):
            alert.gestures[_MOST_FOLDS - 1 :] = []
            alert.gestures.append(last)
            return alert
        counted = [
            each
            for each in self._recent
            if (each.name, each.track) == signaller and event.started_s <= each.time_s < last.time_s
        ]
        self._open[signaller] = _OpenAlert(next(self._numbers), event.confidence, [*counted, last])
        return self._open[signaller]


def _finding(
    number: int, kind: MarkKind, confidence: float, gestures: Iterable[Gesture], size: Size
) -> Mark:
    made = sorted(gestures, key=lambda gesture: gesture.time_s)
    folds = tuple(
        Fold(round(g.time_s, 3), _edges(g.box, size), g.hand_box and _edges(g.hand_box, size))
        for g in made
    )
    signal = Signal(made[0].name, made[0].track, round(float(confidence), 3), folds)
    return Mark(number, kind, folds[0].time_s, folds[-1].time_s, signal)


def _edges(box: Box, size: Size) -> Edges:
    x1, y1, x2, y2 = (
        round(min(max(float(edge) / side, 0.0), 1.0), 4)
        for edge, side in zip(box, 2 * size, strict=True)
    )
    return x1, y1, x2, y2
