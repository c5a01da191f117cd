"""Keeps a live source's packets as they pass to the decoder, and learns each one's media time."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

from sentinel.video.decoding import DecodedFrame, stream_of
from sentinel.video.frame import Frame
from sentinel.video.levels import Levels
from sentinel.video.packets import Format, Packet

_DEEPEST_REORDERING = 32
"""A packet that has given no picture after this many more never will."""
_RAW_PERIOD_S = 0.095
_RAW_QUALITY = {"qmin": "4", "qmax": "4"}

Foresee = Callable[[], float]
"""The media time that a packet's picture would have."""


@dataclass(slots=True)
class _Pending:
    """FFmpeg holds it where no collector sees, so it must never lead back to packet or decoder."""

    data: bytes
    key: bool
    time_s: float | None = None
    format: Format | None = None
    damaged: bool = False


class Tap:
    """For one connection. A source's timestamps jump, so a packet is timed by its picture."""

    def __init__(self) -> None:
        self._decoder: av.VideoCodecContext | None = None
        self._pending: deque[tuple[_Pending, Foresee | None]] = deque()
        self._format: Format | None = None
        self._raw: _RawCompressor | None = None

    def read(self, packet: av.Packet[av.VideoStream], foresee: Foresee | None = None) -> None:
        """Call it before decoding each packet."""
        if self._decoder is None:
            self._decoder = stream_of(packet).codec_context
            self._decoder.copy_opaque = True
            self._raw = _RawCompressor() if self._decoder.name == "rawvideo" else None
        if packet.size and not self._raw:
            key = packet.is_keyframe or self._decoder.codec.intra_only
            packet.opaque = pending = _Pending(bytes(packet), key)
            self._pending.append((pending, foresee))

    def pass_over(self, packet: av.Packet[av.VideoStream], foresee: Foresee) -> None:
        """In place of `read`, for a packet that is not decoded. Clips still need it."""
        self.read(packet, foresee)
        # Pictures that are still inside the decoder may now never come out.
        for each, its_time in self._pending:
            if each.time_s is None and its_time:
                each.time_s, each.format = its_time(), self._format if each.key else None

    def attach(self, frame: Frame) -> Frame:
        """Gives the frame the packets whose times are now known."""
        assert isinstance(frame, DecodedFrame)
        if self._raw:
            frame.packets = self._raw.compress(frame)
        elif self._decoder and isinstance(source := frame.opaque, _Pending):
            source.time_s, source.damaged = frame.time_s, frame.picture.is_corrupt
            source.format = _format_of(frame, self._decoder) if source.key else None
            frame.packets = tuple(self._settled(frame.time_s))
        return frame

    def _settled(self, now_s: float) -> Iterator[Packet]:
        pending = self._pending
        while pending and (pending[0][0].time_s is not None or len(pending) > _DEEPEST_REORDERING):
            first, _ = pending.popleft()
            if first.format and first.format != self._format:
                self._format = first.format
            # Nothing before the first key frame can be decoded again.
            if self._format:
                time_s = None if first.time_s is None else first.time_s - now_s
                yield Packet(
                    first.data, self._format, first.format is not None, time_s, first.damaged
                )


class _RawCompressor:
    """A webcam's uncompressed pictures would fill the ring in seconds, so it gets some as JPEG."""

    def __init__(self) -> None:
        self._encoder = av.CodecContext.create("mjpeg", "w")
        self._kept_s = -math.inf
        self._levels = Levels()

    def compress(self, frame: DecodedFrame) -> tuple[Packet, ...]:
        if frame.time_s - self._kept_s < _RAW_PERIOD_S:
            return ()
        self._kept_s, encoder = frame.time_s, self._encoder
        if not encoder.is_open:
            encoder.width, encoder.height = frame.picture.width, frame.picture.height
            encoder.pix_fmt, encoder.time_base = "yuvj420p", Fraction(1, 1000)
            encoder.options, encoder.thread_count = dict(_RAW_QUALITY), 1
        picture = self._viewable(frame).reformat(
            format="yuvj420p", dst_color_range="JPEG", threads=1
        )
        picture.pts, picture.time_base = round(frame.time_s * 1000), Fraction(1, 1000)
        jpegs = encoder.encode(picture)
        return tuple(Packet(bytes(jpeg), _format_of(frame, encoder), True, 0.0) for jpeg in jpegs)

    def _viewable(self, frame: DecodedFrame) -> av.VideoFrame:
        if frame.counts is None:
            return frame.picture
        grey = np.rot90(self._levels.show(frame.counts, frame.time_s), -frame.quarter_turns)
        return av.VideoFrame.from_ndarray(np.ascontiguousarray(grey), format="gray")


def _format_of(frame: DecodedFrame, context: av.VideoCodecContext) -> Format:
    return Format(
        codec=context.name,
        extradata=context.extradata or b"",
        width=frame.picture.width,
        height=frame.picture.height,
        pixels=frame.picture.format.name,
        profile=context.profile or "",
        quarter_turns=frame.quarter_turns,
        pixel_aspect=frame.pixel_aspect,
        intra_only=context.codec.intra_only,
    )
