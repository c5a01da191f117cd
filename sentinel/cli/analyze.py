"""`sentinel analyze`: searches recorded footage for signals."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel.cli.options import ConfigFile
from sentinel.cli.startup import loading_libraries
from sentinel.errors import SentinelError


def analyze(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Videos, and folders of them.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each gesture and alert.")
    ] = False,
    config_file: ConfigFile = None,
) -> None:
    """Search recorded footage for signals. Nothing is stored, and nobody is notified."""
    with loading_libraries():
        from sentinel.cli.findings import Report
        from sentinel.config.loading import load_config
        from sentinel.inference.runtime import expect_callers
        from sentinel.perception import Perception
        from sentinel.video.files import video_files
        from sentinel.workers.batch import findings

    config = load_config(config_file)
    expect_callers(1)
    perception = Perception.load(config.recognition)
    perception.check_rules(config.rules)
    files = {path: video_files([path]) for path in paths}
    with Report(sum(map(len, files.values())), as_json=as_json) as report:
        if perception.notice:
            report.warn(perception.notice)
        for path, videos in files.items():
            if not videos:
                report.fail(f'"{path}" has no videos in it. Name them if their suffix is unusual.')
            for video in videos:
                try:
                    with report.reading() as on_progress:
                        for event in findings(video, perception, config.rules, on_progress):
                            report.add(video, event)
                except SentinelError as error:
                    report.fail(str(error))
    if report.failures:
        raise typer.Exit(1)
