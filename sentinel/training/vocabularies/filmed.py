"""Takes that are rendered, compressed and read by the pipeline, with all of its mistakes."""

from pathlib import Path

import numpy as np

from sentinel.simulation.arms.operators import HARSH, LENSES, Lens
from sentinel.simulation.recording import film_once
from sentinel.training.body.takes import BodyTake
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.clip import Clip
from sentinel.training.vocabularies.syllabus import Lesson

_CONDITIONS = ("clear", *HARSH)
_LENS = Lens((640, 480), 50)
_DISTANCE_M = (1.8, 6.0)
_THERMAL_SHARE = 0.15
_DURATION_S = 3.0


def filmed_take(lesson: Lesson, reader: TakeReader, folder: Path) -> BodyTake:
    """The clip is kept in `folder`, so that a second run only reads it."""
    rng = np.random.default_rng([lesson.person, lesson.take, *lesson.action.encode()])
    condition = _CONDITIONS[rng.integers(len(_CONDITIONS))]
    sensor = "thermal" if rng.random() < _THERMAL_SHARE else "rgb"
    path = folder / f"{lesson.person}_{lesson.action}_{lesson.take}.mkv"
    scene = lesson.stage(
        lesson.person,
        lesson.action,
        condition,
        take=lesson.take,
        duration_s=_DURATION_S,
        distance_m=_DISTANCE_M,
        lens=_LENS if sensor == "rgb" else LENSES[sensor],
    )
    film_once(scene, path, sensor)
    clip = Clip(lesson.label, f"simulated {lesson.person}", path, sensor=sensor)
    return BodyTake(clip.label, clip.person, reader.read(clip), sensor)
