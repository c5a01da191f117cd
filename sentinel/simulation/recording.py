"""Writes a scene as the video file that its camera would have made."""

from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import cv2

from sentinel.geometry import Box, Image
from sentinel.simulation.scene import Scene


def write_video(scene: Scene, path: Path, window: Box | None = None) -> None:
    """H.264 with a key frame every two seconds. Dropped frames leave gaps in the timestamps.

    A `window`, of even size and on whole pixels, films only that part of the picture.
    """
    size = window or scene
    rate = Fraction(scene.sensor.fps).limit_denominator(1001)
    options = {"preset": "superfast", "crf": str(scene.sensor.crf), "g": str(round(2 * rate))}
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, options)
        stream.width, stream.height, stream.pix_fmt = int(size.width), int(size.height), "yuv420p"
        # Cameras send no B-frames, and one thread gives the same file on every machine.
        stream.codec_context.max_b_frames = 0
        stream.codec_context.thread_count = 1
        # OpenCV converts by BT.601, which a player would not assume of a picture this large.
        stream.codec_context.colorspace = 6
        for time_s in scene.frame_times():
            planes = cast(Image, cv2.cvtColor(scene.render(time_s, window), cv2.COLOR_RGB2YUV_I420))
            frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            frame.pts, frame.time_base = round(time_s * rate), 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
