import cv2
import numpy as np

from sentinel.geometry import Box
from sentinel.video.frame import Frame
from sentinel.workers.pictures import snapshot_jpeg


def test_a_snapshot_marks_the_person_and_the_hand_and_covers_neither():
    frame = Frame.from_rgb(0, np.zeros((720, 1280, 3), np.uint8))
    jpeg = snapshot_jpeg(frame, Box(400, 100, 800, 700), Box(500, 200, 560, 280))
    marked = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) > 60
    assert marked[400, 380:400].any()
    assert marked[240, 480:500].any()
    assert not marked[200:280, 500:560].any()
    assert not marked[320:700, 400:800].any()
