"""Makes an INT8 copy of a YOLO export, and keeps it only if it sees what the original sees."""

import os
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import psutil

from sentinel.detection.int8 import PICTURES, REFUSAL, TILE_PX
from sentinel.detection.people import Detection, PersonDetector
from sentinel.detection.yolo import YoloDetector
from sentinel.geometry import Image
from sentinel.inference.quantising import write_int8
from sentinel.inference.runtime import expect_callers
from sentinel.inference.yolo_export import YoloExport
from sentinel.video.frame import Frame

_SURE = 0.5
_SAME_IOU, _SAME_SCORE, _SAME_HEIGHTS = 0.8, 0.2, 0.03
_LEAST_AGREEMENT = 0.85


def make(path: Path, folder: Path) -> None:
    strip = np.asarray(cv2.imdecode(np.fromfile(PICTURES, np.uint8), cv2.IMREAD_COLOR_RGB))
    tiles = list(strip.reshape(-1, TILE_PX, TILE_PX, 3))
    write_int8(YoloExport(path), tiles[::2], folder)
    share = agreement(YoloDetector(path), YoloDetector(folder), tiles[1::2])
    if share < _LEAST_AGREEMENT:
        verdict = f"Its INT8 copy agreed with the original on {share:.0%} of people.\n"
        (folder / REFUSAL).write_text(verdict)


def agreement(original: PersonDetector, copy: PersonDetector, pictures: Iterable[Image]) -> float:
    """Of the people whom either is sure of, the share that the other sees alike. 0 for nobody."""
    verdicts = []
    for frame in (Frame.from_rgb(0, picture) for picture in pictures):
        size_px = max(frame.width, frame.height)
        one, other = (each.detect(frame, frame.box, size_px) for each in (original, copy))
        verdicts += [
            any(_are_alike(person, twin) for twin in twins)
            for people, twins in ((one, other), (other, one))
            for person in people
            if person.score >= _SURE
        ]
    return sum(verdicts) / max(len(verdicts), 1)


def _are_alike(person: Detection, twin: Detection) -> bool:
    if person.box.iou(twin.box) < _SAME_IOU or person.score - twin.score > _SAME_SCORE:
        return False
    if person.keypoints is None or twin.keypoints is None:
        return True
    errors_px = np.hypot(*(person.keypoints - twin.keypoints)[:, :2].T)
    error_px = np.average(errors_px, weights=person.keypoints[:, 2])
    return bool(error_px < _SAME_HEIGHTS * person.box.height)


def _end_with(parent: int) -> None:
    try:
        psutil.Process(parent).wait()
    finally:
        os._exit(1)


if __name__ == "__main__":
    original, folder, parent = sys.argv[1:]
    threading.Thread(target=_end_with, args=(int(parent),), daemon=True).start()
    expect_callers(1)
    make(Path(original), Path(folder))
