"""Writes MP4 files that every browser plays and seeks: 8-bit 4:2:0 H.264, indexed at the front."""

import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, cast

import av
from av.container import OutputContainer
from av.packet import PacketSideData, packet_sidedata_type_from_literal
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace

from sentinel.errors import SentinelError
from sentinel.video.decoding import BT709_LIKE, DecodedFrame, colorspace_of, new_decoder, packet_of
from sentinel.video.frame import Frame, Planes
from sentinel.video.levels import Levels
from sentinel.video.packets import Format, Packet

_TICKS_PER_S = 90_000
_TICK = Fraction(1, _TICKS_PER_S)
_SAFE_PROFILES = {"Baseline", "Constrained Baseline", "Main", "High"}
# A hardware decoder gives the same streams as NV12.
_SAFE_PIXELS = {"yuv420p", "yuvj420p", "nv12"}
_LONGEST_SIDE_PX = 3840
_KEY_EVERY_S = 1.0
_USUAL_PERIOD_S = 0.04
_X264 = {"preset": "superfast", "crf": "22", "bf": "0"}
_BT709, _BT601 = 1, 6
_NO_PICTURE = "There is no picture to make a clip of."


class Stretch(NamedTuple):
    """The media time that a clip covers."""

    start_s: float
    duration_s: float


def write_clip(packets: Sequence[Packet], path: Path, start_s: float) -> Stretch:
    """`packets` begin with a key frame. A copy starts there, and anything else at `start_s`."""
    if copyable := _copyable(packets):
        return _copy(copyable, path)
    frames = (frame for frame in decode_packets(packets) if frame.time_s >= start_s)
    first = next(frames, None)
    if first is None:
        raise SentinelError(_NO_PICTURE)
    duration_s = encode_frames(itertools.chain([first], frames), path, first.time_s)
    return Stretch(first.time_s, duration_s)


def encode_frames(frames: Iterable[Frame], path: Path, start_s: float) -> float:
    """Shows each frame at `time_s - start_s`, at the size of the first. Returns the duration."""
    frames = iter(frames)
    first = next(frames, None)
    if first is None:
        raise SentinelError(_NO_PICTURE)
    with _open_mp4(path) as container:
        stream = _add_encoder(container, first)
        ticks, keyed, levels = -1, 0, Levels()
        for frame in itertools.chain([first], frames):
            picture = _upright_picture(_in_eight_bits(frame, levels), stream.codec_context)
            ticks = max(_ticks(frame.time_s - start_s), ticks + 1)
            picture.pts, picture.time_base, picture.pict_type = ticks, _TICK, PictureType.NONE
            picture.duration = _ticks(_USUAL_PERIOD_S)
            if ticks - keyed >= _ticks(_KEY_EVERY_S):
                picture.pict_type, keyed = PictureType.I, ticks
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return ticks / _TICKS_PER_S + _USUAL_PERIOD_S


def decode_packets(packets: Iterable[Packet]) -> Iterator[DecodedFrame]:
    """The pictures that the packets gave when they were live, at the same times."""
    for form, run in itertools.groupby(packets, attrgetter("format")):
        decoder = new_decoder(form.codec, form.extradata)
        decoder.width, decoder.height = form.width, form.height
        for packet in itertools.chain(map(_stamped, run), [None]):
            try:
                pictures = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for picture in pictures:
                if picture.pts is not None:
                    time_s = picture.pts / _TICKS_PER_S
                    yield DecodedFrame(picture, time_s, form.quarter_turns, form.pixel_aspect)


def _plays_as_it_is(form: Format) -> bool:
    is_safe = form.codec == "h264" and form.profile in _SAFE_PROFILES
    is_plain = form.quarter_turns == 0 and form.pixel_aspect == 1
    return is_safe and is_plain and form.pixels in _SAFE_PIXELS and bool(form.extradata)


def _copyable(packets: Sequence[Packet]) -> list[tuple[Packet, float]]:
    """The packets with their times, or none. A browser stops for good at a damaged packet."""
    timed = [(packet, packet.time_s) for packet in packets if packet.time_s is not None]
    formats = {packet.format for packet in packets}
    if len(timed) < len(packets) or len(formats) != 1 or not _plays_as_it_is(*formats):
        return []
    if not packets[0].key or any(packet.damaged for packet in packets):
        return []
    # In an open group, pictures shown before the key frame depend on the group before.
    return [(packet, time_s) for packet, time_s in timed if time_s >= timed[0][1]]


def _copy(timed: Sequence[tuple[Packet, float]], path: Path) -> Stretch:
    form, start_s = timed[0][0].format, timed[0][1]
    shown = [_ticks(time_s - start_s) for _, time_s in timed]
    in_order = sorted(shown)
    steps = [later - earlier for earlier, later in itertools.pairwise(in_order)]
    steps.append(statistics.median_low(steps or [_ticks(_USUAL_PERIOD_S)]))
    # Reordered pictures are decoded this much ahead, so that none is due before it is decoded.
    lead = max(decoded - due for decoded, due in zip(in_order, shown, strict=True))
    with _open_mp4(path) as container:
        stream = cast(
            av.VideoStream, container.add_mux_stream("h264", width=form.width, height=form.height)
        )
        stream.time_base = _TICK
        for number, (source, _) in enumerate(timed):
            packet = _stamped(source)
            packet.pts, packet.dts = shown[number], in_order[number] - lead
            packet.duration, packet.time_base = steps[number], _TICK
            packet.is_keyframe, packet.stream = source.key, stream
            if number == 0:
                packet.set_sidedata(_as_side_data(form.extradata))
            container.mux(packet)
    return Stretch(start_s, (in_order[-1] + steps[-1]) / _TICKS_PER_S)


def _as_side_data(extradata: bytes) -> PacketSideData:
    """The only way to give parameter sets to a stream that has no encoder."""
    kind = packet_sidedata_type_from_literal("new_extradata")
    side_data = PacketSideData(kind, len(extradata))  # type: ignore[call-arg]
    side_data.update(extradata)
    return side_data


def _stamped(source: Packet) -> av.Packet[av.VideoStream]:
    packet = packet_of(source.data)
    packet.pts = None if source.time_s is None else _ticks(source.time_s)
    return packet


def _open_mp4(path: Path) -> OutputContainer:
    options = {"movflags": "+faststart"}
    return av.open(f"file:{path}", "w", format="mp4", container_options=options)


def _add_encoder(container: OutputContainer, first: Frame) -> av.VideoStream:
    stream = container.add_stream("libx264", rate=25, options=dict(_X264))
    scale = min(_LONGEST_SIDE_PX / max(first.width, first.height), 1)
    encoder = stream.codec_context
    encoder.width, encoder.height = (
        max(int(side * scale) // 2 * 2, 2) for side in (first.width, first.height)
    )
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", _TICK, 1
    # Changing the colour matrix would cost more than the encoding.
    is_bt709 = isinstance(first, DecodedFrame) and first.picture.colorspace in BT709_LIKE
    encoder.colorspace, encoder.color_range = _BT709 if is_bt709 else _BT601, ColorRange.MPEG
    return stream


def _in_eight_bits(frame: Frame, levels: Levels) -> Frame:
    if frame.counts is None:
        return frame
    planes = Planes.of_grey(levels.show(frame.counts, frame.time_s))
    return Frame(frame.time_s, frame.width, frame.height, lambda: planes)


def _upright_picture(frame: Frame, encoder: av.VideoCodecContext) -> av.VideoFrame:
    if isinstance(frame, DecodedFrame) and frame.quarter_turns == 0:
        picture = frame.picture
    else:
        picture = av.VideoFrame.from_ndarray(frame.scaled(encoder.width), format="rgb24")
    return picture.reformat(
        encoder.width,
        encoder.height,
        "yuv420p",
        src_colorspace=colorspace_of(picture),
        src_color_range=picture.color_range,
        dst_colorspace=Colorspace.ITU709 if encoder.colorspace == _BT709 else Colorspace.ITU601,
        dst_color_range=ColorRange.MPEG,
        threads=1,
    )


def _ticks(time_s: float) -> int:
    return round(time_s * _TICKS_PER_S)
