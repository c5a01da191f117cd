"""What a worker would report, for the tests of everything after it."""

import uuid
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from sentinel.events import Alert, Gesture
from sentinel.geometry import Box
from sentinel.store.records import Sighting
from sentinel.video.frame import Frame
from sentinel.workers.pictures import preview_jpeg

PERSON = Box(100, 40, 180, 170)


def grey_frame(time_s=0.0):
    return Frame.from_rgb(time_s, np.full((180, 320, 3), 90, np.uint8))


JPEG = preview_jpeg(grey_frame())


def alert_event(track=1, gesture="signal_for_help"):
    priority = "medium" if gesture == "two_arm_wave" else "high"
    return Alert(Gesture(gesture, track, 12.0, PERSON, 0.9), priority, 8.0, 0.9, continued=False)


def sighting(*, track=1, gesture="signal_for_help", **changes):
    usual = Sighting(
        id=str(uuid.uuid4()),
        camera_id="lobby",
        camera_name="Lobby",
        location="Ground floor",
        test=False,
        run="first",
        alert=alert_event(track, gesture),
        seen_at=datetime.now(UTC),
        jpeg=JPEG,
    )
    return replace(usual, **changes)
