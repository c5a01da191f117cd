"""`sentinel track`: the tracker alone, with MOTChallenge's format in and out."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import SensorOption
from sentinel.errors import SentinelError

if TYPE_CHECKING:
    from sentinel.tracking.sequence import Step

_DETECTIONS_FPS = 30.0
_MIN_FPS, _MAX_FPS = 0.01, 1000


def track(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT", help="A video, a folder of pictures, or a MOTChallenge det.txt."
        ),
    ],
    fps: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="For a video, detections a second (by default, one for every frame). "
            f"For a det.txt, its frames a second (by default {_DETECTIONS_FPS:g}).",
        ),
    ] = None,
    sensor: SensorOption = None,
) -> None:
    """Follow the people in a recording, and print their boxes as MOTChallenge rows."""
    from sentinel.tracking.motchallenge import read_detections, track_rows
    from sentinel.tracking.sequence import detection_steps

    if fps is not None and not _MIN_FPS <= fps <= _MAX_FPS:
        raise SentinelError(f"--fps is {fps:g}. Give a rate from {_MIN_FPS} to {_MAX_FPS}.")
    if path.suffix.lower() in {".txt", ".csv"}:
        steps = detection_steps(read_detections(path), fps or _DETECTIONS_FPS)
    else:
        steps = _video_steps(path, fps, sensor or "rgb")
    for row in track_rows(steps):
        typer.echo(row)


def _video_steps(path: Path, fps: float | None, sensor_name: str) -> Iterator[Step]:
    from sentinel.config.sensor import Sensor
    from sentinel.detection.choice import load_detector, sensor_detector
    from sentinel.inference.runtime import expect_callers
    from sentinel.tracking.sequence import video_steps
    from sentinel.video.recordings import open_recording
    from sentinel.video.sensors import SensorAdapter

    expect_callers(1)
    sensor = Sensor.named(sensor_name)
    with open_recording(path, fps=fps) as recording:
        own = sensor_detector(sensor)
        detector, notice = (own, None) if own else load_detector("auto")
        if notice:
            logging.getLogger(__name__).warning(notice)
        yield from video_steps(map(SensorAdapter(sensor).adapt, recording), detector, fps)
