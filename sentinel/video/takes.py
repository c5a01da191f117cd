"""Cuts a clip into what training wants: one person's hand, making a gesture once."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av

from sentinel.geometry import Box, Image, Region
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame

_SIDE_PX = 320
_MILLISECOND = Fraction(1, 1000)
_SHORTEST_S = 0.4
_TAIL_S = 0.35
# Shares of the time between two gestures. In between them the hand goes back to where it began.
_HELD_FOR, _READY_FOR = 0.25, 0.5


class Moment(NamedTuple):
    """When a gesture was recognised, and where, as fractions of the picture."""

    time_s: float
    hand: Box


@dataclass(frozen=True, slots=True)
class Framing:
    lead_s: float
    """How long before its recognition the gesture may begin."""
    hands_wide: float
    """The side of the square that is kept, in sides of the hand's box."""


ONE_FOLD = Framing(lead_s=0.9, hands_wide=4.0)
ANY_GESTURE = Framing(lead_s=2.5, hands_wide=10.0)
"""Leaves room for a slow gesture, and for a second hand."""


def cut_takes(clip: Path, moments: Sequence[Moment], framing: Framing) -> Iterator[bytes]:
    """An MP4 file for each moment that the clip covers. Moments go in order of time."""
    with VideoFile(clip) as video:
        frames = iter(video)
        for moment, (start_s, end_s) in zip(moments, _spans(moments, framing), strict=True):
            pictures = []
            for frame in frames:
                if frame.time_s >= start_s:
                    region = _around(moment.hand, frame, framing)
                    pictures.append((frame.time_s, frame.crop(region, _SIDE_PX, _SIDE_PX)))
                if frame.time_s >= end_s:
                    break
            if pictures and pictures[-1][0] - pictures[0][0] >= _SHORTEST_S:
                yield _encode(pictures, video.frame_period_s)


def _spans(moments: Sequence[Moment], framing: Framing) -> Iterator[tuple[float, float]]:
    times = [-math.inf, *(moment.time_s for moment in moments), math.inf]
    for before_s, time_s, after_s in zip(times, times[1:], times[2:], strict=False):
        yield (
            time_s - min(framing.lead_s, _READY_FOR * (time_s - before_s)),
            time_s + min(_TAIL_S, _HELD_FOR * (after_s - time_s)),
        )


def _around(hand: Box, frame: Frame, framing: Framing) -> Region:
    x, y = hand.centre
    side = max(hand.width * frame.width, hand.height * frame.height) * framing.hands_wide
    side = min(side, max(frame.width, frame.height))
    return Region(x * frame.width, y * frame.height, side, side)


def _encode(pictures: Sequence[tuple[float, Image]], period_s: float) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        rate = Fraction(1 / period_s).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "crf": "16"})
        encoder = stream.codec_context
        encoder.width = encoder.height = _SIDE_PX
        encoder.time_base = _MILLISECOND
        encoder.max_b_frames = 0
        encoder.thread_count = 1
        for time_s, image in pictures:
            picture = av.VideoFrame.from_ndarray(image, format="rgb24")
            picture.pts = round((time_s - pictures[0][0]) / _MILLISECOND)
            picture.time_base = _MILLISECOND
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return file.getvalue()
