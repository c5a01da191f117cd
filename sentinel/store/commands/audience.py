"""Who is sent a camera's commands."""

from collections.abc import Iterable, Sequence

from sentinel.config.camera import Camera
from sentinel.config.delivery import COMMAND, Subscriber


def audience(camera: Camera, subscribers: Sequence[Subscriber]) -> list[str]:
    return [each.id for each in subscribers if each.wants(COMMAND, (camera.id,))]


def unheard(cameras: Iterable[Camera], subscribers: Sequence[Subscriber]) -> list[str]:
    """A warning for each camera whose commands reach nobody by mistake."""
    return [
        f'Camera "{camera.id}" takes commands, but no subscriber gets them. '
        f"Add {COMMAND} to the events of a webhook or an MQTT broker."
        for camera in cameras
        if camera.commands and not camera.trial and not audience(camera, subscribers)
    ]
