"""Makes clips as a camera would send them: H.264 at a steady rate, with no B-frames."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import av

from sentinel.simulation.scene import Scene

RATE = 15
FULL_HD = 1920, 1080
FULL_HD_BITS_PER_S = 2_500_000


def render(scene: Scene, path: Path) -> None:
    images = map(scene.render, scene.frame_times())
    frames = (av.VideoFrame.from_ndarray(image, format="rgb24") for image in images)
    _encode(frames, (scene.width, scene.height), path)


def scale(source: Path, size: tuple[int, int], frames: int | None, path: Path) -> None:
    with av.open(source) as container:
        _encode(islice(container.decode(video=0), frames), size, path)


def repeat(source: Path, times: int, path: Path) -> None:
    """Copies a clip's packets end to end."""
    with av.open(source) as container, av.open(path, "w") as copy:
        video = container.streams.video[0]
        stream = copy.add_stream_from_template(video)
        for turn in range(times):
            container.seek(0)
            for packet in container.demux(video):
                if packet.size:
                    packet.pts += turn * video.duration
                    packet.dts += turn * video.duration
                    packet.stream = stream
                    copy.mux(packet)


def _encode(frames: Iterable[av.VideoFrame], size: tuple[int, int], path: Path) -> None:
    # Cameras give larger pictures fewer bits a pixel: this is 0.7 Mbit/s at 480p and 7 at 4K.
    bits_per_s = round(FULL_HD_BITS_PER_S * (size[1] / FULL_HD[1]) ** 1.5)
    limit = {"maxrate": str(bits_per_s), "bufsize": str(2 * bits_per_s)}
    options = {"preset": "superfast", "g": str(2 * RATE), "bf": "0", **limit}
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, options, bit_rate=bits_per_s)
        encoder = stream.codec_context
        encoder.width, encoder.height = size
        # One thread gives the same file on every machine.
        encoder.thread_count = 1
        for number, original in enumerate(frames):
            frame = original.reformat(*size, "yuv420p", interpolation="BICUBIC", threads=1)
            frame.pts, frame.time_base = number, 1 / encoder.framerate
            frame.pict_type = av.video.frame.PictureType.NONE
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
