"""Runs footage and simulated scenes through the real pipeline."""

import functools
import os

from sentinel.config.recognition import Recognition
from sentinel.config.site import Config
from sentinel.events import Alert, Gesture
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.video.frame import Frame

DEFAULT_RULES = Config().rules


@functools.cache
def perception():
    """With YOLO where the test models are present, and never by downloading it."""
    detector = "yolo" if os.environ.get("SENTINEL_WEIGHTS") else "mediapipe"
    return Perception.load(Recognition(detector=detector))


def frames_of(scene):
    return (Frame.from_rgb(time_s, scene.render(time_s)) for time_s in scene.frame_times())


def events_in(frames, rules=DEFAULT_RULES, **options):
    pipeline = Pipeline(perception(), rules, **options)
    return [event for frame in frames for event in pipeline.step(frame)] + pipeline.finish()


def gestures(events):
    return [event for event in events if isinstance(event, Gesture)]


def alerts(events):
    return [event for event in events if isinstance(event, Alert) and not event.continued]
