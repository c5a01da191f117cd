"""The simulated people and conditions that the harsh-conditions figures are measured on."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from sentinel.simulation.arms.firefighter import FIREFIGHTER
from sentinel.simulation.arms.operators import (
    LENSES,
    NO_PERSON,
    STANDING,
    WALKING,
    Lens,
    operator,
)
from sentinel.simulation.recording import write_depth, write_thermal, write_video
from sentinel.simulation.scene import Scene

TRAINING_PEOPLE = range(30)
DEVELOPMENT_PEOPLE = range(5000, 5020)
"""For any tuning. Nothing is trained or chosen on the test people."""
TEST_PEOPLE = range(9000, 9020)

LABELS = (*FIREFIGHTER, WALKING, STANDING, NO_PERSON)
CONDITIONS = ("clear", "gear", "smoke_and_gear")
WRITERS = {
    "rgb": (write_video, ".mp4"),
    "thermal": (write_thermal, ".mkv"),
    "depth": (write_depth, ".mkv"),
}

VOCABULARY_CONDITIONS = ("clear", "gear", "smoke_and_gear", "dark")


@dataclass(frozen=True, slots=True)
class Shot:
    label: str
    person: int
    sensor: str
    condition: str
    split: str

    @property
    def path(self) -> Path:
        name = f"{self.person}_{self.label}{WRITERS[self.sensor][1]}"
        return Path("clips", self.sensor, self.condition, name)

    def film(self, path: Path) -> None:
        scene = operator(self.person, self.label, self.condition, lens=LENSES[self.sensor])
        WRITERS[self.sensor][0](scene, path)


def shots(sensor: str, training: range, test: range) -> Iterator[Shot]:
    for person, label in product(training, LABELS):
        yield Shot(label, person, sensor, "clear", "train")
    for condition, person, label in product(CONDITIONS, test, LABELS):
        yield Shot(label, person, sensor, condition, "test")


def write_data_set(folder: Path, sensor: str, training: range, test: range) -> Path:
    """Renders the clips that are not there yet, and gives the CSV that lists them."""
    table = folder / f"{sensor}.csv"
    rows = [("path", "label", "person", "sensor", "condition", "split")]
    for shot in shots(sensor, training, test):
        path = folder / shot.path
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shot.film(unfinished := path.with_stem("unfinished"))
            unfinished.rename(path)
        rows.append((shot.path, shot.label, shot.person, sensor, shot.condition, shot.split))
    with table.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return table


def vocabulary_scene(person: int, action: str, condition: str) -> Scene:
    """From rest to rest, in a picture large enough that the nearer people's hands can be read."""
    lens = Lens((960, 540), 69)
    return operator(person, action, condition, take=1, start_s=1.0, lens=lens, fps=10)
