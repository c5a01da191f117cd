"""Packets as a worker would send them, and clips put into the store."""

import itertools
from datetime import timedelta

import av
import numpy as np

from sentinel.geometry import Box
from sentinel.store.records import ClipPart, ClipSubject, Fold, PossibleSighting
from sentinel.video.files import VideoFile
from sentinel.video.ring import PacketRing
from sentinel.video.tap import Tap
from sentinel.workers.evidence.develop import develop
from tests.support.sightings import sighting

HAND = Box(0.4, 0.4, 0.5, 0.6)
FOLDS = tuple(Fold(time_s, HAND, 0.95) for time_s in (1.0, 2.0, 3.0))
WAVES = tuple(Fold(time_s, HAND, 0.95, is_body=True) for time_s in (1.5, 2.5, 3.5))
STEP = 2
"""How much brighter each picture of `ramp` is than the last."""


def ramp(count=100, width=96, height=64):
    """Grey pictures whose brightness tells their number."""
    return [np.full((height, width, 3), 20 + STEP * n, np.uint8) for n in range(count)]


def number_of(brightness):
    return (brightness - 20) / STEP


def pictures_in(path):
    """Each picture's time in the file, and its number in the ramp."""
    with av.open(str(path)) as container:
        return [
            (picture.time, number_of(picture.to_ndarray(format="rgb24").mean()))
            for picture in container.decode(video=0)
        ]


def tapped(path, shift_s=0.0):
    """A file's frames with their packets, as a live source gives them but at once."""
    tap = Tap()
    with VideoFile(path, on_packet=tap.read) as video:
        for frame in video:
            frame.time_s += shift_s
            yield tap.attach(frame)


def packets_of(frames, count=None):
    ring = PacketRing(600, 1 << 30)
    for frame in itertools.islice(frames, count):
        ring.add(frame.packets, frame.time_s)
    return ring.read(0, np.inf)[0]


def possible(folds=2, **changes):
    usual = sighting(**changes)
    return PossibleSighting(sighting(**{**changes, "id": usual.id, "run": usual.id}), folds)


def part(seen, packets, folds=FOLDS, *, last=True, **changes):
    """All of `packets`, timed from 0, as the clip of the sighting `seen`."""
    subject = {
        "id": seen.id,
        "camera_id": seen.camera_id,
        "run": seen.run,
        "track": seen.alert.gesture.track,
        "gesture": seen.alert.gesture.name,
        "possible": seen.run == seen.id,
        "first_seen_at": seen.seen_at,
        "last_seen_at": seen.seen_at,
        "zero_at": seen.seen_at - timedelta(seconds=folds[-1].time_s),
        "start_s": 0.0,
        "end_s": folds[-1].time_s + 1,
        "folds": tuple(folds),
    }
    return ClipPart(ClipSubject(**subject | changes), tuple(packets), last)


def keep_clip(evidence, seen, video, folds=FOLDS, **changes):
    """Stores the file `video` as a ready clip, in this process and before any clip maker can."""
    only = part(seen, packets_of(tapped(video)), folds, last=False, **changes)
    evidence.add(only)
    folder = evidence.make_folder(seen.id)
    (reel,) = folder.parent.glob(f"reels/*/{seen.id}.*")
    evidence.finish(reel, develop(reel, folder))


def write_rtp_mjpeg(path, images):
    """Motion JPEG in one slice and with the standard tables, as FFmpeg needs to send it by RTP."""
    options = {"huffman": "default", "force_duplicated_matrix": "1", "qmax": "2"}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mjpeg", rate=25, options=options, pix_fmt="yuvj420p")
        encoder = stream.codec_context
        encoder.height, encoder.width = images[0].shape[:2]
        encoder.thread_count = 1
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        container.mux(stream.encode())
    return path
