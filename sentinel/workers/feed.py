"""Decodes one camera into its backlog and its ring, and reconnects whenever the stream is lost."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing

from sentinel.store.records import CameraStatus
from sentinel.video.decoding import DecodedFrame
from sentinel.video.frame import Frame
from sentinel.video.ring import PacketRing
from sentinel.workers.backlog import Arrival, Backlog
from sentinel.workers.connecting import cause_of_loss

Connect = Callable[[], Generator[Frame, None, None]]

_FIRST_RETRY_S = 0.25
_LONGEST_RETRY_S = 4.0
_STEADY_AFTER_S = 5.0
_SILENT_AFTER_S = 4.0


class Feed:
    def __init__(
        self, connect: Connect, backlog: Backlog, ring: PacketRing, stopping: threading.Event
    ) -> None:
        self._connect = connect
        self._backlog = backlog
        self._ring = ring
        self._stopping = stopping
        self._status = CameraStatus("connecting")
        self._last_time_s = 0.0
        self._last_arrival_s = time.monotonic()
        self.progress_at_s = time.monotonic()
        """When the decoder last gave a frame or an error. It stands still if the decoder hangs."""

    def status(self, now_s: float) -> CameraStatus:
        if self._status.watched and now_s - self._last_arrival_s > _SILENT_AFTER_S:
            return CameraStatus.lost("The camera has stopped sending pictures.")
        return self._status

    def run(self) -> None:
        retry_s = _FIRST_RETRY_S
        while not self._stopping.is_set():
            began_s = time.monotonic()
            self._status = CameraStatus.lost(self._read_until_lost())
            self.progress_at_s = time.monotonic()
            if self._last_arrival_s - began_s > _STEADY_AFTER_S:
                retry_s = _FIRST_RETRY_S
            self._stopping.wait(retry_s)
            retry_s = min(2 * retry_s, _LONGEST_RETRY_S)

    def _read_until_lost(self) -> str:
        """Returns the cause."""
        try:
            with closing(self._connect()) as frames:
                self._forward(frames)
        except Exception as error:
            return cause_of_loss(error)
        return "The stream ended."

    def _forward(self, frames: Generator[Frame, None, None]) -> None:
        offset_s = math.nan
        for frame in frames:
            now_s = self.progress_at_s = time.monotonic()
            if self._stopping.is_set():
                return
            if math.isnan(offset_s):
                # Media time goes on through an outage, so the pipeline keeps tracks and counts
                # across a short one and lets them lapse across a long one.
                outage_s = max(now_s - self._last_arrival_s, 0.001)
                offset_s = self._last_time_s + outage_s - frame.time_s
            frame.time_s += offset_s
            if isinstance(frame, DecodedFrame):
                self._ring.add(frame.packets, frame.time_s)
            if frame.time_s > self._last_time_s:
                self._last_time_s, self._last_arrival_s = frame.time_s, now_s
                self._status = CameraStatus("live")
                self._backlog.put(Arrival(frame, now_s))
