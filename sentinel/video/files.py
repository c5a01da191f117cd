"""Recorded video."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self, cast

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer

from sentinel.errors import SentinelError
from sentinel.video.decoding import (
    PIXEL_GUARD,
    DecodedFrame,
    PictureTooLargeError,
    decode,
    stamp_s,
    stream_of,
    to_frame,
    video_stream,
)
from sentinel.video.endings import ends_inside_a_packet, starts_as_mp4
from sentinel.video.hardware import accelerator
from sentinel.video.places import Bookmark, Gap
from sentinel.video.stamps import Packet, mended, restamp_from_index
from sentinel.video.timeline import Timeline

# An intact file may stop this far short of the length in its header.
_LENGTH_TOLERANCE_S = 0.5
_USUAL_RATE = 25
# A clock that was never set starts in 1904, 1970, 2000 or 2001.
_UNSET_CLOCKS_END = datetime(2002, 1, 1, tzinfo=UTC)
_RESTARTING_STAMPS = av.format.Flags.ts_discont.value
_NO_STAMPS = av.format.Flags.no_timestamps.value
# After a seek by bytes, FFmpeg needs a few frames to find where each one starts.
_RUN_UP_BYTES = 1 << 20


class IncompleteVideoError(SentinelError):
    """Comes after all the frames that a damaged or truncated file still has."""


class NothingToAnalyseError(SentinelError):
    """The file opens, but has no moving picture."""


def shortfall(name: str, cut_short_s: float | None, lost_s: float) -> str | None:
    """What is wrong with a file that has been read to its end."""
    if cut_short_s is not None:
        return f'"{name}" is cut short: it ends at {cut_short_s:.1f} s. Copy or export it again.'
    if lost_s > _LENGTH_TOLERANCE_S:
        return (
            f'"{name}" is damaged: {lost_s:.1f} s of it cannot be decoded. Copy or export it again.'
        )
    return None


@contextmanager
def _container(
    path: Path, options: dict[str, str], hwaccel: HWAccel | None = None
) -> Iterator[InputContainer]:
    # Given an open file and no protocol, FFmpeg cannot take the name for an address,
    # nor follow a playlist to anything else.
    options = {**options, "protocol_whitelist": "none"}
    with (
        path.open("rb") as file,
        av.open(file, "r", options=options, hwaccel=hwaccel) as container,
    ):
        yield container


class VideoFile:
    """One pass over a file's frames, timed in seconds from the first.

    Gaps and bookmarks are announced before the frame that they lead to. Errors use `name`.
    """

    def __init__(
        self,
        path: Path | str,
        on_packet: Callable[[Packet], None] = lambda _: None,
        *,
        name: str | None = None,
    ) -> None:
        self.path = Path(path)
        self._on_packet = on_packet
        self.name = name or str(path)
        with ExitStack() as resources:
            self._container, stream = self._open(resources)
            if stream is None:
                raise self._error("holds no video that can be decoded. Choose a video file.")
            self._stream = stream
            self._resources = resources.pop_all()
        stream.codec_context.copy_opaque = True
        self.duration_s = self._stated_duration_s()
        self.frame_period_s = 1 / float(stream.guessed_rate or _USUAL_RATE)
        self.on_gap: Callable[[Gap], None] = lambda _: None
        self.on_bookmark: Callable[[Bookmark], None] = lambda _: None
        self._timeline = Timeline(self.frame_period_s, self.on_gap)
        self._cut_short = self._last_packet_is_broken = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def stated_start(self) -> datetime | None:
        """When the file says that it was recorded, if it gives a zone and its clock was set."""
        try:
            stated = datetime.fromisoformat(self._container.metadata.get("creation_time", ""))
        except ValueError:
            return None
        latest = datetime.now(UTC) + timedelta(days=1)
        return stated if stated.tzinfo and _UNSET_CLOCKS_END < stated < latest else None

    @property
    def lost_s(self) -> float:
        """How much could not be decoded, so far."""
        return self._timeline.lost_s

    @property
    def cut_short_s(self) -> float | None:
        """Once all is read, where the file ends if that is too early."""
        return self._timeline.time_s if self._cut_short else None

    def __iter__(self) -> Iterator[DecodedFrame]:
        yield from self.frames_from(None)
        if problem := shortfall(self.name, self.cut_short_s, self.lost_s):
            raise IncompleteVideoError(problem)

    def frames_from(self, bookmark: Bookmark | None) -> Iterator[DecodedFrame]:
        """The frames from a bookmark on, at the times that a pass from the start gives them."""
        timeline = self._timeline = Timeline(self.frame_period_s, self.on_gap)
        if bookmark:
            timeline.resume_at(bookmark.time_s)
            yield from self._frames(self._packets_from(bookmark), timeline, from_key_frame=True)
        else:
            yield from self._frames(self._packets(), timeline)
            self._check_pictures(timeline.pictures)
        self._cut_short |= self._ends_inside_a_packet or self._last_packet_is_broken
        timeline.end(cut_short=self._cut_short, stated_s=self.duration_s)

    def packets(self) -> Iterator[Packet]:
        """Instead of its frames, the packets as the decoder would get them."""
        return mended(self._packets(), self.frame_period_s)

    def _check_pictures(self, count: int) -> None:
        if count == 0:
            problem = "has no frame that can be decoded. Copy or export it again."
            raise self._error(problem, NothingToAnalyseError)
        if count == 1 and self._container.format.name.endswith(("_pipe", "image2")):
            raise self._error("is a still picture. Choose a video file.", NothingToAnalyseError)

    def _packets_from(self, bookmark: Bookmark) -> Iterator[Packet]:
        with suppress(av.FFmpegError):
            # Timestamps that may start again cannot say where to go.
            if bookmark.stamp is None or self._container.format.flags & _RESTARTING_STAMPS:
                byte = max(bookmark.byte - _RUN_UP_BYTES, 0)
                self._container.seek(byte, unsupported_byte_offset=True)
            else:
                self._container.seek(bookmark.stamp, stream=self._stream)
        return itertools.dropwhile(
            lambda packet: not (packet.is_keyframe and packet.pos == bookmark.byte), self._packets()
        )

    def _frames(
        self, packets: Iterable[Packet], timeline: Timeline, *, from_key_frame: bool = False
    ) -> Iterator[DecodedFrame]:
        for packet in mended(packets, self.frame_period_s):
            self._on_packet(packet)
            pictures = decode(packet)
            self._note_damage(packet, pictures)
            if not from_key_frame:
                timeline.note_packet(
                    stamp_s(packet), damaged=packet.is_corrupt, lost=pictures is None
                )
            for picture in pictures or ():
                from_key_frame = from_key_frame and picture.opaque is None
                if from_key_frame or (time_s := timeline.place(picture.time)) is None:
                    continue
                if isinstance(place := picture.opaque, Bookmark):
                    self.on_bookmark(replace(place, time_s=time_s))
                yield to_frame(picture, self._stream, time_s)

    def _note_damage(self, packet: Packet, pictures: list[av.VideoFrame] | None) -> None:
        """A stream with no stated length may show no other sign of a cut."""
        # Ordinary program streams may end on half a picture.
        if self._container.format.flags & _NO_STAMPS or self._container.format.name == "mpegts":
            is_broken = pictures is None or any(picture.is_corrupt for picture in pictures)
            # The empty packet at the end only drains the decoder.
            was_broken = self._last_packet_is_broken and not packet.size
            self._last_packet_is_broken = is_broken or was_broken

    def _open(self, resources: ExitStack) -> tuple[InputContainer, av.VideoStream | None]:
        try:
            if self.path.is_dir():
                raise self._error(
                    "is a folder, and was not searched. If it is a link, name its target; "
                    "otherwise check its permissions."
                )
            if self.path.stat().st_size == 0 or not self.path.is_file():
                raise self._error("is empty or is not a file. Choose a video file.")
            # Some formats name their streams too late for the guard, so the size is read first
            # without decoders. Motion JPEG's is needed, and reads only a header.
            with _container(self.path, {"codec_whitelist": "mjpeg"}) as headers:
                video_stream(headers)
            container = resources.enter_context(_container(self.path, PIXEL_GUARD, accelerator()))
            self._ends_inside_a_packet = ends_inside_a_packet(self.path, container.format.name)
            return container, video_stream(container)
        except PictureTooLargeError as error:
            raise self._error(str(error)) from None
        except av.FFmpegError as error:
            if starts_as_mp4(self.path):
                raise self._error(
                    "is cut short or damaged: it lacks the index that an MP4 or MOV file needs. "
                    "Copy or export it again."
                ) from error
            raise self._error(
                "is not a video, or is too damaged to open. Check that it plays."
            ) from error
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror}. Check the path.") from error

    def _stated_duration_s(self) -> float | None:
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    def _packets(self) -> Iterator[Packet]:
        """The video's packets. Sound is read too, since the stated length may be the sound's."""
        reached_s = None
        try:
            for packet in self._container.demux():
                if packet.stream is self._stream and self._container.format.name == "avi":
                    restamp_from_index(cast(Packet, packet))
                if packet.size:
                    self._cut_short = packet.is_corrupt
                if packet.pts is not None and stream_of(packet).type != "data":
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    reached_s = max(reached_s or 0.0, end_s)
                if packet.stream is self._stream:
                    yield cast(Packet, packet)
        except av.FFmpegError, OSError:
            self._cut_short = True
        if reached_s and self.duration_s and reached_s < self.duration_s - _LENGTH_TOLERANCE_S:
            self._cut_short = True

    def _error(self, problem: str, kind: type[SentinelError] = SentinelError) -> SentinelError:
        return kind(f'"{self.name}" {problem}')
