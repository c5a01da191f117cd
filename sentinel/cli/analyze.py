"""`sentinel analyze`: searches recorded footage for signals."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, cast

import typer

from sentinel.cli.options import ConfigFile, SensorOption
from sentinel.paths import data_dir
from sentinel.workers.startup import loading_libraries


def analyze(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Videos, and folders of them.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each gesture and alert.")
    ] = False,
    record: Annotated[
        bool,
        typer.Option(
            help="Keep the results in the data folder, for the Footage page and to resume."
        ),
    ] = True,
    join: Annotated[
        bool, typer.Option("--join", help="Take the files, in order, for one unbroken recording.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The most cores to use. By default, all of them."),
    ] = None,
    sensor: SensorOption = None,
    fps: Annotated[
        float | None,
        typer.Option(metavar="N", help="Read folders of pictures too, at this many a second."),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Search recorded footage for signals. Nobody is notified, and the files are only read."""
    with loading_libraries():
        from sentinel.cli.searching import search
        from sentinel.config.loading import load_config
        from sentinel.config.sensor import Sensor
        from sentinel.workers.batch import cores_for

    # A file's name may have letters that the output's encoding lacks.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    config, folder = load_config(config_file), data_dir() if record else None
    if sensor:
        footage = config.footage.model_copy(update={"sensor": Sensor.named(sensor)})
        config = config.model_copy(update={"footage": footage})
    cores = jobs or cores_for(config)
    if not search(paths, config, cores, folder, join=join, as_json=as_json, fps=fps):
        raise typer.Exit(1)
