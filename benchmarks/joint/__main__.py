"""Measures joint commands from video files, on simulated operators that no model has seen.

    python -m benchmarks.joint

Each is enrolled from other clips of their own. Clips and enrolments are kept in --work, so a second
run only scores them.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.joint import footage
from benchmarks.joint.scoring import CONFIG, score
from sentinel.cli.evaluate import present
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.training.evaluation.joint_report import JointReport


def main(
    work: Path = Path("runs/joint"),
    people: Annotated[int, typer.Option(min=1, max=100, help="How many to test on.")] = 100,
    development: Annotated[bool, typer.Option(help="Leave the test people unseen.")] = False,
    model: Annotated[str | None, typer.Option(help="In place of actions.onnx.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many people to score at once.")] = 1,
) -> None:
    tested = (footage.DEVELOPMENT_PEOPLE if development else footage.TEST_PEOPLE)[:people]
    # The detector is quantised on its first use, which every process would otherwise do.
    Perception.load(CONFIG.recognition)
    with ProcessPoolExecutor(jobs, get_context("spawn"), expect_callers, (1,)) as pool:
        reports = list(pool.map(partial(score, work=work, model=model), tested))
    outcomes = [outcome for report in reports for outcome in report.outcomes]
    failures = [failure for report in reports for failure in report.failures]
    print(f"Simulated people {tested[0]} to {tested[-1]}.")
    present(JointReport(outcomes, failures), work / "report.html")


if __name__ == "__main__":
    typer.run(main)
