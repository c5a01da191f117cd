import pytest

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.server import Server
from sentinel.config.site import Config

CAMERAS = (
    Camera(id="lobby", name="<b>Lobby</b>", url="rtsp://me:hunter2@127.0.0.1/lobby"),
    Camera(id="yard", location="Behind the depot", url="yard.mp4", password="hunter2"),
)


@pytest.fixture
def service(tmp_path):
    """The whole server but for its workers, whose reports the tests make themselves."""
    config = Config(cameras=CAMERAS, server=Server(port=0))
    with running(config, tmp_path / "data", lambda _: None) as service:
        yield service


@pytest.fixture
def site(service):
    return service.site
