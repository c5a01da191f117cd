"""The simulated operators and the noise that joint commands are measured on."""

from dataclasses import replace
from pathlib import Path

from sentinel.config.joint import ACTIONS
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.rules.cross_validation import CODES
from sentinel.simulation.arms.operators import Lens
from sentinel.simulation.arms.pilot import SHAPE_ALONE, pilot
from sentinel.simulation.recording import film_once
from sentinel.simulation.scene import Scene
from sentinel.training.vocabularies.syllabus import VOCABULARIES

DEVELOPMENT_PEOPLE = range(5300, 5400)
"""The noise and every threshold were chosen on these."""
TEST_PEOPLE = range(9300, 9400)

SLOPPINESS = 2.0
DISTANCE_M = (2.8, 4.4)
LENS = Lens((640, 480), 45)
FPS, NOISE, CRF = 5, 3.0, 26
ENROLMENT_TAKES = 2
OTHERS = tuple(dict.fromkeys(VOCABULARIES["actions"].others))
OTHERS_PER_PERSON = 3


def scene(person: int, action: str, **options) -> Scene:
    made = pilot(person, action, distance_m=DISTANCE_M, lens=LENS, fps=FPS, **options)
    return replace(made, sensor=replace(made.sensor, noise=NOISE, crf=CRF))


def film_enrolment(person: int, folder: Path) -> None:
    for shape in SHAPES:
        for take in range(ENROLMENT_TAKES):
            held = scene(person, SHAPE_ALONE, shape=shape, sloppiness=1, take=take, duration_s=1.5)
            film_once(held, folder / shape / f"{take}.mp4")


def film_trials(person: int, folder: Path) -> None:
    """Every code once, from rest to rest, and a few movements that are no command."""
    timing = {"start_s": 0.5, "duration_s": 3.2}
    for code in CODES:
        shape, action = SHAPES[code.shape], ACTIONS[code.action]
        made = scene(person, action, shape=shape, sloppiness=SLOPPINESS, **timing)
        film_once(_without_wait(made), folder / str(code) / f"{person}_1.mp4")
    for take in range(OTHERS_PER_PERSON):
        other = OTHERS[(person * OTHERS_PER_PERSON + take) % len(OTHERS)]
        made = scene(person, other, **timing)
        film_once(_without_wait(made), folder / "none" / f"{person}_{other}.mp4")


def _without_wait(made: Scene) -> Scene:
    """It ends as the arms come to rest."""
    return replace(made, duration_s=min(made.duration_s - 0.9, 6))
