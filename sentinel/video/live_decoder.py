"""Turns one connection's packets into timed frames, as many as its pace allows."""

import time
from collections.abc import Iterator
from functools import partial

import av

from sentinel.video.clock import MediaClock
from sentinel.video.decoding import decode, to_frame
from sentinel.video.frame import Frame
from sentinel.video.intake import Arrived
from sentinel.video.tap import Tap
from sentinel.video.thinning import Pace, Thinner

_MAX_JUMP_S = 2.0


class LiveDecoder:
    def __init__(self, stream: av.VideoStream, pace: Pace, *, is_stamped: bool) -> None:
        self._stream = stream
        self._pace = pace
        self._is_stamped = is_stamped
        self._clock, self._tap = MediaClock(_MAX_JUMP_S), Tap()
        self._thinner = Thinner(pace, self._pass_over)
        self._pictured_at_s = time.monotonic()
        """When the packet that gave the last picture arrived."""

    def feed(self, arrived: Arrived) -> Iterator[Frame]:
        now_s = time.monotonic()
        due = self._thinner.let_through(arrived, now_s)
        # What was held on purpose is late only from now.
        waiting_since_s = now_s if len(due) > 1 else arrived.at_s
        for each in due:
            self._pace.make_way(waiting_since_s)
            for picture in self._decode(each):
                step_s, self._pictured_at_s = each.at_s - self._pictured_at_s, each.at_s
                time_s = self._clock.advance(picture.time if self._is_stamped else None, step_s)
                frame = to_frame(picture, self._stream, time_s)
                frame.arrived_s = waiting_since_s
                yield self._tap.attach(frame)

    def close(self) -> None:
        """Both refer back to it, which would keep its pictures until the collector came by."""
        del self._thinner, self._tap

    def _decode(self, arrived: Arrived) -> list[av.VideoFrame]:
        self._tap.read(arrived.packet, partial(self._foresee, arrived))
        wall_s, cpu_s = time.monotonic(), time.thread_time()
        pictures = decode(arrived.packet) or []
        self._pace.note_decoding(time.monotonic() - wall_s, time.thread_time() - cpu_s)
        self._thinner.note_pictures(pictures)
        return pictures

    def _pass_over(self, arrived: Arrived) -> None:
        self._tap.pass_over(arrived.packet, partial(self._foresee, arrived))

    def _foresee(self, arrived: Arrived) -> float:
        stamp_s = arrived.stamp_s if self._is_stamped else None
        return self._clock.foresee(stamp_s, arrived.at_s - self._pictured_at_s)
