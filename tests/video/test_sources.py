import sys
from types import SimpleNamespace

import av.device
import pytest

from sentinel.video.sources import camera_input, redact


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("rtsp://guard:secret@cam:554/main", "rtsp://cam:554"),
        ("rtsp://guard:se@cr#et@[::1]:554", "rtsp://[::1]:554"),
        ("rtsp://guard:sec/ret@cam/main", "rtsp://..."),
        ("rtsp://cam/user=guard&password=secret", "rtsp://cam"),
        ("rtsps://cam:7441/secret", "rtsps://cam:7441"),
        ("http://cam?password=my@secret", "http://..."),
        ("guard:secret@cam/main", "cam/main"),
        ("/dev/video0", "/dev/video0"),
        ("clips/front door.mp4", "clips/front door.mp4"),
    ],
)
def test_redaction_leaves_nowhere_for_a_secret(source, shown):
    assert redact(source) == shown


@pytest.mark.parametrize(
    ("source", "username", "password", "address"),
    [
        ("RTSP://cam/a@b", "guard", "p@:/", "rtsp://guard:p%40%3A%2F@cam/a@b"),
        ("rtsp://old:older@cam/main", "guard", "new", "rtsp://guard:new@cam/main"),
        ("rtsp://cam%401@cam", None, "new", "rtsp://cam%401:new@cam"),
        ("http://old:older@cam", None, None, "http://old:older@cam"),
    ],
)
def test_a_separate_login_replaces_the_one_in_the_address(source, username, password, address):
    camera = camera_input(source, username, password)
    assert camera.address == address
    assert address not in repr(camera)


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("linux", ("v4l2", "/dev/video0")),
        ("darwin", ("avfoundation", "0:none")),
        ("win32", ("dshow", "video=Webcam")),
    ],
)
def test_a_number_is_the_platforms_own_camera(monkeypatch, platform, expected):
    devices = [
        SimpleNamespace(name="Microphone", media_types=["audio"]),
        SimpleNamespace(name="Webcam", media_types=["video"]),
    ]
    monkeypatch.setattr(av.device, "enumerate_input_devices", lambda _: devices)
    monkeypatch.setattr(sys, "platform", platform)
    camera = camera_input("0", None, None)
    assert (camera.device_format, camera.address) == expected
