"""The simulated people and conditions that the harsh-conditions figures are measured on."""

import csv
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
from sentinel.simulation.recording import film_once
from sentinel.simulation.scene import Scene
from sentinel.training.progress import with_progress

TRAINING_PEOPLE = range(30)
DEVELOPMENT_PEOPLE = range(5000, 5020)
"""For any tuning. Nothing is trained or chosen on the test people."""
TEST_PEOPLE = range(9000, 9020)

LABELS = (*FIREFIGHTER, WALKING, STANDING, NO_PERSON)
CONDITIONS = ("clear", "gear", "smoke_and_gear")
SENSORS = tuple(LENSES)

VOCABULARY_TEST_PEOPLE = range(9100, 9120)
VOCABULARY_CONDITIONS = ("clear", "gear", "smoke_and_gear", "dark")


def write_data_set(folder: Path, sensor: str, training: range, test: range) -> Path:
    """Renders the clips that are not there yet, and gives the CSV that lists them."""
    shots = [
        *product(["train"], ["clear"], training, LABELS),
        *product(["test"], CONDITIONS, test, LABELS),
    ]
    rows = [("path", "label", "person", "sensor", "condition", "split")]
    for split, condition, person, label in with_progress(shots, f"Rendering {sensor}"):
        suffix = "mp4" if sensor == "rgb" else "mkv"
        path = f"clips/{sensor}/{condition}/{person}_{label}.{suffix}"
        film_once(operator(person, label, condition, lens=LENSES[sensor]), folder / path, sensor)
        rows.append((path, label, person, sensor, condition, split))
    table = folder / f"{sensor}.csv"
    with table.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return table


def vocabulary_scene(person: int, action: str, condition: str) -> Scene:
    """From rest to rest, in a picture large enough that the nearer people's hands can be read."""
    lens = Lens((960, 540), 69)
    return operator(person, action, condition, take=1, duration_s=3.5, start_s=0.5, lens=lens)
