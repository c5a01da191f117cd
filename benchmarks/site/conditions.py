"""What the simulated site is like. The rates of its reports are those of real workers."""

from dataclasses import dataclass

from ruamel.yaml import YAML

HEARTBEAT_S = 0.25
HAND_SIZES_S = 0.6
PREVIEW_S = {True: 0.125, False: 0.6}
"""With people in view, and without."""
SCENE_S = 30.0
"""Each camera has people in view for one such time in three, and dozes for the other two."""
FLAP_S = 10.0
"""One camera in a hundred is lost for this long, back for as long, and so on."""
POSSIBLE_SIGNAL_S = 3600.0
"""Between one camera's."""
ANSWER_S = 0.02
"""How long the subscriber takes over each message."""
HANDLED_AFTER_S = 5.0
"""A guard then acknowledges an alert and resolves it."""
OTHER_WALLS = 4
"""They ask as a wall does, each for its own 48 cameras, but draw nothing."""
SCRAPE_S = 15.0


@dataclass(frozen=True, slots=True)
class Pictures:
    snapshot: bytes
    previews: tuple[bytes, ...]


def camera_id(number: int) -> str:
    return f"camera-{number:04}"


def number_of(camera_id: str) -> int:
    return int(camera_id.removeprefix("camera-"))


def write_config(path, cameras: int, database_url: str, webhook: dict) -> None:
    settings = {
        "cameras": [_camera(number) for number in range(cameras)],
        "webhooks": [webhook],
        "database": {"url": database_url},
        "server": {"port": 0},
    }
    YAML().dump(settings, path)


def _camera(number: int) -> dict:
    camera = {
        "id": camera_id(number),
        "name": f"Camera {number}",
        "location": f"Building {number // 100 + 1}, floor {number // 20 % 5}",
        "url": f"rtsp://camera-{number}.invalid/main",
        "username": "sentinel",
        "password": "not a real one",
    }
    if number % 4 == 3:
        # Half of these are disarmed at any hour.
        start, end = ("06:00", "18:00") if number % 8 == 3 else ("18:00", "06:00")
        camera["schedule"] = {"time_zone": "UTC", "armed": [{"start": start, "end": end}]}
    return camera


def film() -> Pictures:
    """A rendered 1080p scene, compressed as workers do it."""
    # Not at the top, or the server's process would load the video libraries too.
    from sentinel.simulation.scenes import signalling
    from sentinel.video.frame import Frame
    from sentinel.workers.pictures import preview_jpeg, snapshot_jpeg

    scene = signalling(0, bystanders=2, size=(1920, 1080))
    frames = [Frame.from_rgb(time_s, scene.render(time_s)) for time_s in (3.0, 3.2, 3.4)]
    snapshot = snapshot_jpeg(frames[0], scene.truth(3.0)[0].box, None)
    return Pictures(snapshot, tuple(map(preview_jpeg, frames)))
