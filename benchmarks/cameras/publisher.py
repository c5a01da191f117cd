"""Many RTSP cameras from one thread, by packet copy, so that the rig costs little."""

import heapq
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext

_TIME_BASE = Fraction(1, 90_000)
_GOLDEN = 0.618034
"""Its multiples spread any number of cameras evenly over a clip."""


@dataclass(frozen=True)
class Play:
    """A clip that takes the place of a camera's scene, once."""

    clip: Path
    at_s: float
    """From the start of the measurement. It waits for the scene's next key frame."""
    third_folds_s: tuple[float, ...] = ()
    """In the clip, one for each alert that it should raise."""


@dataclass(frozen=True)
class Camera:
    """Its clips are H.264 without B-frames, all at one frame rate."""

    scene: Path
    """Looped."""
    plays: tuple[Play, ...] = ()


@dataclass(frozen=True)
class Signal:
    camera: str
    clip: str
    folded_at_s: float
    """When the picture of its third fold was due to be sent, on the monotonic clock."""


def camera_id(number):
    return f"camera-{number}"


@cache
def _packets(clip):
    """Each key frame carries its parameter sets, so that one clip can follow another."""
    with av.open(str(clip)) as source:
        video = source.streams.video[0]
        if video.codec_context.name != "h264" or video.codec_context.has_b_frames:
            raise ValueError(f"{clip} must be H.264 without B-frames.")
        annex_b = BitStreamFilterContext("h264_mp4toannexb", video)
        packets = (each for packet in source.demux(video) for each in annex_b.filter(packet))
        return [(bytes(each), each.is_keyframe) for each in packets if each.size]


class _Stream:
    def __init__(self, stack, url, camera, phase):
        options = {"rtsp_transport": "tcp"}
        self._sink = stack.enter_context(av.open(url, "w", "rtsp", container_options=options))
        with av.open(str(camera.scene)) as source:
            video = source.streams.video[0]
            self._stream = self._sink.add_stream_from_template(video)
            self.period_s = float(1 / video.guessed_rate)
            BitStreamFilterContext("h264_mp4toannexb", video, self._stream)
        self._sink.start_encoding()
        self.plays = sorted(camera.plays, key=lambda play: play.at_s)
        for play in self.plays:
            _packets(play.clip)
        scene = _packets(camera.scene)
        self._scene, self._sent = scene, 0
        self._next = itertools.islice(itertools.cycle(scene), int(phase * len(scene)), None)
        self._upcoming = next(self._next)

    @property
    def is_at_key_frame(self):
        return self._upcoming[1]

    def cut_to(self, clip):
        self._next = itertools.chain(_packets(clip), itertools.cycle(self._scene))
        self._upcoming = next(self._next)

    def send(self):
        (data, is_key), self._upcoming = self._upcoming, next(self._next)
        packet = av.Packet(data)
        packet.pts = packet.dts = round(self._sent * self.period_s / _TIME_BASE)
        packet.time_base, packet.is_keyframe, packet.stream = _TIME_BASE, is_key, self._stream
        self._sink.mux(packet)
        self._sent += 1


class Publisher:
    def __init__(self, streams):
        self.signals = []
        self.began_s = float("inf")
        """Set it to start the plays' clock."""
        self.stopping = threading.Event()
        self._streams = streams

    def run(self):
        now_s, count = time.monotonic(), len(self._streams)
        due = [(now_s + n / count * each.period_s, n) for n, each in enumerate(self._streams)]
        heapq.heapify(due)
        while not self.stopping.is_set():
            due_s, number = due[0]
            time.sleep(max(due_s - time.monotonic(), 0))
            stream = self._streams[number]
            is_due = stream.plays and self.began_s + stream.plays[0].at_s <= due_s
            if is_due and stream.is_at_key_frame:
                stream.cut_to((play := stream.plays.pop(0)).clip)
                self.signals += [
                    Signal(camera_id(number), play.clip.stem, due_s + fold_s)
                    for fold_s in play.third_folds_s
                ]
            stream.send()
            heapq.heapreplace(due, (due_s + stream.period_s, number))


@contextmanager
def publishing(server_url, cameras):
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        publisher = Publisher(
            [
                _Stream(stack, f"{server_url}/{camera_id(number)}", camera, number * _GOLDEN % 1)
                for number, camera in enumerate(cameras)
            ]
        )
        sending = pool.submit(publisher.run)
        try:
            yield publisher
        finally:
            publisher.stopping.set()
        sending.result()
