"""One video in the forms that recorders, phones and editors give it."""

from dataclasses import dataclass, field
from fractions import Fraction

import av
import cv2
import numpy as np

RATE = 10
_KEY_EVERY = 4
_QUICK = {
    "libx264": {"preset": "superfast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "crf": "20", "x265-params": "log-level=none:pools=none"},
    "mjpeg": {"qmin": "3", "qmax": "3"},
}


@dataclass(frozen=True)
class Form:
    name: str
    container: str = "mp4"
    codec: str = "libx264"
    pixels: str = "yuv420p"
    options: dict = field(default_factory=dict)
    """For the encoder."""
    pixel_aspect: Fraction = Fraction(1)
    quarter_turns: int = 0
    is_interlaced: bool = False
    has_uneven_rate: bool = False
    lost_packets: int = 0
    """How many are missing from its start."""

    @property
    def start_s(self):
        """Where in the original its first whole picture is."""
        return _KEY_EVERY / RATE if self.lost_packets else 0.0


FORMS = (
    Form("plain.mp4"),
    Form("h265.mp4", codec="libx265"),
    Form("10-bit.mp4", pixels="yuv420p10le"),
    Form("transport.ts", "mpegts"),
    Form("hikvision.mp4", "vob"),
    Form("raw.h264", "h264"),
    Form("mjpeg.avi", "avi", "mjpeg", "yuvj420p"),
    Form("interlaced.ts", "mpegts", options={"x264-params": "tff=1"}, is_interlaced=True),
    Form("variable-rate.mkv", "matroska", has_uneven_rate=True),
    Form("mid-gop.ts", "mpegts", lost_packets=2),
    Form("wide-pixels.mp4", pixel_aspect=Fraction(4, 3)),
    Form("rotated.mov", "mov", quarter_turns=1),
    Form("bt2020c.mp4", options={"colorspace": "bt2020c"}),
    Form("bt2020c-10-bit.mp4", pixels="yuv420p10le", options={"colorspace": "bt2020c"}),
)


def write_form(folder, form, images):
    """`images` are RGB, at `RATE` a second."""
    path = folder / form.name
    with av.open(path, "w", format=form.container) as container:
        options = {**_QUICK[form.codec], **form.options}
        stream = container.add_stream(form.codec, RATE, options)
        encoder = stream.codec_context
        encoder.height, encoder.width = _stored(form, images, 0).shape[:2]
        encoder.pix_fmt = form.pixels
        encoder.gop_size = _KEY_EVERY
        encoder.thread_count = 1
        encoder.sample_aspect_ratio = form.pixel_aspect
        encoder.time_base = Fraction(1, RATE)
        if form.quarter_turns:
            stream.set_display_rotation(90 * form.quarter_turns)
        frames = [*_frames(form, images), None]
        packets = [packet for frame in frames for packet in stream.encode(frame)]
        container.mux(packets[form.lost_packets :])
    return path


def _frames(form, images):
    for number in range(len(images) - 1):
        # Every other second lacks a third of its frames.
        if form.has_uneven_rate and number // RATE % 2 and number % 3 == 0:
            continue
        frame = av.VideoFrame.from_ndarray(_stored(form, images, number), format="rgb24")
        frame = frame.reformat(format=form.pixels, threads=1)
        frame.pts, frame.time_base = number, Fraction(1, RATE)
        yield frame


def _stored(form, images, index):
    image = images[index].copy()
    if form.is_interlaced:
        image[1::2] = images[index + 1][1::2]
    height, width = image.shape[:2]
    image = cv2.resize(image, (round(width / form.pixel_aspect), height))
    return np.ascontiguousarray(np.rot90(image, -form.quarter_turns))
