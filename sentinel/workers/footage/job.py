"""The analysis of one recording, as its child process runs it."""

from collections.abc import Iterator
from pathlib import Path

from sentinel.config.site import Config
from sentinel.events import Event
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.store.footage.notes import Note
from sentinel.video.files import VideoFile
from sentinel.workers.batch import analyse
from sentinel.workers.footage.provenance import describe_method


def run_job(video: Path, name: str, config: Config) -> Iterator[Note]:
    # What is no video is refused before the models are loaded.
    with VideoFile(video, name=name):
        expect_callers(1)
    perception = Perception.load(config.recognition)
    yield describe_method(perception, config)
    for found in analyse(video, name, perception, config):
        if not isinstance(found, Event):
            yield found
