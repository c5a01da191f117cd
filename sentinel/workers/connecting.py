"""Opens a camera the same way for a test as for a watch."""

from collections.abc import Generator

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.video.frame import Frame
from sentinel.video.live import live_frames


def connect(camera: Camera) -> Generator[Frame, None, None]:
    password = camera.password.get_secret_value() if camera.password else None
    return live_frames(camera.url.get_secret_value(), username=camera.username, password=password)


def cause_of_loss(error: Exception) -> str:
    if isinstance(error, SentinelError):
        return str(error)
    # Only the type: a decoder's message can quote the address, password and all.
    return f"Decoding failed ({type(error).__name__}). Check the camera's video settings."
