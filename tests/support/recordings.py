"""Recordings whose content is known, and a server that analyses them."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from sentinel.cli.service import running
from sentinel.config.footage import Footage
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.inference.models import find_model
from sentinel.simulation.movements import signal
from sentinel.simulation.recording import write_video
from sentinel.simulation.scenes import signalling
from tests.support.clips import write_clip
from tests.support.waiting import until

_BITS = 10
_NOISE = np.random.default_rng(0).integers(0, 256, (7, 16, 160, 3), np.uint8)


def write_counter(path, seconds, **settings):
    """Each picture shows its own number in bars, over noise that makes all take up like room."""
    images = []
    for number in range(round(25 * seconds)):
        bars = np.array([255 * (number >> bit & 1) for bit in range(_BITS)], np.uint8).repeat(16)
        noise = np.roll(_NOISE[number % 7], 37 * number)
        images.append(np.vstack([np.broadcast_to(bars[None, :, None], (48, 160, 3)), noise]))
    return write_clip(path, images, **{"gop_size": 25, **settings})


def shown_s(frame):
    """The time that a counter's picture shows."""
    bars = frame.scaled(160)[20, 8::16, 1] > 128
    return sum(int(bar) << bit for bit, bar in enumerate(bars)) / 25


def punch_hole(path, start=0.33, end=0.57):
    content = bytearray(path.read_bytes())
    first, last = round(start * len(content)), round(end * len(content))
    content[first:last] = bytes(last - first)
    path.write_bytes(content)
    return path


def write_signaller(path):
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.4)
    scene = signalling(0, hand_px=72, movement=movement)
    write_video(scene, path)
    return scene


@contextmanager
def footage_server(folder, config=None, **settings):
    """Its children run at the usual priority, since a busy machine would leave them no time."""
    find_model("hand_landmark_lite.tflite")
    footage = Footage(**{"keep_free_gb": 0, **settings})
    config = Config(server=Server(port=0), footage=footage, **config or {})
    with (
        patch.dict("os.environ", SENTINEL_OFFLINE="1"),
        patch("sentinel.workers.footage.child.lower_priority"),
        running(config, folder, lambda _: None) as service,
    ):
        yield service


def upload(client, content, name="clip.mp4", **query):
    return client.post(
        "/api/v1/footage/uploads",
        query_string={"name": name, **query},
        data=content,
        content_type="application/octet-stream",
    )


def ended(client, recording):
    def latest():
        found = client.get(f"/api/v1/recordings/{recording['id']}").json
        return found["state"] not in ("queued", "running") and found

    return until(latest, 180)
