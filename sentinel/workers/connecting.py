"""Opens a camera the same way for a test as for a watch, and says when to try it again."""

from collections.abc import Generator
from contextlib import closing

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.video.frame import Frame
from sentinel.video.live import LoginRefusedError, live_frames
from sentinel.video.sensors import check_sensor
from sentinel.video.thinning import Pace

LOGIN_RETRIES_S = (5.0, 60.0, 600.0, 1800.0)
"""Cameras lock an account after about five failures, but some refuse every login as they boot."""

_FIRST_RETRY_S = 0.25
_LONGEST_RETRY_S = 3.0
_STEADY_AFTER_S = 5.0


def connect(camera: Camera, pace: Pace | None = None) -> Generator[Frame]:
    password = camera.password.get_secret_value() if camera.password else None
    source = camera.url.get_secret_value()
    frames = live_frames(
        source,
        username=camera.username,
        password=password,
        check_certificate=camera.check_certificate,
        pace=pace,
    )
    with closing(frames):
        for frame in frames:
            check_sensor(frame, camera.sensor, "The camera")
            yield frame


def cause_of_loss(error: Exception) -> str:
    if isinstance(error, SentinelError):
        return str(error)
    # Only the type: a decoder's message can quote the address, password and all.
    return f"Decoding failed ({type(error).__name__}). Check the camera's video settings."


class Retries:
    def __init__(self) -> None:
        self._period_s = 0.0
        self._refusals = 0

    def after(self, error: Exception | None, watched_s: float) -> tuple[str, float]:
        """The cause of a loss, and the time from the start of that attempt to the next.

        `watched_s` is for how long it gave pictures, and is negative if it gave none.
        """
        cause = cause_of_loss(error) if error else "The stream ended."
        if watched_s >= 0:
            self._refusals = 0
        if isinstance(error, LoginRefusedError):
            period_s = LOGIN_RETRIES_S[min(self._refusals, len(LOGIN_RETRIES_S) - 1)]
            self._refusals += 1
            if period_s >= 60:
                cause += (
                    f" So as not to lock its account, Sentinel waits {period_s / 60:g} min."
                    " To try now, pause and resume it."
                )
            return cause, period_s
        doubled_s = 0.0 if watched_s > _STEADY_AFTER_S else 2 * self._period_s
        self._period_s = min(max(doubled_s, _FIRST_RETRY_S), _LONGEST_RETRY_S)
        return cause, self._period_s
