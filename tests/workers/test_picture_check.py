"""Simulated scenes and real footage, through a real encoder and decoder."""

import av
import cv2
import numpy as np
import pytest

from sentinel.simulation.scenes import passers_by
from sentinel.simulation.sensor import Sensor
from sentinel.video.decoding import DecodedFrame
from sentinel.video.files import VideoFile
from sentinel.workers import picture_check
from sentinel.workers.picture_check import PictureCheck
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.waiting import until
from tests.support.watching import watching

FPS = 2
SIZE = (320, 180)


@pytest.fixture(scope="module")
def room():
    scene = passers_by(7, people=0, setting="lobby")
    return cv2.resize(scene.render(0), SIZE, interpolation=cv2.INTER_AREA)


def flat(level):
    return np.full((*SIZE[::-1], 3), level, np.uint8)


def live(image, seconds=50, exposure=1.0, noise=2.0):
    sensor = Sensor(exposure=exposure, noise=noise)
    return [sensor.develop(image.copy(), (number,)) for number in range(seconds * FPS)]


def frozen(image, seconds=50):
    return live(image, 1)[:1] * (seconds * FPS)


def with_clock(images):
    return [
        cv2.putText(image.copy(), f"12:00:{number // FPS:02}", (8, 15), 0, 0.4, (255, 255, 255))
        for number, image in enumerate(images)
    ]


def faults(images, key_every_s=2):
    """The fault at each frame."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    (encoder.width, encoder.height), encoder.pix_fmt, encoder.thread_count = SIZE, "yuv420p", 1
    encoder.options = {"preset": "superfast", "tune": "zerolatency", "qp": "28"}
    encoder.gop_size = key_every_s * FPS
    check, found = PictureCheck(), []
    for number, image in enumerate(images):
        (packet,) = encoder.encode(av.VideoFrame.from_ndarray(image, format="rgb24"))
        check.observe(DecodedFrame(decoder.decode(packet)[0], number / FPS, 0, 1))
        found.append(check.status and check.status.fault)
    return found


@pytest.mark.parametrize(("level", "fault"), [(0, "black"), (8, "black"), (120, "covered")])
def test_a_blank_picture_is_reported_in_spite_of_its_clock_and_clears(room, level, fault):
    found = faults(with_clock(live(room, 2) + live(flat(level), 25) + live(room, 2)))
    assert not any(found[: 20 * FPS])
    assert set(found[24 * FPS : 27 * FPS]) == {fault}
    assert found[-1] is None


def test_a_frozen_picture_is_reported_and_clears(room):
    found = faults(live(room, 2) + frozen(room, 45) + live(room, 4))
    assert not any(found[: 30 * FPS])
    assert found[46 * FPS] == "frozen"
    assert found[-1] is None


@pytest.mark.parametrize("exposure", [1, 0.3, 0.06])
def test_a_still_scene_is_no_fault_however_dim(room, exposure):
    assert not any(faults(live(room, exposure=exposure, noise=1)))


def test_a_still_scene_between_rare_key_frames_is_not_frozen(room):
    assert not any(faults(frozen(room), key_every_s=60))


def test_someone_passing_close_to_the_lens_is_no_fault(room):
    assert not any(faults((live(flat(60), 12) + live(room, 2)) * 2))


def test_a_looped_recording_is_not_frozen(room):
    assert not any(faults([np.roll(room, 9 * number, axis=1) for number in range(4)] * 25))


def test_a_real_empty_street_is_no_fault(shared, monkeypatch):
    monkeypatch.setattr(picture_check, "BLANK_AFTER_S", 0)
    check = PictureCheck()
    with VideoFile(shared / "data/street/empty.mp4") as video:
        for _, frame in zip(range(30), video, strict=False):
            check.observe(frame)
            assert check.status is None


def test_a_black_camera_stays_watched_and_has_a_fault(missing, tmp_path, monkeypatch):
    monkeypatch.setattr(picture_check, "BLANK_AFTER_S", 0.5)
    with (
        rtsp_server(missing) as server,
        publishing(write_clip(tmp_path / "a.mp4", [flat(0)] * 5), f"{server.url}/a", loop=True),
        watching(f"{server.url}/a") as camera,
    ):
        until(lambda: camera.status.fault == "black" and camera.status.watched)
