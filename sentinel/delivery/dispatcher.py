"""Sends commands. Each has its own thread, so that none waits for an alert or for a stuck one."""

import logging
import math
import threading
import time
from collections.abc import Mapping
from functools import partial
from queue import SimpleQueue

from sentinel.delivery.channel import CommandChannel, try_sending
from sentinel.store.commands.records import Errand
from sentinel.store.lane import NOT_SENT, Lane

log = logging.getLogger(__name__)

_RETRY_S = 0.2
_LONGEST_ATTEMPT_S = 5.0
_FINISH_S = 2.0


class Dispatcher:
    def __init__(
        self,
        errands: SimpleQueue[Errand | None],
        lanes: Mapping[str, Lane],
        channels: Mapping[str, CommandChannel],
    ) -> None:
        self._errands = errands
        self._lanes = lanes
        self._channels = channels
        self._runners: list[threading.Thread] = []
        self._thread = threading.Thread(target=self._run, name="dispatcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Leaves a moment for the hovers that a stop gives."""
        finish_by_s = time.monotonic() + _FINISH_S
        self._errands.put(None)
        self._thread.join(_FINISH_S)
        for runner in self._runners:
            runner.join(max(finish_by_s - time.monotonic(), 0))

    def _run(self) -> None:
        while errand := self._errands.get():
            runner = threading.Thread(target=self._see_out, args=(errand,), daemon=True)
            try:
                runner.start()
            # A machine too full to start a thread must still get its hover out.
            except RuntimeError:
                self._see_out(errand)
            else:
                self._runners = [*filter(threading.Thread.is_alive, self._runners), runner]

    def _see_out(self, errand: Errand) -> None:
        name = errand.letter.subscriber
        lane, channel = self._lanes[name], self._channels[name]
        while within_s := min(math.floor(errand.left_s * 10) / 10, _LONGEST_ATTEMPT_S):
            if lane.disabled:
                errand.end("withdrawn", NOT_SENT)
                return
            error = try_sending(lane, partial(channel.send_command, errand, within_s))
            failure = str(error) if error else None
            # The command that replaced this one has fresher news of the subscriber.
            if errand.letter.state != "withdrawn":
                lane.note_contact(failure)
            errand.note_attempt(failure)
            errand.ended.wait(min(max(error.retry_after_s if error else 0, _RETRY_S), within_s))
        if failure := errand.letter.last_failure:
            log.warning('"%s" did not take a command in time: %s.', name, failure)
