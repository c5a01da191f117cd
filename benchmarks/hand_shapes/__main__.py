"""Prints the tables of docs/hand-shapes.md.

python -m benchmarks.hand_shapes counting SHARED_DATA/hands/clips
"""

from pathlib import Path

import typer

from benchmarks.hand_shapes.clips import DEVELOPMENT, TEST, holds
from benchmarks.hand_shapes.counting import on_real_hands, on_two_hands
from benchmarks.hand_shapes.enrolment import on_left_out_takes
from benchmarks.hand_shapes.tally import Tally
from sentinel.cli.workspace import WorkFolder, work_folder
from sentinel.config.recognition import Recognition
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception

app = typer.Typer(description="--development takes the people that thresholds may be chosen on.")


@app.command()
def counting(clips: Path, development: bool = False) -> None:
    on_real_hands(holds(clips, DEVELOPMENT if development else TEST), _models(), tally := Tally())
    print(tally)


@app.command()
def two_hands(clips: Path) -> None:
    on_two_hands(holds(clips, TEST, two_handed=True), _models(), tally := Tally())
    print(tally)


@app.command()
def enrolment(clips: Path, development: bool = False, work: WorkFolder = None) -> None:
    chosen = list(holds(clips, DEVELOPMENT if development else TEST))
    on_left_out_takes(chosen, _models(), work_folder(work), tally := Tally())
    print(tally)


def _models() -> Perception:
    expect_callers(1)
    return Perception.load(Recognition())


if __name__ == "__main__":
    app()
