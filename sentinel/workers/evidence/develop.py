"""Makes a reel into a clip and a strip of close-ups."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import cv2

from sentinel.errors import SentinelError
from sentinel.store.atomic import replacing
from sentinel.store.records import ClipSubject
from sentinel.store.reels import HANDS_NAME, VIDEO_NAME, Developed, read_parts
from sentinel.video.clips import Stretch, decode_packets, write_clip
from sentinel.video.packets import Packet
from sentinel.workers.evidence.strip import moments_shown_s, strip_jpeg

_TOLERANCE_S = 1.0


def run(reel: Path, folder: Path) -> Iterator[Developed]:
    """The task of a clip maker's process."""
    cv2.setNumThreads(0)
    yield develop(reel, folder)


def develop(reel: Path, folder: Path) -> Developed:
    parts = list(read_parts(reel))
    packets = [packet for part in parts for packet in part.packets]
    if not packets:
        raise SentinelError(
            "No video was in memory. Give the camera more frequent key frames, "
            "or raise evidence.buffer_mb."
        )
    subject = parts[-1].subject
    # The strip first: it takes a moment, and a transcode may take many.
    if hands := strip_jpeg(decode_packets(_from_first_fold(packets, subject)), subject.folds):
        with replacing(folder / HANDS_NAME) as partial:
            partial.write_bytes(hands)
    with replacing(folder / VIDEO_NAME) as partial:
        stretch = write_clip(packets, partial, subject.start_s)
    return Developed(
        started_at=subject.zero_at + timedelta(seconds=stretch.start_s),
        duration_s=stretch.duration_s,
        folds=tuple(
            replace(fold, time_s=fold.time_s - stretch.start_s)
            for fold in subject.folds
            if 0 <= fold.time_s - stretch.start_s <= stretch.duration_s
        ),
        lacks=_lacks(subject, stretch),
    )


def _from_first_fold(packets: list[Packet], subject: ClipSubject) -> list[Packet]:
    wanted_s = min((moments_shown_s(fold)[0] for fold in subject.folds), default=0)
    keys = ((n, p.time_s) for n, p in enumerate(packets) if p.key and p.time_s is not None)
    before = itertools.takewhile(lambda key: key[1] <= wanted_s, keys)
    return packets[max((number for number, _ in before), default=0) :]


def _lacks(subject: ClipSubject, stretch: Stretch) -> str:
    lacks = []
    if stretch.start_s > subject.start_s + _TOLERANCE_S:
        lacks.append("It starts late: no earlier video was in memory.")
    if stretch.start_s + stretch.duration_s < subject.end_s - _TOLERANCE_S:
        lacks.append("It ends early: the camera was lost, or watching stopped.")
    return " ".join(lacks)
