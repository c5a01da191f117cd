"""The real close-ups, and the frames of each in which a number is held.

held.csv was model-labelled from contact sheets. A count of 0 is the fist that a clip begins with.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sentinel.training.data.clip import Clip

DEVELOPMENT, TEST = ("s01", "s02"), ("s03", "s04", "s07")


@dataclass(frozen=True, slots=True)
class Hold:
    clip: Clip
    fingers: int


def holds(folder: Path, people: tuple[str, ...], *, two_handed: bool = False) -> Iterator[Hold]:
    with Path(__file__).with_name("held.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            path, fingers = folder / row["clip"], int(row["fingers"])
            if (person := path.stem.partition("_")[0]) in people and (fingers > 5) == two_handed:
                clip = Clip(path.parent.name, person, path, int(row["first"]), int(row["last"]) + 1)
                yield Hold(clip, fingers)
