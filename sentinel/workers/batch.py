"""Runs recorded footage through the pipeline. Nothing is stored and nobody is notified."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.events import Alert, Event
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.video.files import VideoFile


def findings(
    path: Path, perception: Perception, rules: Sequence[Rule], on_progress: Callable[[float], None]
) -> Iterator[Event]:
    """A file's gestures, and one alert for each run of them. Progress goes from 0 to 1.

    A file that is cut short gives its findings first, and then its error.
    """
    for event in _events(path, Pipeline(perception, rules), on_progress):
        if not (isinstance(event, Alert) and event.continued):
            yield event


def _events(
    path: Path, pipeline: Pipeline, on_progress: Callable[[float], None]
) -> Iterator[Event]:
    with VideoFile(path) as video:
        try:
            for frame in video:
                yield from pipeline.step(frame)
                if video.duration_s:
                    on_progress(min(frame.time_s / video.duration_s, 1.0))
        except SentinelError:
            yield from pipeline.finish()
            raise
    yield from pipeline.finish()
