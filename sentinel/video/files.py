"""Recorded video."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self, cast

import av

from sentinel.errors import SentinelError
from sentinel.video.clock import MediaClock
from sentinel.video.decoding import decode, to_frame, video_stream
from sentinel.video.frame import Frame

_VIDEO_SUFFIX = re.compile(
    r"\.(h?26[45]|3gp|asf|avi|dav|flv|hevc|m2ts|m4v|mjpe?g|mkv|mov|mp4|mpe?g"
    r"|m?ts|mxf|ogv|vob|webm|wmv)",
    re.IGNORECASE,
)
# An intact file may stop this far short of the length in its header.
_LENGTH_TOLERANCE_S = 0.5
_USUAL_RATE = 25


def video_files(paths: Iterable[Path | str]) -> list[Path]:
    """Replaces each folder with the videos below it, known by suffix, in sorted order.

    Other paths are kept as they are, so that opening them says what is wrong with them. So are
    folders that cannot be searched, which would otherwise pass for holding nothing.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        found += sorted(filter(_is_wanted, path.rglob("*"))) if path.is_dir() else [path]
    return found


def _is_wanted(path: Path) -> bool:
    # macOS leaves a hidden "._" twin beside each file on a foreign disk.
    if path.name.startswith("."):
        return False
    if path.is_dir():
        return path.is_symlink() or not os.access(path, os.R_OK | os.X_OK)
    return bool(_VIDEO_SUFFIX.fullmatch(path.suffix))


class VideoFile:
    """One pass over a file's frames, timed in seconds from the first."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        with ExitStack() as resources:
            self._container = self._open(resources)
            stream = video_stream(self._container)
            if stream is None:
                raise self._error("holds no video that can be decoded. Choose a video file.")
            self._stream = stream
            self._resources = resources.pop_all()
        self.duration_s = self._stated_duration_s()
        self.frame_period_s = 1 / float(stream.guessed_rate or _USUAL_RATE)
        self._cut_short = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Frame]:
        clock = MediaClock()
        count, time_s, lost_s = 0, 0.0, 0.0
        for packet in self._packets():
            pictures = decode(packet)
            # A recording cut from a stream cannot be decoded until its first key frame.
            if pictures is None and count:
                lost_s += self.frame_period_s
            for picture in pictures or ():
                count, time_s = count + 1, clock.advance(picture.time, self.frame_period_s)
                yield to_frame(picture, self._stream, time_s)
        if count == 0:
            raise self._error("has no frame that can be decoded. Copy or export it again.")
        if count == 1 and self._container.format.name.endswith(("_pipe", "image2")):
            raise self._error("is a still picture. Choose a video file.")
        if self._cut_short:
            raise self._error(f"is cut short: it ends at {time_s:.1f} s. Copy or export it again.")
        if lost_s > _LENGTH_TOLERANCE_S:
            raise self._error(
                f"is damaged: {lost_s:.1f} s of it cannot be decoded. Copy or export it again."
            )

    def _open(self, resources: ExitStack) -> av.container.InputContainer:
        try:
            if self.path.is_dir():
                raise self._error(
                    "is a folder, and was not searched. If it is a link, name its target; "
                    "otherwise check its permissions."
                )
            if self.path.stat().st_size == 0 or not self.path.is_file():
                raise self._error("is empty or is not a file. Choose a video file.")
            # Given an open file and no protocol, FFmpeg cannot take the name for an address,
            # nor follow a playlist to anything else.
            container = av.open(
                resources.enter_context(self.path.open("rb")),
                "r",
                container_options={"protocol_whitelist": "none"},
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            raise self._error(
                "is not a video, or is too damaged to open. Check that it plays."
            ) from error
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror}. Check the path.") from error
        return resources.enter_context(container)

    def _stated_duration_s(self) -> float | None:
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    def _packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        """The video's packets. Sound is read too, since the stated length may be the sound's."""
        reached_s = None
        try:
            for packet in self._container.demux():
                if packet.size:
                    self._cut_short = packet.is_corrupt
                if packet.pts is not None and packet.stream.type != "data":
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    reached_s = max(reached_s or 0.0, end_s)
                if packet.stream is self._stream:
                    yield cast("av.Packet[av.VideoStream]", packet)
        except (av.FFmpegError, OSError):
            self._cut_short = True
        if reached_s and self.duration_s and reached_s < self.duration_s - _LENGTH_TOLERANCE_S:
            self._cut_short = True

    def _error(self, problem: str) -> SentinelError:
        return SentinelError(f'"{self.path}" {problem}')
