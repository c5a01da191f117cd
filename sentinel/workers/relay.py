"""Passes one pipeline's commands and prompts to the server, which also learns that it is alive."""

import math
import time

from sentinel.commands import Prompt
from sentinel.pipeline import Pipeline
from sentinel.store.records import CommandReport
from sentinel.workers.backlog import Arrival
from sentinel.workers.uplink import Uplink

_PULSE_S = 0.25


class Relay:
    def __init__(self, camera_id: str, pipeline: Pipeline, uplink: Uplink) -> None:
        self.has_operator = False
        self._camera_id = camera_id
        self._pipeline = pipeline
        self._uplink = uplink
        self._round = self._ordered_round()
        self._sent_at_s = -math.inf

    def pass_on(self, arrival: Arrival) -> None:
        """Call it after every step, so that no command is dated by a later frame."""
        news, now_s = tuple(self._pipeline.take_commands()), time.monotonic()
        if news or now_s - self._sent_at_s >= _PULSE_S:
            self._sent_at_s = now_s
            self._uplink.send(CommandReport(self._camera_id, arrival.at_s, self._round, news))
        for each in news:
            if isinstance(each, Prompt):
                self.has_operator = each.state not in ("no_operator", "failed")
        if (ordered := self._ordered_round()) != self._round:
            self._round = ordered
            self._pipeline.reset_commands()

    def _ordered_round(self) -> int:
        return self._uplink.orders.rounds.get(self._camera_id, 0)
