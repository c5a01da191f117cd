"""Stand-ins for what surrounds the live page: cameras that film, and an ear at the loudspeaker."""

import threading
from contextlib import contextmanager

from sentinel.events import TrackView
from sentinel.store.records import CameraStatus, Preview
from tests.support.sightings import JPEG, PERSON

EAR = """
window.tunes = [];
window.spoken = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function () {
  if (this.context.state === "running") tunes.push(this.type);
  start.call(this);
};
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
speechSynthesis.speak = ({ text }) => spoken.push(text);
"""
"""An init script that notes each tune by its waveform, and each sentence."""

HAND_TUNE, OTHER_TUNE, LOST_TUNE = "square", "triangle", "sawtooth"

HIDE = """
Object.defineProperty(document, "hidden", { value: true });
window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
document.dispatchEvent(new Event("visibilitychange"));
"""
"""Playwright keeps every tab in front. This hides one, and is harsher on timers than a browser."""


@contextmanager
def filming(board, *camera_ids, run="first"):
    """Each camera sees one person, who has made two folds of three."""
    stopped, tracks = threading.Event(), (TrackView(1, PERSON, (), (2, 3)),)

    def film():
        while not stopped.wait(0.2):
            for camera_id in camera_ids:
                board.set_preview(Preview(camera_id, JPEG, 320, 180, tracks, run))

    for camera_id in camera_ids:
        board.set_status(camera_id, CameraStatus("live"))
    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
