"""Runs files through a batch."""

import functools
import os
from dataclasses import replace

import av
import numpy as np

from sentinel.config.recognition import Recognition
from sentinel.config.site import Config
from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import signalling
from sentinel.workers.batch import Batch
from sentinel.workers.footage.pieces import Video

RATE = 10


def offline_config(**settings):
    """With YOLO where the test models are present, and never by downloading it."""
    detector = "yolo" if os.environ.get("SENTINEL_WEIGHTS") else "mediapipe"
    return Config(recognition=Recognition(detector=detector), **settings)


def videos(*paths):
    return [Video(path, path.name) for path in paths]


def analyse(*paths, **options):
    with Batch(videos(*paths), offline_config(), **options) as batch:
        return list(batch)


def signalling_images(repeats=1):
    """At `RATE`: the same scene empty, and someone who makes the signal `repeats` times."""
    empty, images = _rendered()
    return empty, images * repeats


@functools.cache
def _rendered():
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.3, lead_s=0.2)
    scene = signalling(0, hand_px=56, movement=movement, size=(480, 360))
    end_s = scene.signals[0].folds[-1].closed_s + 0.6
    images = [scene.render(time_s) for time_s in np.arange(0, end_s, 1 / RATE)]
    return replace(scene, actors=()).render(0), images


def write_images(path, images):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "ultrafast", "g": str(RATE)})
        encoder = stream.codec_context
        encoder.height, encoder.width = images[0].shape[:2]
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        container.mux(stream.encode())
    return path
