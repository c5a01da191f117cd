"""The analysis of one recording, as its child process runs it."""

import math
from collections.abc import Iterator
from pathlib import Path

from sentinel.config.site import Config
from sentinel.cores import usable_cores
from sentinel.events import Event
from sentinel.store.footage.notes import Ended, Note
from sentinel.store.footage.unfinished import keeping_unfinished
from sentinel.video.files import VideoFile
from sentinel.workers.batch import Batch, cores_for
from sentinel.workers.footage.pieces import Video


def run_job(
    recording_id: str, path: Path, name: str, config: Config, cores: int, data: Path
) -> Iterator[Note]:
    """Any processes that it starts inherit its low priority, and end with it."""
    # What is no video is refused before the models are loaded.
    with VideoFile(path, name=name):
        pass
    if not config.footage.jobs:
        # Its share of this machine's cores is its share of a cluster's.
        cores = math.ceil(cores * cores_for(config) / usable_cores())
    ends = []
    with (
        keeping_unfinished(data, recording_id, cores) as unfinished,
        Batch([Video(path, name)], config, cores, unfinished=unfinished) as batch,
    ):
        yield batch.method
        for found in batch:
            if isinstance(found, Ended):
                ends.append(found)
            elif not isinstance(found, Event):
                yield found
    # The server kills a job that has ended, so it tidies up first.
    yield from ends
