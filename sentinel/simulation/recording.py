"""Writes a scene as the video file that its camera would have made."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Literal, cast

import av
import cv2
import numpy as np

from sentinel.geometry import Box, Image
from sentinel.simulation.imaging.depth import DepthCamera
from sentinel.simulation.imaging.depth_map import Map
from sentinel.simulation.imaging.thermal import ThermalCamera
from sentinel.simulation.scene import Scene
from sentinel.store.atomic import drafting


def write_video(scene: Scene, path: Path, window: Box | None = None) -> None:
    """H.264 with a key frame every two seconds. Dropped frames leave gaps in the timestamps.

    A `window`, of even size and on whole pixels, films only that part of the picture.
    """
    _write_h264(scene, path, window or scene, lambda time_s: scene.render(time_s, window))


def write_thermal(
    scene: Scene, path: Path, bits: Literal[8, 16] = 16, hot: Literal["white", "black"] = "white"
) -> None:
    """8 bits are H.264. 16 are lossless, and need a container that holds FFV1, such as .mkv."""
    render = ThermalCamera(scene, bits, hot).render
    if bits == 16:
        _write_16_bits(scene, path, render)
    else:
        _write_h264(scene, path, scene, lambda time_s: np.dstack([render(time_s)] * 3))


def write_depth(scene: Scene, path: Path) -> None:
    """Lossless, in a container that holds FFV1, such as .mkv."""
    _write_16_bits(scene, path, DepthCamera(scene).render)


def film_once(scene: Scene, path: Path, sensor: str = "rgb") -> Path:
    """Writes the file unless it is there, and never leaves half of one under its name."""
    writers: dict[str, Callable[[Scene, Path], None]] = {
        "rgb": write_video,
        "thermal": write_thermal,
        "depth": write_depth,
    }
    if not path.exists():
        with drafting(path) as draft:
            writers[sensor](scene, draft)
    return path


def _write_h264(
    scene: Scene, path: Path, size: Box | Scene, render: Callable[[float], Image]
) -> None:
    rate = _rate(scene)
    options = {"preset": "superfast", "crf": str(scene.sensor.crf), "g": str(round(2 * rate))}
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, options)
        encoder = stream.codec_context
        encoder.width, encoder.height = int(size.width), int(size.height)
        encoder.pix_fmt = "yuv420p"
        # Cameras send no B-frames, and one thread gives the same file on every machine.
        encoder.max_b_frames = 0
        encoder.thread_count = 1
        # OpenCV converts by BT.601, which a player would not assume of a picture this large.
        encoder.colorspace = 6
        _encode(scene, stream, lambda time_s: cv2.cvtColor(render(time_s), cv2.COLOR_RGB2YUV_I420))


def _write_16_bits(scene: Scene, path: Path, render: Callable[[float], Map]) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", _rate(scene))
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = scene.width, scene.height, "gray16le"
        encoder.thread_count = 1
        _encode(scene, stream, render)


def _encode(scene: Scene, stream: av.VideoStream, render: Callable[[float], Map]) -> None:
    rate, container = _rate(scene), cast(av.container.OutputContainer, stream.container)
    pixels = str(stream.codec_context.pix_fmt)
    for time_s in scene.frame_times():
        frame = av.VideoFrame.from_numpy_buffer(render(time_s), format=pixels)
        frame.pts, frame.time_base = round(time_s * rate), 1 / rate
        container.mux(stream.encode(frame))
    container.mux(stream.encode())


def _rate(scene: Scene) -> Fraction:
    return Fraction(scene.sensor.fps).limit_denominator(1001)
