"""The simulated operators that the figures for tasks are measured on, and what each means."""

from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np

from sentinel.commands import Direction, Step, Task
from sentinel.config.tasks import Tasks
from sentinel.simulation.arms.pilot import ORANGE
from sentinel.simulation.arms.tasks import Pointing, Sign, instructing
from sentinel.simulation.recording import film_once
from sentinel.simulation.scene import Scene

DEVELOPMENT_PERSON, TEST_PERSON = 5100, 9400
GRAMMAR = Tasks()
ORDERS = list(permutations(range(4)))
KINDS = {
    "each order": 24,
    "with a time limit": 8,
    "a part left out": 8,
    "a bystander copies": 6,
    "a bystander contradicts": 6,
    "only a bystander signs": 4,
    "a second pair of gloves": 4,
}
_SILENT = {"a part left out", "only a bystander signs", "a second pair of gloves"}


@dataclass(frozen=True)
class Trial:
    kind: str
    person: int
    signs: list[Sign]
    bystander: list[Sign] | None
    expected: Task | None

    @property
    def scene(self) -> Scene:
        gloves = ORANGE if self.kind == "a second pair of gloves" else None
        return instructing(
            self.person, self.signs, bystander=self.bystander, bystander_gloves=gloves
        )

    def film(self, folder: Path) -> Path:
        return film_once(self.scene, folder / f"{self.person}.mp4")


def trials(first_person: int) -> list[Trial]:
    kinds = [(kind, number) for kind, count in KINDS.items() for number in range(count)]
    return [_trial(kind, number, first_person + at) for at, (kind, number) in enumerate(kinds)]


def _trial(kind: str, number: int, person: int) -> Trial:
    rng = np.random.default_rng([person, 14])
    parts, task = _instruction(rng, has_time_limit=kind == "with a time limit")
    order = ORDERS[number] if kind == "each order" else rng.permutation(len(parts))
    if kind == "a part left out":
        order = [part for part in order if part != number % 4]
    signs = [sign for part in order for sign in parts[part]]
    others = [sign for part in _instruction(rng, has_time_limit=False)[0] for sign in part]
    bystander = {"a bystander copies": signs, "a bystander contradicts": others}.get(kind)
    if kind == "only a bystander signs":
        signs, bystander = [], signs
    if kind == "a second pair of gloves":
        bystander = []
    return Trial(kind, person, signs, bystander, None if kind in _SILENT else task)


def _instruction(
    rng: np.random.Generator, *, has_time_limit: bool
) -> tuple[list[list[Sign]], Task]:
    task, after = (str(rng.choice(list(each))) for each in (GRAMMAR.task, GRAMMAR.after))
    heading, onwards = (45 * rng.integers(8, size=2)).tolist()
    distance, minutes = rng.integers(1, 11, size=2).tolist()
    goes_on = GRAMMAR.after[after].then == "direction"
    parts = [[task], [Pointing(heading)], [distance], [after, *[Pointing(onwards)] * goes_on]]
    return [*parts, *[[GRAMMAR.time_limit, minutes]] * has_time_limit], Task(
        Step(GRAMMAR.task[task].name),
        Direction(heading, "camera"),
        distance * GRAMMAR.metres_per_finger,
        Step(GRAMMAR.after[after].name, Direction(onwards, "camera") if goes_on else None),
        minutes * GRAMMAR.seconds_per_finger if has_time_limit else None,
    )
