"""Compares the detector's INT8 copy with its original, on real pictures that did not calibrate it.

python -m benchmarks.int8 ../shared/data
"""

import sys
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from sentinel.detection.int8_maker import agreement
from sentinel.detection.yolo import YoloDetector
from sentinel.inference.manifest import DEFAULT_YOLO
from sentinel.inference.models import find_model
from sentinel.inference.runtime import expect_callers
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame

WIDTH_PX = 512


def frames_of(path, every):
    with VideoFile(path) as video:
        return [frame.scaled(WIDTH_PX) for frame in islice(video, 0, None, every)]


def milliseconds(detector, frame):
    began_s = time.process_time()
    detector.detect(frame, frame.box, WIDTH_PX)
    return 1000 * (time.process_time() - began_s)


def main(data):
    expect_callers(1)
    detectors = [YoloDetector(find_model(DEFAULT_YOLO), int8=int8) for int8 in (False, True)]
    photographs = [cv2.imread(path, cv2.IMREAD_COLOR_RGB) for path in data.glob("people/*.jpg")]
    street = frames_of(data / "street/busy.mp4", 8)
    for name, pictures in (("photographs", photographs), ("street frames", street)):
        print(f"{len(pictures)} {name}: {agreement(*detectors, pictures):.1%} of people agree.")
    frame = Frame.from_rgb(0, street[0])
    times = [[milliseconds(detector, frame) for detector in detectors] for _ in range(30)]
    print("{:.1f} ms at full precision, {:.1f} ms in INT8.".format(*np.median(times, axis=0)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
