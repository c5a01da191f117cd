"""Makes a stretch of a recording playable, on the clock that its analysis used."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import cv2
import numpy as np

from sentinel.errors import SentinelError
from sentinel.store.footage.stretches import Stretch
from sentinel.video.clips import encode_frames
from sentinel.video.files import IncompleteVideoError, VideoFile
from sentinel.video.frame import Frame

_FILL_EVERY_S = 0.1
_LONGEST_HOLD_S = 0.5


def cut(stretch: Stretch, path: Path) -> Iterator[Path]:
    cv2.setNumThreads(1)
    try:
        encode_frames(_without_holes(_frames(stretch), stretch), path, stretch.start_s)
    except (av.FFmpegError, OSError) as error:
        raise SentinelError(
            f"The video cannot be prepared: {error.strerror}. Check the server's free space."
        ) from None
    yield path


def _frames(stretch: Stretch) -> Iterator[tuple[Frame, float]]:
    """Each with how long it may be shown. A file that cannot seek is read from its start."""
    for bookmark in dict.fromkeys([stretch.bookmark, None]):
        found = False
        with VideoFile(stretch.video, name=stretch.name) as video, suppress(IncompleteVideoError):
            for frame in video.frames_from(bookmark) if bookmark else video:
                found = True
                yield frame, max(_LONGEST_HOLD_S, 2 * video.frame_period_s)
        if found:
            return


def _without_holes(frames: Iterator[tuple[Frame, float]], stretch: Stretch) -> Iterator[Frame]:
    """A browser's time is only the recording's if there are frames from start to end."""
    held, held_until_s, next_s = None, -math.inf, stretch.start_s
    for frame, hold_s in itertools.chain(frames, [(None, 0.0)]):
        until_s = min(frame.time_s, stretch.end_s) if frame else stretch.end_s
        while next_s < until_s - 1e-3 and (like := held or frame):
            shown = held if held and next_s < held_until_s else _black(like)
            shown.time_s = next_s
            yield shown
            next_s += _FILL_EVERY_S
        if frame is None or frame.time_s >= stretch.end_s - 1e-3:
            return
        held, held_until_s = frame, frame.time_s + hold_s
        if frame.time_s >= stretch.start_s - 1e-3:
            next_s = frame.time_s + _FILL_EVERY_S
            yield frame


def _black(like: Frame) -> Frame:
    return Frame.from_rgb(0.0, np.zeros((like.height, like.width, 3), np.uint8))
