"""Finds out, with hardly any decoding, how long a recording is and where a pass can join it."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.video.decoding import stamp_s
from sentinel.video.files import VideoFile
from sentinel.video.places import Bookmark
from sentinel.video.sequences import ImageSequence
from sentinel.video.stamps import JUMP_S

_LEAST_APART_S = 1.0
_MOST_BOOKMARKS = 5000


@dataclass(frozen=True, slots=True)
class Survey:
    length_s: float
    bookmarks: tuple[Bookmark, ...]
    """At the times that a pass from the start would give them. Check one with `leads_in`."""


def survey(path: Path, name: str, fps: float | None = None) -> Survey:
    """Bookmarks end where the timestamps do, since from there only decoding tells the time."""
    if path.is_dir():
        return _survey_pictures(ImageSequence(path, fps, name=name))
    origin_s = _origin_s(path, name)
    bookmarks: list[Bookmark] = []
    length_s = next_s = unstamped_s = 0.0
    with VideoFile(path, name=name) as video:
        apart_s = max((video.duration_s or 0.0) / _MOST_BOOKMARKS, _LEAST_APART_S)
        for packet in (packet for packet in video.packets() if packet.size):
            if origin_s is None or (shown_s := stamp_s(packet)) is None:
                length_s += video.frame_period_s
                unstamped_s += video.frame_period_s
                origin_s = origin_s if unstamped_s < JUMP_S else None
                continue
            time_s, unstamped_s = shown_s - origin_s, 0.0
            length_s = max(length_s, time_s + video.frame_period_s)
            if isinstance(packet.opaque, Bookmark) and time_s > next_s:
                bookmarks.append(replace(packet.opaque, time_s=time_s))
                next_s = time_s + apart_s
    return Survey(length_s, tuple(bookmarks))


def _survey_pictures(sequence: ImageSequence) -> Survey:
    apart_s = max(sequence.duration_s / _MOST_BOOKMARKS, _LEAST_APART_S)
    step = math.ceil(apart_s / sequence.frame_period_s)
    numbers = range(step, len(sequence.files), step)
    return Survey(sequence.duration_s, tuple(map(sequence.bookmark, numbers)))


def leads_in(path: Path, bookmark: Bookmark) -> bool:
    """Whether the file can be sought there, and gives that very picture undamaged."""
    met: list[Bookmark] = []
    try:
        with VideoFile(path) as video:
            video.on_bookmark = met.append
            frame = next(video.frames_from(bookmark), None)
            return frame is not None and not frame.picture.is_corrupt and met == [bookmark]
    except SentinelError:
        return False


def _origin_s(path: Path, name: str) -> float | None:
    """The timestamp that stands for the start."""
    with VideoFile(path, name=name) as video:
        frame = next(iter(video))
        return None if frame.picture.time is None else frame.picture.time - frame.time_s
