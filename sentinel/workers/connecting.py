"""Opens a camera the same way for a test as for a watch."""

from collections.abc import Generator

from sentinel.config.camera import Camera
from sentinel.video.frame import Frame
from sentinel.video.live import live_frames


def connect(camera: Camera) -> Generator[Frame, None, None]:
    password = camera.password.get_secret_value() if camera.password else None
    return live_frames(camera.url.get_secret_value(), username=camera.username, password=password)
