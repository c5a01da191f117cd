"""Has finished reels made into clips, by processes of low priority, two at most at a time."""

import logging
import threading
import time
from functools import partial
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.store.database import cause_of
from sentinel.store.evidence import Evidence
from sentinel.store.reels import Developed
from sentinel.workers.child import Child, ChildEndedError, make_nice, running_task

log = logging.getLogger(__name__)

_TASK = "sentinel.workers.evidence.develop:run"
_NICENESS = 10
_LONGEST_JOB_S = 900.0
_LOOK_EVERY_S = 5.0
_HEED_CLOSING_EVERY_S = 0.1
_FAILED = "The video could not be written. See the server's log."


class ClipMaker:
    """Alerts and possible signals have a lane each, so that a noisy camera delays no alert's."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._closed = threading.Event()
        self._lanes = [
            threading.Thread(target=self._run, args=(possible,), name="clip maker", daemon=True)
            for possible in (False, True)
        ]
        for lane in self._lanes:
            lane.start()

    def close(self) -> None:
        """Reels that are left are made into clips after the next start."""
        self._closed.set()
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
                    self._make(reel)
                    continue
            # The reel stays, so a database or a disk that comes back loses nothing.
            except Exception as error:
                log.error("Cannot store a clip: %s. Retrying.", cause_of(error))
                self._closed.wait(_LOOK_EVERY_S)
            reels.changes.wait(seen, _LOOK_EVERY_S)

    def _make(self, reel: Path) -> None:
        outcome = self._develop(reel)
        if isinstance(outcome, Developed) or not self._closed.is_set():
            self._evidence.finish(reel, outcome)

    def _develop(self, reel: Path) -> Developed | str:
        """The result, or why there is none."""
        prepare = partial(make_nice, niceness=_NICENESS)
        try:
            folder = self._evidence.make_folder(reel.stem)
            with running_task(_TASK, reel, folder, if_ended=_FAILED, prepare=prepare) as child:
                return self._await(child)
        except ChildEndedError:
            # A service manager signals every process at once, and this one may go first.
            self._closed.wait(1.0)
            return _FAILED
        except SentinelError as error:
            return str(error)
        except OSError as error:
            return f"The video could not be written: {error.strerror}."

    def _await(self, child: Child) -> Developed | str:
        deadline_s = time.monotonic() + _LONGEST_JOB_S
        while time.monotonic() < deadline_s and not self._closed.is_set():
            if isinstance(outcome := child.receive(_HEED_CLOSING_EVERY_S), Developed):
                return outcome
        return "This machine was too busy to write the video."
