"""Measures joint commands from video files, on simulated operators that no model has seen.

    python -m benchmarks.joint

Each is enrolled from other clips of their own. Clips and enrolments are kept in --work, so a run
that is interrupted goes on when repeated.
"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.joint import footage
from sentinel.cli.evaluate import evaluate
from sentinel.config.recognition import Recognition
from sentinel.inference.runtime import expect_callers
from sentinel.simulation.arms.pilot import ORANGE
from sentinel.training.enrolment.clips import shape_clips
from sentinel.training.enrolment.run import enrol, save


def prepare(person: int, work: Path) -> None:
    footage.film_trials(person, work / "trials")
    footage.film_enrolment(person, shapes := work / "shapes" / str(person))
    if not (path := work / "enrolments" / f"{person}.json").exists():
        path.parent.mkdir(exist_ok=True)
        save(enrol(shape_clips(shapes), ORANGE, Recognition(), work)[0], path)


def main(
    work: Path = Path("runs/joint"),
    people: Annotated[int, typer.Option(min=1, max=100, help="How many to test on.")] = 30,
    development: Annotated[bool, typer.Option(help="Leave the test people unseen.")] = False,
) -> None:
    expect_callers(1)
    tested = (footage.DEVELOPMENT_PEOPLE if development else footage.TEST_PEOPLE)[:people]
    for person in tested:
        prepare(person, work)
    print("Simulated people.")
    names = list(map(str, tested))
    evaluate([work / "trials"], work / "report.html", person=names, enrolment=work / "enrolments")


if __name__ == "__main__":
    typer.run(main)
