"""Whether the pictures between two key frames of an empty scene need decoding at all."""

import math
from collections import deque
from collections.abc import Callable

import av

from sentinel.video.decoding import new_decoder, stream_of, to_frame
from sentinel.video.frame import Frame
from sentinel.video.intake import Arrived

_SWELLING = 1.5
"""A packet this many times the largest of the stretch before has something new in it."""
_LEAST_PACKETS, _MOST_PACKETS = 8, 64
"""Between key frames. With fewer, comparing those would cost more than decoding everything."""
_LEAST_GAP_S = 0.25
"""Key frames that arrive in a burst are too close for a motion detector to look at both."""
_AWAKE_S = 1.5
"""Time enough for the pipeline to find what changed."""


class Doze:
    """`differs` says whether a key frame's picture is unlike the one that it was given before."""

    def __init__(
        self, is_allowed: Callable[[], bool], differs: Callable[[Frame], bool], longest_gap_s: float
    ) -> None:
        self._is_allowed = is_allowed
        self._differs = differs
        self._longest_gap_s = longest_gap_s
        self._sizes: deque[int] = deque(maxlen=_MOST_PACKETS)
        self._usual_size = 0
        self._woken_s = self._key_at_s = -math.inf
        self.is_on = False
        """Nothing has shown any change since the last key frame."""

    def note(self, arrived: Arrived) -> None:
        """Takes every packet, in order."""
        was_on, gap_s = self.is_on, arrived.at_s - self._key_at_s
        is_possible = gap_s <= self._longest_gap_s and self._is_allowed()
        if arrived.is_key:
            is_worth_it = len(self._sizes) >= _LEAST_PACKETS and gap_s >= _LEAST_GAP_S
            is_calm = arrived.at_s - self._woken_s > _AWAKE_S
            self.is_on = is_possible and is_worth_it and is_calm and self._is_same(arrived)
            self._key_at_s, self._usual_size = arrived.at_s, max(self._sizes, default=0)
            self._sizes.clear()
        else:
            self._sizes.append(size := arrived.packet.size)
            # An empty packet ends the stream, so no key frame will vouch for those before it.
            self.is_on &= is_possible and 0 < size <= _SWELLING * self._usual_size
        if was_on and not self.is_on:
            self._woken_s = arrived.at_s

    def _is_same(self, key: Arrived) -> bool:
        """By a decoder of its own, so that the camera's can still go on from where it stopped."""
        stream = stream_of(key.packet)
        decoder = new_decoder(stream.codec_context.name, stream.codec_context.extradata)
        try:
            pictures = decoder.decode(key.packet) + decoder.decode(None)
        except av.FFmpegError:
            return False
        if not pictures or pictures[0].is_corrupt:
            return False
        return not self._differs(to_frame(pictures[0], stream, key.at_s))
