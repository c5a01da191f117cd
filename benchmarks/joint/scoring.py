"""Enrols one simulated operator, and scores their commands as `sentinel evaluate` does."""

from pathlib import Path

from benchmarks.joint import footage
from sentinel.config.recognition import Recognition
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.simulation.arms.pilot import ORANGE
from sentinel.training.enrolment.clips import shape_clips
from sentinel.training.enrolment.run import enrol, save
from sentinel.training.evaluation.joint_report import JointReport, evaluate

# A graphics card would be given another detector.
CONFIG = Config(recognition=Recognition(device="cpu", detector="yolo"))


def score(person: int, work: Path, model: str | None) -> JointReport:
    folder = work / str(person)
    footage.film_enrolment(person, folder / "shapes")
    if not (enrolment := folder / "enrolment.json").exists():
        try:
            learnt, _ = enrol(shape_clips(folder / "shapes"), ORANGE, CONFIG.recognition, folder)
        except SentinelError as error:
            return JointReport([], [f"Person {person} could not be enrolled. {error}"])
        save(learnt, enrolment)
    footage.film_trials(person, folder / "trials")
    return evaluate(CONFIG, [folder / "trials"], (), enrolment, model)
