"""Cameras on rtsps:// and https://, with a certificate from an authority of the site's own."""

import ssl
from contextlib import closing

import pytest
import trustme
from pydantic import ValidationError

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.workers.connecting import connect
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.web_server import web_server

AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")


@pytest.fixture(scope="module", params=["rtsps", "https"])
def url(request, missing, tmp_path_factory):
    folder = tmp_path_factory.mktemp("camera")
    if request.param == "https":
        clip = write_clip(folder / "clip.mkv")
        CERTIFICATE.configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        with web_server(lambda asked: asked.reply(clip.read_bytes()), tls) as address:
            yield address
        return
    CERTIFICATE.private_key_and_cert_chain_pem.write_to_path(folder / "camera.pem")
    with (
        rtsp_server(missing, certificate=folder / "camera.pem") as server,
        publishing(write_clip(folder / "clip.mp4"), f"{server.url}/door", loop=True),
    ):
        yield f"{server.encrypted_url}/door"


@pytest.fixture
def trust(tmp_path, monkeypatch):
    def only(certificate):
        certificate.write_to_path(tmp_path / "trusted.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))

    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    return only


def first_frame(url, **settings):
    with closing(connect(Camera(id="door", url=url, **settings))) as frames:
        return next(frames)


@pytest.mark.usefixtures("trust")
def test_an_unknown_certificate_is_refused_only_on_request(url):
    assert first_frame(url).time_s == 0
    with pytest.raises(SentinelError, match="certificate is not trusted"):
        first_frame(url, check_certificate=True)


@pytest.mark.parametrize(
    "trusted", [AUTHORITY.cert_pem, CERTIFICATE.cert_chain_pems[0]], ids=["authority", "own"]
)
def test_a_trusted_certificate_passes_only_for_the_host_that_it_names(url, trust, trusted):
    trust(trusted)
    assert first_frame(url, check_certificate=True).time_s == 0
    with pytest.raises(SentinelError, match="for another name"):
        first_frame(url.replace("127.0.0.1", "localhost"), check_certificate=True)


@pytest.mark.parametrize("url", ["https"], indirect=True)
def test_a_camera_may_redirect_to_its_encrypted_address(url):
    with web_server(lambda asked: asked.reply(b"", 302, {"Location": url})) as plain:
        assert first_frame(plain).time_s == 0


def test_an_unencrypted_camera_cannot_be_said_to_be_checked():
    with pytest.raises(ValidationError, match="Only an rtsps:// or https:// address"):
        Camera(id="door", url="rtsp://127.0.0.1/main", check_certificate=True)
