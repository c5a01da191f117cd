"""Works through the queue of recordings, one at a time."""

import logging
import threading
import time
from pathlib import Path
from typing import cast

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.database import cause_of
from sentinel.store.footage.archive import Archive
from sentinel.store.footage.inbox import take_in_journals
from sentinel.store.footage.notes import Ended, Note
from sentinel.store.tables.recordings import Recording
from sentinel.workers.child import Child
from sentinel.workers.footage.child import running_child

log = logging.getLogger(__name__)

_SAVE_EVERY_S = 0.5
_INBOX_EVERY_S = 2.0
_AFTER_FAILURE_S = 10.0


class Runner:
    """A job that the server's stop or crash interrupts starts afresh when the server does."""

    def __init__(self, archive: Archive, config: Config, folder: Path) -> None:
        self._archive, self._recordings = archive, archive.recordings
        self._config = config
        self._folder = folder
        self._stopping = threading.Event()
        self._recordings.requeue_interrupted(crashed=True)
        self._thread = threading.Thread(target=self._work, name="footage", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopping.set()
        self._recordings.queue.announce()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._take_turn()
            except Exception as error:
                log.error("The footage queue is held up: %s. It will try again.", cause_of(error))
                self._stopping.wait(_AFTER_FAILURE_S)

    def _take_turn(self) -> None:
        seen = self._recordings.queue.revision
        take_in_journals(self._recordings, self._folder)
        if self._recordings.has_unfinished():
            # Only a failure of the database leaves one running between turns.
            self._recordings.requeue_interrupted(crashed=False)
            if recording := self._recordings.start_next():
                self._run(recording)
        elif not self._stopping.is_set():
            self._recordings.queue.wait(seen, _INBOX_EVERY_S)

    def _run(self, recording: Recording) -> None:
        try:
            work = self._archive.video_of(recording), recording.name, self._config
            with running_child("sentinel.workers.footage.job:run_job", *work) as child:
                while not self._stopping.is_set() and self._save_notes(recording, child):
                    take_in_journals(self._recordings, self._folder)
        except SentinelError as error:
            self._recordings.note(recording.id, [Ended("failed", str(error))])
        self._recordings.requeue_interrupted(crashed=False)

    def _save_notes(self, recording: Recording, child: Child) -> bool:
        """Whether the job is to go on. Notes are saved together, as alerts wait for each save."""
        notes: list[Note] = []
        deadline_s = time.monotonic() + _SAVE_EVERY_S
        try:
            while (left_s := deadline_s - time.monotonic()) > 0:
                if (note := child.receive(left_s)) is not None:
                    notes.append(cast(Note, note))
                if isinstance(note, Ended):
                    break
        except SentinelError as error:
            notes.append(Ended("failed", str(error)))
        return self._recordings.note(recording.id, notes)
