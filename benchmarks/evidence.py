"""The CPU time that evidence costs: `python -m benchmarks.evidence VIDEO`, with H.264 in it."""

import argparse
import itertools
import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sentinel.video.clips import decode_packets, encode_frames, write_clip
from sentinel.video.files import VideoFile
from sentinel.video.ring import PacketRing
from sentinel.video.tap import Tap

CLIP_S = 15.0


class Meter:
    def __init__(self) -> None:
        self.spent_s = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        began_s = time.process_time()
        yield
        self.spent_s += time.process_time() - began_s


def main(video: Path) -> None:
    reading, buffering, copying, transcoding = Meter(), Meter(), Meter(), Meter()
    tap, ring = Tap(), PacketRing(CLIP_S, 1 << 30)
    on_packet = buffering.running()(tap.read)
    with VideoFile(video, on_packet=on_packet) as frames, reading.running():
        for frame in itertools.takewhile(lambda frame: frame.time_s < CLIP_S, frames):
            with buffering.running():
                ring.add(tap.attach(frame).packets, frame.time_s)
    packets, _ = ring.read(0, math.inf)
    with tempfile.TemporaryDirectory() as folder:
        with copying.running():
            seconds = write_clip(packets, Path(folder, "copy.mp4"), 0).duration_s
        with transcoding.running():
            encode_frames(decode_packets(packets), Path(folder, "transcode.mp4"), 0)
    print(f"CPU milliseconds for each of {seconds:.1f} s of video ({ring.size_bytes >> 10} KiB):")
    for step, spent_s in {
        "decoding": reading.spent_s - buffering.spent_s,
        "buffering": buffering.spent_s,
        "copying": copying.spent_s,
        "transcoding": transcoding.spent_s,
    }.items():
        print(f"{step:12}{1000 * spent_s / seconds:8.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    main(parser.parse_args().video)
