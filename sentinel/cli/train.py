"""`sentinel train`: makes a gesture model from clips, or a scene model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import ConfigFile, SensorOption
from sentinel.cli.workspace import WorkFolder, check_writable, work_folder
from sentinel.errors import SentinelError
from sentinel.training.data.protocol import SplitProtocol

if TYPE_CHECKING:
    from sentinel.config.recognition import Recognition
    from sentinel.training.data.clip import Clip
    from sentinel.training.data.readers import Readers

    Parts = tuple[list[Clip], list[Clip]]
    """Those to train on and those to test on."""

_MODEL_MARK = b"sentinel_input"
_SCENE_NETWORKS = ("resnet50", "resnet18", "resnext50", "efficientnet-b0")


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
        str | None,
        typer.Option(
            metavar="NAME",
            help="For hands: joints (the default), heatmap or table2. For bodies: skeleton-svm, "
            "skeleton-hands-svm, skeleton-lda, st-gcn, st-gcn-hands, hog-svm, frame-vote-hog, "
            "frame-vote-cnn, motion-history, resnet18, resnet50, resnext50 or efficientnet-b0. "
            "For scenes: the last four, and resnet50 by default.",
        ),
    ] = None,
    scenes: Annotated[
        bool,
        typer.Option("--scenes", help="Learn scenes, from a folder of pictures or clips for each."),
    ] = False,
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
        SplitProtocol | None,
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
    """Train a model for your gestures or scenes. An interrupted run goes on when repeated."""
    from sentinel.config.loading import load_config
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.body.course import Options
    from sentinel.training.choice import Choice
    from sentinel.training.data.layouts import list_clips
    from sentinel.training.data.readers import Readers
    from sentinel.training.data.splits import split

    if everyone and (hold_out or protocol):
        other = "--hold-out" if hold_out else "--protocol"
        raise SentinelError(f"--everyone leaves nobody to hold out. Use it or {other}.")
    expect_callers(1)

    def divide(clips: list[Clip], usual: SplitProtocol | None = None) -> Parts:
        return (clips, []) if everyone else split(clips, hold_out or (), protocol or usual, seed)

    if scenes:
        unused = {"--frames": frames, "--depth": depth, "--side": side, "--sensor": sensor}
        for option, given in (unused | {"--epochs": epochs}).items():
            if given:
                raise SentinelError(f"--scenes has no use for {option}. Leave it out.")
        by_default = partial(divide, usual=None if hold_out else "uniform")
        _train_scenes(data, output, network, start, by_default, work)
        return

    network, options = network or "joints", Options(epochs, seed, start, side)
    trainer = Choice(network, output, frames, depth, options, sensor).trainer()
    check_writable(output, ".onnx", _MODEL_MARK)
    settings = load_config(config_file).recognition
    training, testing = divide(list_clips(data, depth=depth, sensor=sensor))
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


def _train_scenes(
    data: Path,
    output: Path,
    network: str | None,
    start: str | None,
    divide: Callable[[list[Clip]], Parts],
    work: Path | None,
) -> None:
    from sentinel.scenes.risk import CLASSES
    from sentinel.training.choice import require_packages
    from sentinel.training.scenes.scoring import confusion, judge, summary
    from sentinel.training.scenes.views import list_views

    network = network or _SCENE_NETWORKS[0]
    if network not in _SCENE_NETWORKS:
        raise SentinelError(f"{network} cannot learn scenes. Use {', '.join(_SCENE_NETWORKS)}.")
    training, testing = divide(list_views(data))
    if untrained := {view.label for view in testing} - {view.label for view in training}:
        raise SentinelError(
            f'All of "{min(untrained)}" is held out for testing. Add pictures of other places.'
        )
    check_writable(output, ".onnx", _MODEL_MARK)
    require_packages("timm")
    from sentinel.training.scenes import recipe

    recipe.train(training, network, start, output, work_folder(work))
    typer.echo(f'Wrote "{output}".')
    if looks := judge(testing, output):
        typer.echo(f"Tested on {len(testing)} files that were held out.")
        typer.echo(f"{summary(looks)}\n{confusion(looks)}")
    if unseen := [name for name in CLASSES if all(view.label != name for view in training)]:
        typer.echo(
            f"Warning: it has not seen {', '.join(unseen)}, and may take such a place for one "
            "that it knows, with that scene's limits.",
            err=True,
        )
    typer.echo("To use it, name it in a camera's commands.scene_model.")


def _test(path: Path, clips: list[Clip], readers: Readers, settings: Recognition) -> None:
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
