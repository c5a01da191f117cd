"""With its models in place, Sentinel contacts nothing that its configuration does not name."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from sentinel.inference.models import find_model
from tests.support.clips import write_clip
from tests.support.waiting import until

MODELS = [
    f"{name}.tflite"
    for name in (
        "palm_detection_lite",
        "hand_landmark_lite",
        "pose_detection",
        "pose_landmark_full",
    )
]

# As sitecustomize, this is in force in every Python process that the command starts.
GUARD = """
import os, sys

def guard(event, arguments):
    is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if is_lookup or event in ("socket.connect", "socket.sendto"):
        target = arguments[0] if is_lookup else arguments[1]
        if is_lookup and target == "127.0.0.1":
            return
        with open(os.environ["ATTEMPTS"], "a") as log:
            print(event, target, file=log)
        raise OSError("blocked")

sys.addaudithook(guard)
"""


class Sealed:
    """A user with an empty home and nothing that makes the libraries go quiet by themselves."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.home.mkdir()
        (folder / "sitecustomize.py").write_text(GUARD)
        (folder / "attempts").touch()
        for name in MODELS:
            (folder / name).symlink_to(find_model(name))
        self.clip = write_clip(folder / "clip.mp4")

    def start(self, *arguments):
        environment = {
            "HOME": self.home,
            "PATH": os.defpath,
            "PYTHONPATH": self.folder,
            "ATTEMPTS": self.folder / "attempts",
            "SENTINEL_WEIGHTS": self.folder,
        }
        with (self.folder / "output").open("w") as output:
            command = [sys.executable, *arguments]
            return subprocess.Popen(
                command, cwd=self.home, env=environment, stdout=output, stderr=output
            )

    def config(self, detector, **more):
        path = self.folder / "config.yaml"
        path.write_text(json.dumps({"recognition": {"detector": detector}, **more}))
        return path

    def read(self, name):
        return (self.folder / name).read_text()


@pytest.fixture
def sealed(tmp_path):
    return Sealed(tmp_path)


def test_the_guard_sees_the_telemetry_that_openvino_sends_when_left_alone(sealed):
    sealed.start("-c", "import openvino").wait(120)
    assert until(lambda: sealed.read("attempts"))


@pytest.mark.parametrize("detector", ["mediapipe", "auto", "yolov8n-pose.pt"])
def test_analyze_contacts_nothing(sealed, detector, request):
    if detector.endswith(".pt"):
        pytest.importorskip("ultralytics")
    if detector != "mediapipe":
        for model in request.getfixturevalue("shared").glob("models/yolov8n-pose.*"):
            (sealed.folder / model.name).symlink_to(model)
    config = sealed.config(detector)
    process = sealed.start("-m", "sentinel", "analyze", sealed.clip, "--config", config)
    assert process.wait(300) == 0, sealed.read("output")
    assert sealed.read("attempts") == ""
    # Its home was empty, so the real maker of INT8 copies has run too.
    assert bool(list(sealed.home.rglob("int8/*/model.xml"))) == (detector == "auto")
    # The libraries' settings for the user's other programs are left as they were.
    ours = ("sentinel", "matplotlib")
    files = (path.relative_to(sealed.home) for path in sealed.home.rglob("*") if path.is_file())
    assert [path for path in files if not set(ours) & set(Path(path).parts)] == []


def test_serve_and_its_workers_contact_nothing(sealed):
    cameras = [{"id": "hall", "url": str(sealed.clip)}]
    config = sealed.config("mediapipe", cameras=cameras, server={"port": 0})
    process = sealed.start("-m", "sentinel", "serve", "--config", config)
    try:
        link = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", sealed.read("output")), 180)[0]
        until(lambda: httpx.get(f"{link}/healthz", trust_env=False).is_success, 180)
    finally:
        process.terminate()
    assert process.wait(60) == 0, sealed.read("output")
    # The web server connects to its own port, to wake itself up when it stops.
    own = f"socket.connect ('127.0.0.1', {httpx.URL(link).port})"
    assert set(sealed.read("attempts").splitlines()) <= {own}
