import cv2
import pytest

from sentinel.detection.choice import load_detector
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame


@pytest.fixture(scope="session")
def street(shared):
    with VideoFile(shared / "data/street/busy.mp4") as video:
        return next(iter(video))


@pytest.fixture(scope="session")
def photograph(shared):
    def read(name):
        return Frame.from_rgb(0, cv2.imread(shared / "data/people" / name, cv2.IMREAD_COLOR_RGB))

    return read


@pytest.fixture(scope="session")
def yolo(shared):
    return load_detector(str(shared / "models/yolov8n-pose.onnx"))[0]
