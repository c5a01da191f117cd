import itertools

from sentinel.bodies.gloves import glove_at
from sentinel.bodies.reading import Sight
from sentinel.config.gloves import colour_of
from sentinel.video.files import VideoFile
from tests.support.footage import perception


def test_bare_hands_in_warm_light_are_no_pair_of_orange_gloves(shared):
    gloves, orange = [], colour_of("orange")
    with VideoFile(shared / "data/street/busy.mp4") as video:
        early = itertools.takewhile(lambda frame: frame.time_s < 5.5, video)
        for frame in itertools.islice((it for it in early if it.time_s >= 4), 0, None, 5):
            people = perception().detector.detect(frame, frame.box, 512)
            for it in filter(None, (Sight.of(frame, each) for each in people)):
                found = (glove_at(frame, it.keypoints, n, it.trunk.hand_px, orange) for n in (0, 1))
                gloves.append(sum(each is not None for each in found))
    assert max(gloves) < 2
