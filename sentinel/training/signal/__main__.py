"""`python -m sentinel.training.signal HANDS` trains the shipped network again."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel.training.fitting import Schedule
from sentinel.training.signal.recipe import train_signal


def main(
    hands: Annotated[Path, typer.Argument(help="The real training data: see docs/training.md.")],
    output: Path = Path("weights/signal_for_help.onnx"),
    work: Annotated[Path, typer.Option(help="For the checkpoint and the readings.")] = Path(
        "runs/signal"
    ),
    epochs: int = 24,
    seed: int = 0,
) -> None:
    train_signal(hands, output, work, Schedule(epochs, steps_per_epoch=200, seed=seed))


if __name__ == "__main__":
    typer.run(main)
