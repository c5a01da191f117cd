"""`sentinel analyze`: searches recorded footage for signals."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, cast

import typer

from sentinel.cli.options import ConfigFile
from sentinel.cli.startup import loading_libraries
from sentinel.paths import data_dir


def analyze(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Videos, and folders of them.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each gesture and alert.")
    ] = False,
    record: Annotated[
        bool, typer.Option(help="Keep the results in the data folder, for the Footage page.")
    ] = True,
    config_file: ConfigFile = None,
) -> None:
    """Search recorded footage for signals. Nobody is notified, and the files are only read."""
    with loading_libraries():
        from sentinel.cli.findings import Report
        from sentinel.cli.keeping import Keeper
        from sentinel.config.loading import load_config
        from sentinel.events import Event
        from sentinel.inference.runtime import expect_callers
        from sentinel.perception import Perception
        from sentinel.store.footage.names import shown
        from sentinel.video.files import video_files
        from sentinel.workers.batch import analyse
        from sentinel.workers.footage.provenance import describe_method

    # A file's name may have letters that the output's encoding lacks.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    config = load_config(config_file)
    expect_callers(1)
    perception = Perception.load(config.recognition)
    perception.check_rules(config.rules)
    files = {path: video_files([path]) for path in paths}
    with Report(sum(map(len, files.values())), as_json=as_json) as report:
        method = describe_method(perception, config)
        keeper = Keeper(data_dir() if record else None, method, report.warn)
        if perception.notice:
            report.warn(perception.notice)
        for path, videos in files.items():
            if not videos:
                report.fail(f'"{path}" has no videos in it. Name them if their suffix is unusual.')
            for video in videos:
                with report.reading(video), keeper.keeping(video):
                    for found in analyse(video, shown(str(video)), perception, config):
                        report.add(found)
                        if not isinstance(found, Event):
                            keeper.keep(found)
    if keeper.notice and not as_json:
        typer.echo(keeper.notice, err=True)
    if report.failures:
        raise typer.Exit(1)
