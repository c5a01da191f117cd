"""`python -m sentinel.training.vocabularies NAME` trains a ready vocabulary again."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sentinel.training.body.course import Options
from sentinel.training.vocabularies.recipe import train_vocabulary
from sentinel.training.vocabularies.syllabus import VOCABULARIES


def main(
    name: Literal["firefighter", "fr_gesture", "actions"],
    output: Annotated[Path | None, typer.Option(help="By default, weights/NAME.onnx.")] = None,
    work: Annotated[Path, typer.Option(help="For the clips and their readings.")] = Path(
        "runs/vocabularies"
    ),
    epochs: int = 20,
    seed: int = 0,
) -> None:
    output = output or Path("weights", f"{name}.onnx")
    train_vocabulary(VOCABULARIES[name], output, work, Options(epochs, seed))


if __name__ == "__main__":
    typer.run(main)
