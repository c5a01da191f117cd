"""`sentinel enroll`: learns one operator's hand shapes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import ConfigFile
from sentinel.cli.workspace import WorkFolder, check_writable, work_folder
from sentinel.errors import SentinelError

if TYPE_CHECKING:
    from sentinel.gestures.shapes.enrolment import Enrolment
    from sentinel.training.enrolment.trial import Trial

_UNSTEADY = 0.8


def enroll(
    clips: Annotated[
        Path,
        typer.Argument(
            metavar="CLIPS",
            help="A folder with a clip (rock.mp4) or a folder (rock/1.mp4) for each shape.",
        ),
    ],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The .json file to write.")],
    gloves: Annotated[
        str,
        typer.Option(
            metavar="COLOUR", help='As the camera has it: such as orange, "#ff7000" or none.'
        ),
    ],
    work: WorkFolder = None,
    config_file: ConfigFile = None,
) -> None:
    """Learn an operator's hand shapes from short clips, for joint commands."""
    from sentinel.config.loading import load_config
    from sentinel.gestures.shapes.enrolment import FORMAT
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.enrolment.clips import shape_clips
    from sentinel.training.enrolment.run import enrol, save

    colour, listed = _colour(gloves), shape_clips(clips)
    check_writable(output, ".json", FORMAT.encode())
    expect_callers(1)
    enrolment, trial = enrol(
        listed, colour, load_config(config_file).recognition, work_folder(work)
    )
    save(enrolment, output)
    _report(enrolment, trial)
    typer.echo(f'Wrote "{output}".')


def _colour(gloves: str) -> tuple[int, int, int] | None:
    from pydantic import TypeAdapter, ValidationError

    from sentinel.config.gloves import GloveColour, colour_of

    try:
        return colour_of(TypeAdapter(GloveColour).validate_python(gloves))
    except ValidationError as error:
        advice = error.errors()[0]["ctx"]["error"]
        raise SentinelError(f'--gloves cannot be "{gloves}". {advice}') from error


def _report(enrolment: Enrolment, trial: Trial) -> None:
    from sentinel.gestures.shapes.ring import SHAPES

    width = max(map(len, ("Shape", *enrolment.names)))
    typer.echo("Each take was left out in turn, and its frames were read as:")
    typer.echo(f"{'Shape':{width}}  Frames  Right  Rejected  Wrong")
    warnings = []
    for name in enrolment.names:
        right, rejected = trial.share(name, name), trial.share(name, None)
        typer.echo(
            f"{name:{width}}  {trial.answers[name].total():6}  {right:5.0%}  {rejected:8.0%}  "
            f"{abs(1 - right - rejected):5.0%}"
        )
        if right < _UNSTEADY:
            warnings.append(f"The takes of {name} disagree. Check that each shows that shape.")
    warnings += [
        f"{one} and {other} are too alike. Make them differ more, and film them again."
        for one, other in trial.too_alike(enrolment)
    ]
    if trial.halved:
        warnings.append(
            f"There is one take of {', '.join(trial.halved)}. Half of it was left out instead, "
            "which flatters the result. Three takes from different places are better."
        )
    if missing := [name for name in SHAPES if name not in enrolment.names]:
        warnings.append(f"Joint commands also need {', '.join(missing)}.")
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
