"""Decodes one camera into its backlog and its ring, and reconnects whenever the stream is lost."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field

from sentinel.store.records import CameraStatus
from sentinel.video.decoding import DecodedFrame
from sentinel.video.frame import Frame
from sentinel.video.live import SILENCE_S
from sentinel.video.ring import PacketRing
from sentinel.workers.backlog import Arrival, Backlog
from sentinel.workers.connecting import Retries

Connect = Callable[[], Generator[Frame]]

ABANDON_AFTER_S = SILENCE_S + 0.5
"""A decoder that hangs, or a camera that sends all but video, never trips the socket's timeout."""

_LOST_AFTER_S = 4.0
_POLL_S = 0.25
_STOPPED = "The camera has stopped sending pictures."


@dataclass(slots=True)
class _Connection:
    progress_at_s: float = field(default_factory=time.monotonic)
    first_frame_at_s: float = math.inf
    is_abandoned: bool = False
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class Feed:
    """Each connection is read in a thread of its own, so that a stuck one can be left behind."""

    def __init__(
        self, connect: Connect, backlog: Backlog, ring: PacketRing, stopping: threading.Event
    ) -> None:
        self._connect = connect
        self._backlog = backlog
        self._ring = ring
        self._stopping = stopping
        self._status = CameraStatus("connecting")
        self._connections: list[_Connection] = []
        self._last_time_s = 0.0
        self._last_arrival_s = time.monotonic()

    def status(self, now_s: float) -> CameraStatus:
        if self._status.watched and now_s - self._last_arrival_s > _LOST_AFTER_S:
            return CameraStatus.lost(_STOPPED)
        return self._status

    @property
    def progress_at_s(self) -> float:
        """It stands still while any connection's thread is stuck, even an abandoned one's."""
        return min((each.progress_at_s for each in self._unended()), default=time.monotonic())

    @property
    def is_reading(self) -> bool:
        return bool(self._unended())

    def run(self) -> None:
        retries = Retries()
        while not self._stopping.is_set():
            began_s, connection = time.monotonic(), _Connection()
            self._see_out(connection)
            watched_s = connection.progress_at_s - connection.first_frame_at_s
            cause, period_s = retries.after(connection.error, watched_s)
            self._status = CameraStatus.lost(_STOPPED if connection.is_abandoned else cause)
            self._stopping.wait(max(began_s + period_s - time.monotonic(), _POLL_S))

    def _unended(self) -> list[_Connection]:
        return [each for each in self._connections if not each.ended.is_set()]

    def _see_out(self, connection: _Connection) -> None:
        name = threading.current_thread().name
        try:
            threading.Thread(target=self._read, args=(connection,), name=name, daemon=True).start()
        except RuntimeError as error:
            connection.error = error
            return
        self._connections = [*self._unended(), connection]
        while not connection.ended.wait(_POLL_S) and not self._stopping.is_set():
            silent_s = time.monotonic() - max(connection.progress_at_s, connection.first_frame_at_s)
            # One at a time, since each may be spinning until its worker is replaced.
            if silent_s > ABANDON_AFTER_S and len(self._unended()) == 1:
                connection.is_abandoned = True
                return

    def _read(self, connection: _Connection) -> None:
        try:
            with closing(self._connect()) as frames:
                self._forward(frames, connection)
        except Exception as error:
            # Its traceback would hold the decoder and its pictures until the collector came by.
            error.__context__ = None
            connection.error = error.with_traceback(None)
        connection.ended.set()

    def _forward(self, frames: Generator[Frame], connection: _Connection) -> None:
        offset_s = math.nan
        for frame in frames:
            if self._stopping.is_set() or connection.is_abandoned:
                return
            if math.isnan(offset_s):
                connection.first_frame_at_s = connection.progress_at_s = time.monotonic()
                # Media time goes on through an outage, so the pipeline keeps tracks and counts
                # across a short one and lets them lapse across a long one.
                outage_s = max(time.monotonic() - self._last_arrival_s, 0.001)
                offset_s = self._last_time_s + outage_s - frame.time_s
            arrived_s = now_s = connection.progress_at_s = time.monotonic()
            frame.time_s += offset_s
            if isinstance(frame, DecodedFrame):
                self._ring.add(frame.packets, frame.time_s)
                arrived_s = frame.arrived_s or now_s
            if frame.time_s > self._last_time_s:
                self._last_time_s, self._last_arrival_s = frame.time_s, now_s
                self._status = CameraStatus("live")
                self._backlog.put(Arrival(frame, arrived_s))
