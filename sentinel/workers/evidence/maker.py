"""Has finished reels made into clips, by processes of low priority, two at most at a time."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from sentinel.store.database import cause_of
from sentinel.store.evidence import Evidence
from sentinel.store.reels import Developed

log = logging.getLogger(__name__)

_COMMAND = (sys.executable, "-P", "-m", "sentinel.workers.evidence.develop")
_NICENESS = 10
_LONGEST_JOB_S = 900.0
_LOOK_EVERY_S = 5.0
_FAILED = "The video could not be written. See the server's log."


class ClipMaker:
    """Alerts and possible signals have a lane each, so that a noisy camera delays no alert's."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._closed = threading.Event()
        self._starting = threading.Lock()
        self._processes: dict[bool, subprocess.Popen[str]] = {}
        self._lanes = [
            threading.Thread(target=self._run, args=(possible,), name="clip maker", daemon=True)
            for possible in (False, True)
        ]
        for lane in self._lanes:
            lane.start()

    def close(self) -> None:
        """Reels that are left are made into clips after the next start."""
        with self._starting:
            self._closed.set()
            for process in self._processes.values():
                process.kill()
        self._evidence.reels.changes.announce()
        for lane in self._lanes:
            lane.join()

    def _run(self, possible: bool) -> None:
        reels = self._evidence.reels
        while True:
            seen = reels.changes.revision
            if self._closed.is_set():
                return
            try:
                if reel := reels.next_finished(possible):
                    self._make(reel, possible)
                    continue
            # The reel stays, so a database or a disk that comes back loses nothing.
            except Exception as error:
                log.error("Cannot store a clip: %s. Retrying.", cause_of(error))
                self._closed.wait(_LOOK_EVERY_S)
            reels.changes.wait(seen, _LOOK_EVERY_S)

    def _make(self, reel: Path, possible: bool) -> None:
        try:
            outcome = self._develop(reel, possible)
        except OSError as error:
            outcome = f"The video could not be written: {error.strerror}."
        if isinstance(outcome, Developed) or not self._closed.is_set():
            self._evidence.finish(reel, outcome)

    def _develop(self, reel: Path, possible: bool) -> Developed | str:
        """The result, or why there is none."""
        with self._starting:
            if self._closed.is_set():
                return _FAILED
            # In a group of its own, it leaves Ctrl-C to the server.
            process = self._processes[possible] = subprocess.Popen(
                [*_COMMAND, reel, self._evidence.make_folder(reel.stem)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                process_group=0,
            )
        with process:
            _lower_priority(process.pid)
            try:
                output, errors = process.communicate(timeout=_LONGEST_JOB_S)
            except subprocess.TimeoutExpired:
                process.kill()
                return "This machine was too busy to write the video."
        if process.returncode == 0:
            return Developed.model_validate_json(output)
        # A service manager signals every process at once, and this one may go first.
        if not output and not self._closed.wait(1.0):
            log.error(
                "Making clip %s ended with status %d. %s", reel.stem, process.returncode, errors
            )
        return output or _FAILED


def _lower_priority(pid: int) -> None:
    if sys.platform != "win32":
        # It may have ended already, or the server may run at a lower priority still.
        with suppress(ProcessLookupError, PermissionError):
            os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)
