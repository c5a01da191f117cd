"""Runs a tracker through a recording: a video, or detections made beforehand."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sentinel.detection.people import Detection, PersonDetector
from sentinel.tracking.reporting import is_reportable
from sentinel.tracking.track import MAX_AGE_S, Track
from sentinel.tracking.tracker import Tracker
from sentinel.video.frame import Frame

DETECTOR_SIDE_PX = 640
_CLOCK_TOLERANCE_S = 1e-3


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    """The frame's place in the recording, from 1."""
    time_s: float
    detections: Sequence[Detection] | None
    """None where the detector did not run."""
    frame: Frame | None = None


def follow(steps: Iterable[Step]) -> Iterator[tuple[Step, Track]]:
    """Gives the tracks to report at each step before it takes the next."""
    tracker = Tracker()
    for step in steps:
        if step.detections is not None:
            tracker.update(step.time_s, step.detections, step.frame)
        yield from ((step, track) for track in tracker.tracks if is_reportable(track, step.time_s))


def video_steps(
    frames: Iterable[Frame], detector: PersonDetector, fps: float | None
) -> Iterator[Step]:
    """Detects `fps` times a second, or on every frame."""
    last_period = None
    for number, frame in enumerate(frames, start=1):
        period = math.floor((frame.time_s + _CLOCK_TOLERANCE_S) * fps) if fps else number
        found = (
            None if period == last_period else detector.detect(frame, frame.box, DETECTOR_SIDE_PX)
        )
        last_period = period
        yield Step(number, frame.time_s, found, frame)


def detection_steps(by_frame: Mapping[int, Sequence[Detection]], fps: float) -> Iterator[Step]:
    """Frames with no detection are steps too, for as long as a track could still be alive."""
    longest_gap = math.ceil(MAX_AGE_S * fps)
    previous = 0
    for number in sorted(by_frame):
        for empty in range(previous + 1, min(number, previous + 1 + longest_gap)):
            yield Step(empty, (empty - 1) / fps, [])
        yield Step(number, (number - 1) / fps, by_frame[number])
        previous = number
