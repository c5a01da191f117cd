"""Starts and stops everything that a server does with recorded footage."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sentinel.config.site import Config
from sentinel.store.database import Database
from sentinel.store.footage.archive import Archive
from sentinel.workers.footage.playback import cut_in_child
from sentinel.workers.footage.runner import Runner


@contextmanager
def running_archive(config: Config, database: Database, folder: Path) -> Iterator[Archive]:
    archive = Archive(database, folder, config.footage, cut_in_child)
    with closing(Runner(archive, config, folder)):
        yield archive
