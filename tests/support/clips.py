"""Small clips with known content, for the tests of video input."""

from fractions import Fraction

import av
import numpy as np

RED, GREEN, BLUE, GREY = (200, 30, 40), (40, 180, 60), (30, 50, 210), (128, 128, 128)


def quadrants(width=96, height=64):
    """Red and green above, blue and grey below."""
    colours = np.array([[RED, GREEN], [BLUE, GREY]], np.uint8)
    return colours.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def corner_colours(frame):
    image = frame.scaled(frame.width)
    rows, columns = (np.array([1, 3]) * side // 4 for side in image.shape[:2])
    return image[np.ix_(rows, columns)].reshape(4, 3).astype(int)


def write_clip(
    path,
    images=None,
    *,
    codec="libx264",
    pixels="yuv420p",
    options=None,
    rotation=0,
    rate=25,
    title=None,
    **settings,
):
    """`rate` frames a second, with a key frame every fifth. `settings` go to the encoder."""
    images = [quadrants()] * 10 if images is None else images
    with path.open("wb") as file, av.open(file, "w", container_options=options) as container:
        stream = container.add_stream(codec, rate=rate)
        encoder = stream.codec_context
        encoder.height, encoder.width = images[0].shape[:2]
        encoder.pix_fmt = pixels
        for name, value in {"gop_size": 5, "thread_count": 1, **settings}.items():
            setattr(encoder, name, value)
        if title:
            container.metadata["title"] = stream.metadata["title"] = title
        if rotation:
            stream.set_display_rotation(rotation)
        for number, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, format="rgb24").reformat(
                format=pixels,
                dst_colorspace="ITU709" if settings.get("colorspace") == 1 else "ITU601",
                dst_color_range=settings.get("color_range", 2 if "yuvj" in pixels else 1),
            )
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
