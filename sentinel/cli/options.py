"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

import typer

SensorOption = Annotated[
    Literal["rgb", "thermal", "thermal-black-hot", "depth"] | None,
    typer.Option(help="The kind of camera that made the recording."),
]

ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The settings. By default ./config.yaml, if there is one."
    ),
]
