"""Works through the queue of recordings, the oldest first, and shares the cores among them."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import cast

from sentinel.config.cluster import Cluster
from sentinel.config.site import Config
from sentinel.cores import usable_cores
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
    """A job that the server's stop or crash interrupts goes on when the server does."""

    def __init__(self, archive: Archive, config: Config, folder: Path) -> None:
        self._archive, self._recordings = archive, archive.recordings
        self._config = config
        self._folder = folder
        self._cores = config.footage.jobs or usable_cores()
        self._jobs: dict[str, tuple[Future[None], int]] = {}
        self._watchers = ThreadPoolExecutor(self._cores, "footage")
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
        self._watchers.shutdown()
        try:
            if self._jobs:
                self._recordings.requeue_interrupted(crashed=False)
        except Exception as error:
            log.error("The footage queue could not be put in order: %s.", cause_of(error))

    def _take_turn(self) -> None:
        seen = self._recordings.queue.revision
        take_in_journals(self._recordings, self._folder)
        for recording_id, (job, _) in list(self._jobs.items()):
            if job.done():
                del self._jobs[recording_id]
                job.result()
        if self._recordings.has_unfinished(besides=self._jobs):
            # Only a failure of the database leaves one running without a job.
            self._recordings.requeue_interrupted(crashed=False, besides=self._jobs)
            self._start_jobs()
        if not self._stopping.is_set():
            self._recordings.queue.wait(seen, _INBOX_EVERY_S)

    def _start_jobs(self) -> None:
        """Each gets its share of the free cores, by its share of the footage that waits."""
        while (free := self._cores - sum(cores for _, cores in self._jobs.values())) > 0:
            waiting_bytes = max(self._recordings.waiting_bytes(), 1)
            if not (recording := self._recordings.start_next(besides=self._jobs)):
                return
            cores = min(max(round(free * recording.size_bytes / waiting_bytes), 1), free)
            job = self._watchers.submit(self._run, recording, cores)
            job.add_done_callback(lambda _: self._recordings.queue.announce())
            self._jobs[recording.id] = job, cores

    def _run(self, recording: Recording, cores: int) -> None:
        try:
            video = self._archive.video_of(recording)
            config = self._config
            if recording.path is None:
                # An upload lies in the data folder, which other machines cannot read.
                config = config.model_copy(update={"cluster": Cluster()})
            work = recording.id, video, recording.name, config, cores, self._folder
            with running_child("sentinel.workers.footage.job:run_job", *work) as child:
                while not self._stopping.is_set() and self._save_notes(recording, child):
                    pass
        except SentinelError as error:
            self._recordings.note(recording.id, [Ended("failed", str(error))])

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
