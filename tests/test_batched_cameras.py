"""Camera threads that share one PyTorch detector, as they do on a GPU."""

from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

import pytest

from sentinel.config.recognition import Recognition, Rule
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.video.files import VideoFile
from tests.support.footage import alerts
from tests.support.gathering import gathered

pytest.importorskip("ultralytics")


def test_only_the_camera_that_sees_a_signal_alerts_when_batches_are_shared(shared):
    perception = Perception.load(Recognition(detector="yolov8n-pose.pt", device="cpu"))
    empty = ("street/empty.mp4", 1)
    clips = [empty, ("signal/composed/three-folds-p0-96px.mp4", 6), empty]

    def watch(name, until_s):
        pipeline = Pipeline(perception, [Rule()])
        with VideoFile(shared / "data" / name) as video:
            frames = takewhile(lambda frame: frame.time_s < until_s, video)
            events = [event for frame in frames for event in pipeline.step(frame)]
        return [alert.gesture.time_s for alert in alerts(events + pipeline.finish())]

    sizes = gathered(perception.detector._batched, len(clips))
    with ThreadPoolExecutor(len(clips)) as cameras:
        found = list(cameras.map(watch, *zip(*clips, strict=True)))
    assert found == [[], [pytest.approx(5.2, abs=0.5)], []]
    assert sizes[0] == len(clips)
