"""What files and live sources share: from FFmpeg's packets to frames."""

import functools
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, Colorspace

from sentinel.errors import SentinelError
from sentinel.geometry import Image
from sentinel.video.frame import Frame, Planes, shown_alone, yuv_to_rgb
from sentinel.video.levels import Counts
from sentinel.video.packets import Packet

_PLANAR_YUV = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (411, 420, 422, 440, 444)}
# What hardware decoders give: Y, then Cb and Cr in pairs. Each sample takes this many bytes.
_PAIRED_YUV = {"nv12": 1, "nv16": 1, "p010le": 2, "p012le": 2, "p016le": 2, "p210le": 2}
_DEEP_GREY = {"gray14le": "<u2", "gray14be": ">u2", "gray16le": "<u2", "gray16be": ">u2"}
# FFmpeg's numbers for BT.709, and for SMPTE 240M and BT.2020, which are close to it.
BT709_LIKE = {1, 7, 9, 10}
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
# FFmpeg would draw any text file as a film of a terminal.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}

MOST_PIXELS = 36_000_000
"""Enough for 8K. A decoder keeps up to 16 pictures, of 54 MB each at this size."""
# The margin is for the padding that decoders add.
PIXEL_GUARD = {"max_pixels": str(MOST_PIXELS * 11 // 10)}
"""Options that stop a decoder allocating more. `av.open` needs them too, since it decodes."""

_matrix = functools.cache(yuv_to_rgb)


class PictureTooLargeError(SentinelError):
    """Its message completes a sentence about the file or the camera."""


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first moving picture that can be decoded, set to use only the calling thread.

    Raises PictureTooLargeError. Pictures that grow too large later on count as damaged.
    """
    for stream in container.streams.video:
        is_cover = stream.disposition & av.stream.Disposition.attached_pic
        if stream.codec_context and not is_cover and stream.codec_context.name not in _TEXT_CODECS:
            _check_size(stream)
            _restrain(stream.codec_context)
            return stream
    return None


def new_decoder(codec: str, extradata: bytes | None = None) -> av.VideoCodecContext:
    """One that belongs to no stream, within the same limits."""
    decoder = cast(av.VideoCodecContext, av.CodecContext.create(codec, "r"))
    decoder.extradata = extradata or None
    _restrain(decoder)
    return decoder


def _restrain(decoder: av.VideoCodecContext) -> None:
    decoder.thread_count, decoder.options = 1, dict(PIXEL_GUARD)


def _check_size(stream: av.VideoStream) -> None:
    width = round(stream.codec_context.width * max(_pixel_aspect(stream), 1))
    height = stream.codec_context.height
    if width * height > MOST_PIXELS:
        raise PictureTooLargeError(
            f"has pictures of {width}x{height}, over the limit of {MOST_PIXELS / 1e6:g} "
            "megapixels. Choose a lower resolution."
        )


def _pixel_aspect(stream: av.VideoStream) -> float:
    return float(stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1)


def stream_of[Kind: av.stream.Stream](packet: av.Packet[Kind]) -> Kind:
    """Only a packet that was not read from a container has none."""
    assert packet.stream is not None
    return packet.stream


def stamp_s(packet: av.Packet[av.VideoStream]) -> float | None:
    """When its picture is to be shown, by the source's own clock."""
    pts, time_base = packet.pts, packet.time_base
    return None if pts is None or not time_base else float(pts * time_base)


def packet_of(data: bytes) -> av.Packet[av.VideoStream]:
    # A packet made straight from bytes would lack the padding that decoders read into.
    packet = cast("av.Packet[av.VideoStream]", av.Packet(len(data)))
    packet.update(data)
    return packet


def decode(packet: av.Packet[av.VideoStream]) -> list[av.VideoFrame] | None:
    """A damaged packet gives None; the decoder recovers by the next key frame."""
    try:
        return packet.decode()
    except av.FFmpegError:
        return None


class DecodedFrame(Frame):
    """Shares the decoder's buffers, which are not reused while the frame is alive."""

    def __init__(self, picture: av.VideoFrame, time_s: float, turns: int, aspect: float) -> None:
        width = max(round(picture.width * aspect), 1)
        size = (picture.height, width) if turns % 2 else (width, picture.height)
        if (counts := _counts(picture, turns)) is None:
            super().__init__(time_s, *size, lambda: _planes(picture, turns))
        else:
            super().__init__(time_s, *size, lambda: shown_alone(counts), counts)
        self.picture = picture
        # PyAV 19 loses an exception that is on its way when it frees a picture with an `opaque`.
        self.opaque, picture.opaque = picture.opaque, None
        self.quarter_turns = turns
        self.pixel_aspect = aspect
        self.packets: tuple[Packet, ...] = ()
        """From a live source, the packets that this frame completes, timed from this frame."""
        self.arrived_s: float | None = None
        """From a live source, since when it has waited, on the monotonic clock."""


def to_frame(picture: av.VideoFrame, stream: av.VideoStream, time_s: float) -> DecodedFrame:
    return DecodedFrame(picture, time_s, round(picture.rotation / 90) % 4, _pixel_aspect(stream))


def colorspace_of(picture: av.VideoFrame) -> Colorspace:
    """For `reformat`, which refuses some pictures' own tags, such as bt2020c."""
    return Colorspace.ITU709 if picture.colorspace in BT709_LIKE else Colorspace.ITU601


def _counts(picture: av.VideoFrame, quarter_turns: int) -> Counts | None:
    if (sample_type := _DEEP_GREY.get(picture.format.name)) is None:
        return None
    rows = np.frombuffer(memoryview(picture.planes[0]), sample_type).reshape(picture.height, -1)
    return np.ascontiguousarray(np.rot90(rows[:, : picture.width], quarter_turns), np.uint16)


def _planes(picture: av.VideoFrame, quarter_turns: int) -> Planes:
    if picture.format.name not in _PLANAR_YUV and picture.format.name not in _PAIRED_YUV:
        picture = picture.reformat(
            format="yuv420p",
            src_colorspace=colorspace_of(picture),
            src_color_range=picture.color_range,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.JPEG,
            threads=1,
        )
    full_range = picture.color_range == ColorRange.JPEG or picture.format.name.startswith("yuvj")
    y, cb, cr = (_upright(pixels, quarter_turns) for pixels in _components(picture))
    return Planes(y, cb, cr, _matrix(bt709=picture.colorspace in BT709_LIKE, full_range=full_range))


def _components(picture: av.VideoFrame) -> list[Image]:
    if (sample_bytes := _PAIRED_YUV.get(picture.format.name)) is None:
        return [_top_bytes(plane, 1, 1)[0] for plane in picture.planes]
    luma, chroma = picture.planes
    return _top_bytes(luma, 1, sample_bytes) + _top_bytes(chroma, 2, sample_bytes)


def _top_bytes(plane: VideoPlane, components: int, sample_bytes: int) -> list[Image]:
    """Interleaved samples are picked out once, since OpenCV would copy them for every crop."""
    step = components * sample_bytes
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    pixels = rows[:, : plane.width * step]
    if step == 1:
        return [pixels]
    pixels = pixels.reshape(plane.height, plane.width, step)
    tops = range(sample_bytes - 1, step, sample_bytes)
    return [cast(Image, cv2.extractChannel(pixels, top)) for top in tops]


def _upright(pixels: Image, quarter_turns: int) -> Image:
    return cast(Image, cv2.rotate(pixels, _TURNS[quarter_turns])) if quarter_turns else pixels
