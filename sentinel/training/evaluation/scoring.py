"""Compares what a pipeline reported with what the footage is known to show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaincinv

from sentinel.config.recognition import Rule
from sentinel.events import Alert, Event, Gesture
from sentinel.training.evaluation.labels import Labels

EARLY_S, LATE_S = 0.6, 1.0
"""How long before and after a labelled fold an event still belongs to it."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Of gestures or of alerts. Tallies add up: `sum(tallies, Tally())`."""

    expected: int = 0
    found: int = 0
    false: int = 0
    delays_s: tuple[float, ...] = ()
    """From the labelled fold to the event, for those found whose time is labelled."""

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.expected + other.expected,
            self.found + other.found,
            self.false + other.false,
            self.delays_s + other.delays_s,
        )

    @property
    def recall(self) -> float | None:
        return self.found / self.expected if self.expected else None

    @property
    def is_exact(self) -> bool:
        return self.found == self.expected and not self.false


@dataclass(frozen=True, slots=True)
class Score:
    gestures: Tally
    alerts: Tally


@dataclass(frozen=True, slots=True)
class Rate:
    per_hour: float
    low: float
    high: float


def score(events: Iterable[Event], labels: Labels, rule: Rule) -> Score:
    """One recording's events for the gesture of `rule`. A run of continued alerts is one."""
    gestures_s, alerts_s = [], []
    for event in events:
        if isinstance(event, Gesture) and event.name == rule.gesture:
            gestures_s.append(event.time_s)
        if isinstance(event, Alert) and event.gesture.name == rule.gesture and not event.continued:
            alerts_s.append(event.gesture.time_s)
    return Score(score_gestures(gestures_s, labels), score_alerts(alerts_s, labels, rule.count))


def score_gestures(
    times_s: Sequence[float], labels: Labels, decided_s: Sequence[float] | None = None
) -> Tally:
    """Delays run to `decided_s` if it is given: a late decision bears an earlier frame's time."""
    folds = [(fold_s,) for person in labels.folds_s for fold_s in person]
    waits_s = np.subtract(decided_s or times_s, times_s).tolist()
    delays_s = tuple(gap_s + waits_s[event] for event, gap_s in _match(times_s, folds).items())
    return Tally(len(folds), len(delays_s), len(times_s) - len(delays_s), delays_s)


def score_alerts(times_s: Sequence[float], labels: Labels, count: int) -> Tally:
    """A true alert comes at someone's `count`th fold or a later one."""
    if not labels.folds_s:
        found = min(len(times_s), labels.alerts)
        return Tally(labels.alerts, found, len(times_s) - found)
    people = [person[count - 1 :] for person in labels.folds_s if len(person) >= count]
    runs_each = math.ceil(labels.alerts / max(len(people), 1))
    delays_s = tuple(_match(times_s, people * runs_each).values())[: labels.alerts]
    return Tally(labels.alerts, len(delays_s), len(times_s) - len(delays_s), delays_s)


def hourly_rate(count: int, duration_s: float, confidence: float = 0.95) -> Rate:
    """With the exact two-sided Poisson interval. For a one-sided 95% bound, ask for 0.9."""
    tail, hours = (1 - confidence) / 2, duration_s / 3600
    low = float(gammaincinv(count, tail)) if count else 0.0
    return Rate(count / hours, low / hours, float(gammaincinv(count + 1, 1 - tail)) / hours)


def _match(times_s: Sequence[float], targets: Sequence[Sequence[float]]) -> dict[int, float]:
    """By event, the delays of as many one-to-one pairs as can be. Any time of a target will do."""
    delays = np.full((len(times_s), len(targets)), np.inf)
    for row, column in np.ndindex(delays.shape):
        gaps = (times_s[row] - due_s for due_s in targets[column])
        near = (gap for gap in gaps if -EARLY_S <= gap <= LATE_S)
        delays[row, column] = min(near, key=abs, default=np.inf)
    pairs = zip(*linear_sum_assignment(np.minimum(np.abs(delays), 1e6)), strict=True)
    return {int(pair[0]): float(delays[pair]) for pair in pairs if np.isfinite(delays[pair])}
