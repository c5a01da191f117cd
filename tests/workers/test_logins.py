"""Camera passwords, against a real RTSP server."""

import base64
from urllib.parse import quote

import pytest

from sentinel.config.editing import edited, page_source
from sentinel.video.live import LoginRefusedError
from sentinel.workers import connecting
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.proxy import rtsp_proxy
from tests.support.waiting import until
from tests.support.watching import watching

PASSWORD = "a@b#c/d%e?f+ g"


@pytest.fixture(scope="module")
def server(missing, tmp_path_factory):
    clip = write_clip(tmp_path_factory.mktemp("logins") / "clip.mp4")
    with (
        rtsp_server(missing, login=("guard", PASSWORD)) as running,
        publishing(clip, f"{running.url}/door", loop=True),
    ):
        yield running


def address(url, password):
    return url.replace("//", f"//guard:{password}@") + "/door"


@pytest.mark.parametrize("typed", [PASSWORD, quote(PASSWORD, safe="")], ids=["raw", "encoded"])
def test_a_password_in_the_address_works_from_the_file_and_from_the_page(server, typed):
    with watching(address(server.url, typed)) as camera:
        assert camera.sees()
    saved = edited(None, {"id": "door", "url": page_source(address(server.url, typed))})
    assert saved.password.get_secret_value() == PASSWORD
    with watching(saved.url, username=saved.username, password=saved.password) as camera:
        assert camera.sees()


@pytest.mark.parametrize("typed", ["a:b/c", "a%3Ab%2Fc"])
def test_a_colon_in_a_password_reaches_the_camera(server, typed):
    """Seen on the wire, since mediamtx lets nobody in with one."""
    with rtsp_proxy(server.url) as proxy, watching(address(proxy.url, typed)):
        until(lambda: proxy.links and b"Authorization" in proxy.links[0].requests)
        assert base64.b64encode(b"guard:a:b/c") in proxy.links[0].requests


def test_a_wrong_password_is_named_and_not_tried_again_and_again(server, monkeypatch):
    monkeypatch.setattr(connecting, "LOGIN_RETRIES_S", (0.1, *connecting.LOGIN_RETRIES_S[1:]))
    with rtsp_proxy(server.url) as proxy, watching(address(proxy.url, "hunter2")) as camera:
        until(lambda: "waits 1 min" in camera.status.detail)
        assert "refused the login" in camera.loses()
        assert len(proxy.links) == 2


def test_a_wrong_password_is_tried_fewer_than_five_times_in_half_an_hour():
    retries, refusal = connecting.Retries(), LoginRefusedError("Refused.")
    periods_s = [retries.after(refusal, -1)[1] for _ in range(4)]
    assert sum(periods_s) > 1800
    retries.after(None, watched_s=1)
    assert retries.after(refusal, -1)[1] == periods_s[0] < 10
