import pytest

from tests.support.api import signed_in_client
from tests.support.recordings import footage_server, write_signaller


@pytest.fixture(scope="session")
def signaller(tmp_path_factory):
    """A simulated person's three folds: the file, and the scene."""
    path = tmp_path_factory.mktemp("signaller") / "hall.mp4"
    return path, write_signaller(path)


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


@pytest.fixture
def service(tmp_path, shelf):
    with footage_server(tmp_path / "data", folders=[shelf], max_upload_gb=0.01) as service:
        yield service


@pytest.fixture
def client(site):
    return signed_in_client(site, "operator")
