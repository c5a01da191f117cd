"""The simulated operators and the noise that joint commands are measured on."""

from dataclasses import replace
from pathlib import Path

from sentinel.config.joint import ACTIONS
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.rules.cross_validation import CODES, PAIRS
from sentinel.simulation.arms.operators import Lens
from sentinel.simulation.arms.pilot import SHAPE_ALONE, pilot
from sentinel.simulation.recording import film_once
from sentinel.simulation.scene import Scene
from sentinel.training.vocabularies.syllabus import VOCABULARIES

DEVELOPMENT_PEOPLE = range(5300, 5400)
"""The noise and every threshold were chosen on these."""
TEST_PEOPLE = range(9300, 9400)

SLOPPINESS = 2.2
"""Brings the action and the hand shape, each alone, near to 96%."""
DISTANCE_M = (2.8, 4.4)
LENS = Lens((640, 480), 45)
FPS, NOISE, CRF = 5, 3.0, 26
ENROLMENT_TAKES = 2
OTHERS = tuple(dict.fromkeys(VOCABULARIES["actions"].others))
OTHERS_PER_PERSON = 3
NO_CODES = tuple(pair for pair in PAIRS if not pair.is_code)


def scene(person: int, action: str, **options) -> Scene:
    made = pilot(person, action, distance_m=DISTANCE_M, lens=LENS, fps=FPS, **options)
    return replace(made, sensor=replace(made.sensor, noise=NOISE, crf=CRF))


def film_enrolment(person: int, folder: Path) -> None:
    for shape in SHAPES:
        for take in range(ENROLMENT_TAKES):
            held = scene(person, SHAPE_ALONE, shape=shape, sloppiness=1, take=take, duration_s=1.5)
            film_once(held, folder / shape / f"{take}.mp4")


def film_trials(person: int, folder: Path) -> None:
    """From rest to rest: every code, a pair that is none, and a few other movements."""
    timing = {"start_s": 0.5, "duration_s": 3.2}
    for pair in (*CODES, NO_CODES[person % len(NO_CODES)]):
        shape, action = SHAPES[pair.shape], ACTIONS[pair.action]
        made = scene(person, action, shape=shape, sloppiness=SLOPPINESS, **timing)
        film_once(_without_wait(made), folder / str(pair) / f"{person}_1.mp4")
    for take in range(OTHERS_PER_PERSON):
        other = OTHERS[(person * OTHERS_PER_PERSON + take) % len(OTHERS)]
        made = scene(person, other, **timing)
        film_once(_without_wait(made), folder / "none" / f"{person}_{other}.mp4")


def _without_wait(made: Scene) -> Scene:
    """It ends once the arms are seen to rest, which is when a doubt becomes a hover."""
    return replace(made, duration_s=min(made.duration_s - 0.5, 6))
