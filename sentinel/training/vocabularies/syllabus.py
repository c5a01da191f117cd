"""What each ready vocabulary is taught, and what it must stay silent through."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sentinel.config.joint import ACTIONS
from sentinel.events import TWO_ARM_WAVE
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.simulation.arms.everyday import EVERYDAY
from sentinel.simulation.arms.firefighter import FIREFIGHTER
from sentinel.simulation.arms.fr_gesture import FR_GESTURE
from sentinel.simulation.arms.operators import NO_PERSON, STANDING, WALKING, operator
from sentinel.simulation.arms.pilot import NEAR_MISSES, pilot
from sentinel.simulation.scene import Scene


@dataclass(frozen=True, slots=True)
class Lesson:
    person: int
    action: str
    label: str
    take: int
    stage: Callable[..., Scene] = operator


@dataclass(frozen=True, slots=True)
class Vocabulary:
    network: str
    classes: Sequence[str]
    others: Sequence[str]
    """The simulator's actions that are none of its classes."""
    filmed_people: int
    projected_people: int
    stage: Callable[..., Scene] = operator
    """Makes its scenes, from the arguments of `operator`."""

    def lessons(self, people: range, others_per_class: float) -> Iterator[Lesson]:
        """Everyone shows each class, and the next few of the other actions."""
        others = itertools.cycle(self.others)
        for person in people:
            yield from (Lesson(person, name, name, 0, self.stage) for name in self.classes)
            for take in range(round(others_per_class * len(self.classes))):
                yield Lesson(person, next(others), NO_GESTURE, take, self.stage)


def _without(actions: Sequence[str], *alike: str) -> list[str]:
    """A movement that is the same as a command cannot be taught as none."""
    return [action for action in actions if action not in alike]


_WAVES = [TWO_ARM_WAVE] * 3

VOCABULARIES = {
    "firefighter": Vocabulary(
        "st-gcn",
        (*FIREFIGHTER, WALKING, STANDING, NO_PERSON),
        _without([*EVERYDAY, *EVERYDAY, *_WAVES, *FR_GESTURE], "emergency"),
        filmed_people=20,
        projected_people=100,
    ),
    "fr_gesture": Vocabulary(
        "st-gcn-hands",
        tuple(FR_GESTURE),
        _without(
            [*EVERYDAY, *_WAVES, *FIREFIGHTER, WALKING],
            "hands_up",
            "stretch",
            "hands_on_head",
            "hazardous_materials",
        ),
        filmed_people=56,
        projected_people=100,
    ),
    "actions": Vocabulary(
        "st-gcn",
        ACTIONS,
        [*EVERYDAY, *NEAR_MISSES * 4, *_WAVES, "hands_up", "dance", WALKING],
        filmed_people=36,
        projected_people=300,
        stage=pilot,
    ),
}
