"""`sentinel train`: makes a gesture model from clips."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import ConfigFile, SensorOption
from sentinel.cli.workspace import Protocol, WorkFolder, check_writable, work_folder
from sentinel.errors import SentinelError

if TYPE_CHECKING:
    from sentinel.config.recognition import Recognition
    from sentinel.training.data.clip import Clip
    from sentinel.training.data.readers import Readers


def train(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="Clips named CLASS/PERSON_TAKE.mp4, a CSV of path, label and person, "
            "or Jester, EgoGesture or nvGesture.",
        ),
    ],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx model to write.")],
    network: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="For hands: joints, heatmap or table2. For bodies: skeleton-svm, "
            "skeleton-hands-svm, skeleton-lda, st-gcn, st-gcn-hands, hog-svm, frame-vote-hog, "
            "frame-vote-cnn, motion-history, resnet18, resnet50, resnext50 or efficientnet-b0.",
        ),
    ] = "joints",
    frames: Annotated[
        int | None, typer.Option(help="How many a hand network sees: 16, 24 or 32.")
    ] = None,
    depth: Annotated[bool, typer.Option("--depth", help="Read depth clips (table2).")] = False,
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="A model to fine-tune. For an image classifier, timm weights or none.",
        ),
    ] = None,
    side: Annotated[
        int | None, typer.Option(min=32, max=256, help="An image classifier's input, in pixels.")
    ] = None,
    sensor: SensorOption = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="Hold out whole people (the default), or 15% of every class's clips."),
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        typer.Option(metavar="PERSON", help="Whom to test on. By default, one person in five."),
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Train on every clip, and test on none.")
    ] = False,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="By default, what suits the network.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    work: WorkFolder = None,
    config_file: ConfigFile = None,
) -> None:
    """Train a model for your own gestures. An interrupted run goes on when it is repeated."""
    from sentinel.config.loading import load_config
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.body.course import Options
    from sentinel.training.choice import Choice
    from sentinel.training.data.layouts import list_clips
    from sentinel.training.data.readers import Readers
    from sentinel.training.data.splits import split

    options = Options(epochs, seed, start, side)
    trainer = Choice(network, output, frames, depth, options, sensor).trainer()
    if everyone and (hold_out or protocol):
        other = "--hold-out" if hold_out else "--protocol"
        raise SentinelError(f"--everyone leaves nobody to hold out. Use it or {other}.")
    check_writable(output, ".onnx", b"sentinel_input")
    expect_callers(1)
    settings = load_config(config_file).recognition
    clips = list_clips(data, depth=depth, sensor=sensor)
    training, testing = (clips, []) if everyone else split(clips, hold_out or (), protocol, seed)
    if untrained := {clip.label for clip in testing} - {"none", *(it.label for it in training)}:
        raise SentinelError(
            f'Every clip of "{min(untrained)}" is held out for testing. '
            "Add clips of other people, or use --hold-out or --everyone."
        )

    work = work_folder(work)
    readers = Readers.open(settings, work, crops=network == "table2" and not depth)
    trainer(training, readers, work)
    typer.echo(f'Wrote "{output}".')
    if testing:
        _test(output, testing, readers, settings)
    else:
        typer.echo('Nobody was held out to test it. Run "sentinel evaluate" on other people.')
    if not depth:
        typer.echo("To use it, add it to recognition.models and name one of its classes in a rule.")


def _test(path: Path, clips: "list[Clip]", readers: "Readers", settings: "Recognition") -> None:
    from sentinel.training.data.splits import people_in
    from sentinel.training.evaluation import comparison
    from sentinel.training.evaluation.clips import familiar_people, judge, load_model
    from sentinel.training.evaluation.verdicts import summary

    trial = comparison.Trial(load_model(path), judge(clips, path, readers, settings))
    typer.echo(f"Tested on {', '.join(people_in(clips)) or 'the published test clips'}.")
    typer.echo(summary(trial.verdicts))
    if rows := comparison.table([trial]):
        typer.echo(comparison.as_text(rows))
    if familiar := familiar_people(clips, trial.model):
        typer.echo(f"Warning: {familiar}", err=True)
