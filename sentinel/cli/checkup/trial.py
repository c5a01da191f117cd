"""Times decoding and each model on this machine. It runs in a child process."""

import io
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import av
import cv2
import numpy as np
import psutil

from sentinel.cli.checkup.capacity import FPS, HEIGHT, WIDTH, Costs
from sentinel.config.recognition import Recognition
from sentinel.geometry import Box, Region
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.video.decoding import to_frame, video_stream
from sentinel.video.frame import Frame
from sentinel.video.hardware import accelerator

_BITS_PER_S = 2_500_000
_SEARCH_PX, _ZOOM_PX = 512, 160
_REPEATS = 5


def run(recognition: Recognition) -> Iterator[Costs]:
    expect_callers(1)
    perception = Perception.load(recognition)
    models_bytes = psutil.Process().memory_info().rss
    picture_s, frame = _time_decoding(_sample_video())
    centre = np.array(frame.box.centre)
    before_bytes = psutil.Process().memory_info().rss
    search_s = _time(partial(perception.detector.detect, frame, frame.box, _SEARCH_PX))
    distant = Box.centred(*frame.box.centre, 300, 300)
    zoom_s = _time(partial(perception.detector.detect, frame, distant, _ZOOM_PX))
    palm_s = _time(partial(perception.palms.find, frame, Region.of(distant)))
    hand_s = _time(partial(perception.landmarks.read, frame, centre, 64, 0))
    working_bytes = max(psutil.Process().memory_info().rss - before_bytes, 0)
    yield Costs(picture_s, search_s, zoom_s, palm_s, hand_s, models_bytes + 2 * working_bytes)


def _time(call: Callable[[], object]) -> float:
    """In CPU time, so that a server that is running hardly changes it."""
    taken_s = []
    for _ in range(_REPEATS):
        began_s = time.process_time()
        # Windows counts CPU time in steps that are longer than one call.
        calls = 0
        while (spent_s := time.process_time() - began_s) < 0.03:
            call()
            calls += 1
        taken_s.append(spent_s / calls)
    return statistics.median(taken_s)


def _time_decoding(video: bytes) -> tuple[float, Frame]:
    with av.open(io.BytesIO(video), "r", hwaccel=accelerator()) as container:
        stream = video_stream(container)
        assert stream
        packets = [packet for packet in container.demux(stream) if packet.size]
        frame = to_frame(packets[0].decode()[0], stream, 0)
        return _time(lambda: [bool(each.decode()) for each in packets]) / len(packets), frame


def _sample_video() -> bytes:
    """Two seconds of a textured view, of which a third moves, compressed as a camera would."""
    noise = np.random.default_rng(0).integers(0, 256, (HEIGHT // 16, WIDTH // 24), np.uint8)
    scene = cv2.resize(noise, (WIDTH, HEIGHT * 3 // 2), interpolation=cv2.INTER_CUBIC)
    file, moving = io.BytesIO(), slice(HEIGHT // 3, 2 * HEIGHT // 3)
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "veryfast", "bf": "0"})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.bit_rate = WIDTH, HEIGHT, _BITS_PER_S
        for _ in range(2 * FPS):
            scene[moving] = np.roll(scene[moving], 3, axis=1)
            picture = av.VideoFrame.from_ndarray(scene.astype(np.uint8), format="yuv420p")
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return file.getvalue()
