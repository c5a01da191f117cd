"""Gathers the parts of a task in any order, and says which signs it still needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sentinel.commands import Detail, Direction, Part, Step, Task
from sentinel.config.tasks import Meaning, Tasks

SETTLE_S = 2.5
"""How long the operator rests before a whole task goes, so that a time limit can come last."""

_NEEDED: dict[Part, str] = {
    "task": "the task",
    "direction": "a direction",
    "distance": "a distance",
    "after": "what to do afterwards",
}
_TIME_LIMIT = Meaning(name="time_limit", then="number")


@dataclass(frozen=True, slots=True)
class Sign:
    value: Detail
    """A gesture's name, where was pointed, or how many fingers were shown."""
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Wanted:
    """Only the recognisers for these run."""

    gestures: frozenset[str] = frozenset()
    direction: bool = False
    number: bool = False


class Composer:
    """One task's. Give it only signs that are `wanted`."""

    def __init__(self, grammar: Tasks) -> None:
        self._grammar = grammar
        self._openers: Mapping[Part, Mapping[str, Meaning]] = {
            "task": grammar.task,
            "after": grammar.after,
            "time_limit": {grammar.time_limit: _TIME_LIMIT},
        }
        self._parts: dict[Part, Detail | Step] = {}
        self._open: tuple[Part, Meaning] | None = None
        """The part whose following gesture is awaited."""
        self.given_s = -math.inf
        self.confidence = 1.0
        """Of its least certain part."""

    @property
    def has_begun(self) -> bool:
        return bool(self._parts or self._open)

    @property
    def wanted(self) -> Wanted:
        cancel = [self._grammar.cancel] if self.has_begun else []
        if self._open:
            _, meaning = self._open
            gestures = frozenset([*meaning.choices, *cancel])
            return Wanted(gestures, meaning.then == "direction", meaning.then == "number")
        missing = (each for part, each in self._openers.items() if part not in self._parts)
        gestures = frozenset(cancel).union(*missing)
        return Wanted(gestures, "direction" not in self._parts, "distance" not in self._parts)

    def give(self, sign: Sign, time_s: float) -> None:
        self.given_s, self.confidence = time_s, min(self.confidence, sign.confidence)
        if self._open:
            (part, meaning), self._open = self._open, None
            detail = meaning.choices[sign.value] if isinstance(sign.value, str) else sign.value
            self._parts[part] = Step(meaning.name, detail)
        elif isinstance(sign.value, str):
            self._begin(sign.value)
        else:
            self._parts["distance" if isinstance(sign.value, int) else "direction"] = sign.value

    @property
    def task(self) -> Task | None:
        """Once no part is missing."""
        match [self._open, *map(self._parts.get, _NEEDED)]:
            case [None, Step() as task, Direction() as direction, int(fingers), Step() as after]:
                distance_m = fingers * self._grammar.metres_per_finger
                return Task(task, direction, distance_m, after, self._time_limit_s)
        return None

    @property
    def given(self) -> tuple[tuple[Part, str], ...]:
        return tuple((part, self._in_words(part, value)) for part, value in self._parts.items())

    @property
    def waiting_for(self) -> tuple[str, ...]:
        if not self._open:
            return tuple(words for part, words in _NEEDED.items() if part not in self._parts)
        _, meaning = self._open
        follower = _spaced(" or ".join(meaning.choices)) or f"a {meaning.then}"
        return (f"{follower} for “{_spaced(meaning.name)}”",)

    def _begin(self, gesture: str) -> None:
        part = next(part for part, meanings in self._openers.items() if gesture in meanings)
        meaning = self._openers[part][gesture]
        if meaning.then:
            self._open = part, meaning
        else:
            self._parts[part] = Step(meaning.name)

    @property
    def _time_limit_s(self) -> float | None:
        match self._parts.get("time_limit"):
            case Step(detail=int(fingers)):
                return fingers * self._grammar.seconds_per_finger
        return None

    def _in_words(self, part: Part, value: Detail | Step) -> str:
        match value:
            case _ if part == "time_limit":
                return f"{self._time_limit_s:g} s"
            case int() if part == "distance":
                return f"{value * self._grammar.metres_per_finger:g} m"
            case Direction(degrees, reference):
                origin = "north" if reference == "north" else "the camera's view"
                return f"{degrees:g}° from {origin}"
            case Step(name, None):
                return _spaced(name)
            case Step(name, Direction() | int() | str() as detail):
                return f"{_spaced(name)}: {self._in_words(part, detail)}"
        return _spaced(str(value))


def _spaced(name: str) -> str:
    return name.replace("_", " ")
