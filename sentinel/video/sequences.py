"""A folder of numbered pictures, read as a video."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import av

from sentinel.errors import SentinelError
from sentinel.video.decoding import DecodedFrame, new_decoder, packet_of
from sentinel.video.files import IncompleteVideoError, NothingToAnalyseError, shortfall
from sentinel.video.packets import Format, Packet
from sentinel.video.places import Bookmark, Gap
from sentinel.video.timeline import Timeline

RATE_FILE = "fps.txt"
_LEAST_FPS, _MOST_FPS = 0.1, 1000.0

_CODECS = {
    ".png": "png",
    ".tif": "tiff",
    ".tiff": "tiff",
    ".pgm": "pgm",
    ".bmp": "bmp",
    ".jpg": "mjpeg",
    ".jpeg": "mjpeg",
}


def pictures_in(folder: Path) -> list[Path]:
    """In natural order, so that 9.png comes before 10.png, and 1.25.png before 1.5.png."""
    found = [path for path in folder.glob("[!.]*") if path.suffix.lower() in _CODECS]
    # Times end in a spare zero only when padded to one width, and those sort alike either way.
    is_counted = any(re.search(r"\.\d+0$", path.stem) for path in found)
    return sorted(found, key=lambda path: (_natural_order(path, is_counted), path.name))


def _natural_order(path: Path, is_counted: bool) -> list[str | float]:
    """`is_counted` says that the digits after a last dot are a count, as in cam1.10.png."""
    parts = re.split(r"(\d+)(?:\.(\d+)$)?", path.stem)
    lead = "0" if is_counted else "0."
    kinds: tuple[Callable[[str], str | float], ...] = (str, int, lambda part: float(lead + part))
    return [kinds[place % 3](part or "") for place, part in enumerate(parts)]


class ImageSequence:
    """Reads like a `VideoFile`. Its rate is the number in its fps.txt, or else `fps`."""

    stated_start = cut_short_s = None

    def __init__(self, path: Path | str, fps: float | None = None, *, name: str | None = None):
        self.path = Path(path)
        self.name = name or str(path)
        self.files = pictures_in(self.path)
        if not self.files:
            raise SentinelError(f'"{self.name}" has no pictures that can be read. Check the path.')
        self.frame_period_s = 1 / self._rate(fps)
        self.duration_s = len(self.files) * self.frame_period_s
        self.on_gap: Callable[[Gap], None] = lambda _: None
        self.on_bookmark: Callable[[Bookmark], None] = lambda _: None
        self._timeline = Timeline(self.frame_period_s, self.on_gap)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """It holds nothing open."""

    @property
    def lost_s(self) -> float:
        return self._timeline.lost_s

    def __iter__(self) -> Iterator[DecodedFrame]:
        yield from self.frames_from(None)
        if problem := shortfall(self.name, None, self.lost_s):
            raise IncompleteVideoError(problem)

    def bookmark(self, number: int) -> Bookmark:
        return Bookmark(number * self.frame_period_s, number, 0)

    def frames_from(self, bookmark: Bookmark | None) -> Iterator[DecodedFrame]:
        """Each has its own file as its packet, as a live source's frames have theirs."""
        timeline = self._timeline = Timeline(self.frame_period_s, self.on_gap)
        timeline.resume_at(bookmark.time_s if bookmark else 0.0)
        has_counts = self._has_counts()
        for number in range((bookmark and bookmark.stamp) or 0, len(self.files)):
            place = self.bookmark(number)
            frame = _read(self.files[number], place.time_s)
            if frame and (frame.counts is not None) != has_counts:
                frame = None
            timeline.note_packet(place.time_s, damaged=False, lost=frame is None)
            if frame:
                timeline.place(place.time_s)
                self.on_bookmark(place)
                yield frame
        if not timeline.pictures:
            raise NothingToAnalyseError(
                f'"{self.name}" has no picture that can be decoded. Copy or export it again.'
            )
        timeline.end(cut_short=False, stated_s=self.duration_s)

    def _has_counts(self) -> bool:
        """Judged in the middle, since a stray picture such as a preview sorts to one end."""
        middle = len(self.files) // 2
        frames = (_read(path, 0.0) for path in (*self.files[middle:], *self.files[:middle]))
        return next((frame.counts is not None for frame in frames if frame), False)

    def _rate(self, fps: float | None) -> float:
        stated = self.path / RATE_FILE
        is_stated = os.access(stated, os.F_OK)
        with suppress(OSError, ValueError):
            rate = float(stated.read_text("utf-8-sig")) if is_stated else fps
            if rate and _LEAST_FPS <= rate <= _MOST_FPS:
                return rate
        wanted = f"how many make a second, from {_LEAST_FPS:g} to {_MOST_FPS:g}"
        if is_stated:
            cure = f"Its {RATE_FILE} must be UTF-8 text with only {wanted}, such as 29.97."
        elif fps is None:
            cure = f"Put {wanted}, in a file {RATE_FILE} beside them."
        else:
            cure = f"Give {wanted}, in place of {fps:g}."
        raise SentinelError(f'"{self.name}" is a folder of pictures with no usable rate. {cure}')


def _read(path: Path, time_s: float) -> DecodedFrame | None:
    codec = _CODECS[path.suffix.lower()]
    decoder = new_decoder(codec)
    try:
        data = path.read_bytes()
        picture, *_ = decoder.decode(packet_of(data))
    except av.FFmpegError, OSError, ValueError:
        return None
    frame = DecodedFrame(picture, time_s, 0, 1.0)
    form = Format(codec, b"", frame.width, frame.height, picture.format.name, "", 0, 1.0, True)
    frame.packets = (Packet(data, form, True, 0.0),)
    return frame
