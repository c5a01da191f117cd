"""Live video: network cameras, local devices, and files played as if they were cameras."""

import errno
import os
import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer

from sentinel.config.addresses import redact
from sentinel.errors import SentinelError
from sentinel.video.decoding import (
    PIXEL_GUARD,
    DecodedFrame,
    PictureTooLargeError,
    video_stream,
)
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame
from sentinel.video.hardware import accelerator
from sentinel.video.intake import Arrived, read_ahead
from sentinel.video.live_decoder import LiveDecoder
from sentinel.video.sequences import ImageSequence
from sentinel.video.sources import Input, camera_input
from sentinel.video.tap import Tap
from sentinel.video.thinning import Pace

# An http:// camera uses the options for TLS only if it redirects to https://.
warnings.filterwarnings("ignore", category=av.error.UnusedOptionWarning, module=__name__)

OPEN_TIMEOUT_S = 10.0
SILENCE_S = 6.0
"""Raising it suits a camera that is slow to answer, but delays the return from every stall."""
PICTURE_TIMEOUT_S = 30.0
"""For data that keeps coming but gives no first picture. Key frames can be 20 s apart."""

_DEVICE_POLL_S = 0.005

_UNREACHABLE = "is unreachable. Check its address, its power and the network."
_UNTRUSTED = (
    "is unreachable, or its certificate is not trusted, has expired or is for another name. "
    "Check its address, and that SSL_CERT_FILE holds the certificate or its authority's."
)
_STALLED = "stalled: it stopped sending video. Check its power and the network."
_ENDED = "ended the stream. Check whether it restarted or has too many viewers."
_NO_VIDEO = "sends no video that can be decoded. Check the address, and set it to H.264 or H.265."
_WRONG_LOGIN = "refused the login. Check its username and password."
_FORBIDDEN = "refused the login. Check that its user may view video."
_REFUSALS: dict[type[Exception], str] = {
    av.HTTPUnauthorizedError: _WRONG_LOGIN,
    av.HTTPForbiddenError: _FORBIDDEN,
    av.HTTPNotFoundError: "has no such stream. Check the path in its address.",
    av.HTTPError: "turned the request down. Check the address and its number of viewers.",
    av.InvalidDataError: _NO_VIDEO,
}
_NO_DEVICE = "cannot be opened. Check that it is plugged in, not in use, and that you may use it."


class LoginRefusedError(SentinelError):
    """Trying again soon could lock the camera's account."""


class _CameraError(Exception):
    """Its message completes a sentence about the camera."""


def live_frames(
    source: str,
    *,
    username: str | None = None,
    password: str | None = None,
    check_certificate: bool = False,
    pace: Pace | None = None,
) -> Generator[Frame]:
    """Frames from one connection, timed from 0. Closing the generator disconnects.

    It never finishes by itself: it raises a SentinelError, free of credentials, and the caller
    may try again. With a `pace`, a camera's pictures may be left out, but never its packets.
    """
    camera = camera_input(source, username, password, check_certificate=check_certificate)
    if camera is None:
        yield from _in_real_time(_looped(source))
        return
    try:
        with _connect(camera) as container:
            # A server sends a recording as fast as it can.
            is_recording = bool(container.duration)
            with closing(
                _frames(container, pace if pace and not is_recording else Pace())
            ) as frames:
                yield from _in_real_time(frames) if is_recording else frames
    except (_CameraError, PictureTooLargeError) as error:
        kind = LoginRefusedError if str(error) in (_WRONG_LOGIN, _FORBIDDEN) else SentinelError
        # FFmpeg's own errors quote the address, password included.
        raise kind(f'The camera at "{redact(source)}" {error}') from None


def _connect(camera: Input) -> InputContainer:
    # FFmpeg would hand this proxy the camera's login, and for rtsps no option can stop it.
    os.environ.pop("http_proxy", None)
    asked_s = time.monotonic()
    try:
        return av.open(
            camera.address,
            "r",
            format=camera.device_format,
            options=PIXEL_GUARD,
            hwaccel=accelerator(),
            container_options=camera.options | {"timeout": str(round(SILENCE_S * 1e6))},
            # PyAV takes the GIL to check its read timeout, which RTSP does thrice for each packet.
            timeout=(OPEN_TIMEOUT_S, None if camera.address.startswith("rtsp") else SILENCE_S),
        )
    except (av.FFmpegError, ValueError) as error:
        causes = (cause for kind, cause in _REFUSALS.items() if isinstance(error, kind))
        # FFmpeg has one code for a refused certificate and for a name that cannot be found.
        is_untrusted = camera.checks_certificate and getattr(error, "errno", None) == errno.EIO
        cause = next(causes, _UNTRUSTED if is_untrusted else _UNREACHABLE)
    if camera.device_format:
        raise _CameraError(_NO_DEVICE)
    # FFmpeg reports silence as invalid data.
    is_silent = time.monotonic() - asked_s >= min(OPEN_TIMEOUT_S, SILENCE_S)
    raise _CameraError(_UNREACHABLE if is_silent and cause == _NO_VIDEO else cause)


def _frames(container: InputContainer, pace: Pace) -> Generator[Frame]:
    stream = video_stream(container)
    if stream is None:
        raise _CameraError(_NO_VIDEO)
    decoder = LiveDecoder(stream, pace, is_stamped=_has_timestamps(container))
    packets = _video_packets(container, stream)
    give_up_s = time.monotonic() + PICTURE_TIMEOUT_S
    arrivals = packets if container.duration else read_ahead(packets)
    with closing(decoder), closing(arrivals):
        for arrived in arrivals:
            for frame in decoder.feed(arrived):
                yield frame
                # If its codec has changed, only a new connection can decode it.
                give_up_s = time.monotonic() + SILENCE_S
            if time.monotonic() > give_up_s:
                raise _CameraError(_NO_VIDEO)


def _video_packets(container: InputContainer, stream: av.VideoStream) -> Generator[Arrived]:
    give_up_s = time.monotonic() + PICTURE_TIMEOUT_S
    for packet in _packets(container):
        if packet.stream is stream:
            yield Arrived(cast("av.Packet[av.VideoStream]", packet), time.monotonic())
            give_up_s = time.monotonic() + SILENCE_S
        elif time.monotonic() > give_up_s:
            raise _CameraError(_NO_VIDEO)


def _has_timestamps(container: InputContainer) -> bool:
    """Motion JPEG and raw streams have none, and FFmpeg makes some up at 25 a second."""
    flagged = container.format.flags & av.format.Flags.no_timestamps.value
    return not flagged and not container.format.name.endswith("_pipe")


def _packets(container: InputContainer) -> Iterator[av.Packet[av.stream.Stream]]:
    """Ends only by raising."""
    while True:
        asked_s = time.monotonic()
        try:
            for packet in container.demux():
                # A timeout first gives up the unfinished packet, and would then wait again.
                if time.monotonic() - asked_s >= SILENCE_S:
                    break
                yield packet
                if packet.size:
                    asked_s = time.monotonic()
        except av.BlockingIOError:
            # Some capture devices say "not yet" rather than wait.
            time.sleep(_DEVICE_POLL_S)
            continue
        except av.FFmpegError:
            pass
        # Some demuxers report a timeout as the end of the stream, so the clock decides.
        raise _CameraError(_STALLED if time.monotonic() - asked_s >= SILENCE_S else _ENDED)


def _looped(path: str) -> Iterator[Frame]:
    if not os.access(path, os.F_OK):
        raise SentinelError(
            f'"{redact(path)}" is not a camera address, a device or a file. Check the source.'
        )
    start_s = 0.0
    while True:
        tap = Tap()
        is_folder = Path(path).is_dir()
        with ImageSequence(path) if is_folder else VideoFile(path, tap.read) as video:
            for frame in video:
                frame.time_s = time_s = start_s + frame.time_s
                yield frame if is_folder else tap.attach(frame)
            start_s = time_s + video.frame_period_s


def _in_real_time(frames: Iterator[Frame]) -> Iterator[Frame]:
    started_s = time.monotonic()
    for frame in frames:
        due_s = started_s + frame.time_s
        time.sleep(max(due_s - time.monotonic(), 0))
        if isinstance(frame, DecodedFrame):
            frame.arrived_s = due_s
        yield frame
