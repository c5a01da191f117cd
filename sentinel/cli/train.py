"""`sentinel train`: makes a gesture model from clips."""

import importlib.util
from pathlib import Path
from typing import Annotated, Literal

import typer

from sentinel.cli.options import ConfigFile
from sentinel.cli.workspace import WorkFolder, check_writable, work_folder
from sentinel.errors import SentinelError


def train(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="Clips named CLASS/PERSON_TAKE.mp4, or Jester, EgoGesture or nvGesture.",
        ),
    ],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx model to write.")],
    network: Annotated[
        Literal["joints", "heatmap", "table2"],
        typer.Option(help="Both hands' joints, the shipped 3D CNN, or the paper's on pixels."),
    ] = "joints",
    frames: Annotated[
        int | None, typer.Option(help="How many the network sees: 16, 24 or 32.")
    ] = None,
    depth: Annotated[bool, typer.Option("--depth", help="Read depth clips (table2).")] = False,
    start: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A model to fine-tune.")
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        typer.Option(metavar="PERSON", help="Whom to test on. By default, one person in five."),
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Train on every clip, and test on none.")
    ] = False,
    epochs: Annotated[int, typer.Option(min=1)] = 75,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    work: WorkFolder = None,
    config_file: ConfigFile = None,
) -> None:
    """Train a model for your own gestures. An interrupted run goes on when it is repeated."""
    from sentinel.config.loading import load_config
    from sentinel.gestures.model import GestureModel
    from sentinel.inference.models import find_model
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.custom.plan import Plan
    from sentinel.training.data.layouts import list_clips
    from sentinel.training.data.readers import Readers
    from sentinel.training.data.splits import people_in, split
    from sentinel.training.evaluation.clips import familiar_people, judge, summary

    _check_extra()
    if everyone and hold_out:
        raise SentinelError("--everyone leaves nobody to hold out. Use it or --hold-out.")
    check_writable(output, ".onnx", b"sentinel_input")
    expect_callers(1)
    settings = load_config(config_file).recognition
    plan = Plan(network, frames, depth, epochs, start and find_model(start), seed)
    if plan.start and plan.start.resolve() == output.resolve():
        raise SentinelError(f'"{output}" is the model to start from. Name another --output.')
    clips = list_clips(data, depth=depth)
    training, testing = (clips, []) if everyone else split(clips, hold_out or ())
    if untrained := {clip.label for clip in testing} - {"none", *(it.label for it in training)}:
        raise SentinelError(
            f'Every clip of "{min(untrained)}" is held out for testing. '
            "Add clips of other people, or use --hold-out or --everyone."
        )

    from sentinel.training.custom import recipe

    work = work_folder(work)
    readers = Readers.open(settings, work, crops=plan.kind == "rgb")
    recipe.train(training, plan, readers, output, work)
    typer.echo(f'Wrote "{output}".')
    if testing:
        typer.echo(f"Tested on {', '.join(people_in(testing)) or 'the published test clips'}.")
        typer.echo(summary(judge(testing, output, readers, settings)))
        if familiar := familiar_people(testing, GestureModel(output)):
            typer.echo(f"Warning: {familiar}", err=True)
    else:
        typer.echo('Nobody was held out to test it. Run "sentinel evaluate" on other people.')
    if not depth:
        typer.echo("To use it, add it to recognition.models and name one of its classes in a rule.")


def _check_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "onnx", "onnxscript"))):
        raise SentinelError(
            'Training needs PyTorch. Install Sentinel with its "torch" extra: '
            'pip install ".[torch]" in its folder.'
        )
