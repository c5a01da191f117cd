"""Tells the gestures that a rule counts from their echoes, such as the other hand's."""

from collections.abc import Sequence

from sentinel.config.recognition import Rule
from sentinel.events import Gesture
from sentinel.rules.counter_gesture import CounterGesture


class Distinct:
    def __init__(self, rules: Sequence[Rule]) -> None:
        # A rule that asks for one gesture is met by exactly those that count.
        self._counters = [CounterGesture(rule.model_copy(update={"count": 1})) for rule in rules]

    def admits(self, gesture: Gesture) -> bool:
        return any(counter.observe(gesture) for counter in self._counters)
