import multiprocessing
import socket

import pytest

from sentinel.config.camera import Camera
from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.workers import inspector
from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.web_server import web_server


def picture(url, **login):
    return inspector.Inspector(Recognition()).picture(Camera(id="lobby", url=url, **login))


def test_a_test_gives_a_picture_or_a_cause_without_the_password(tmp_path, missing, capfd):
    clip = write_clip(tmp_path / "clip.mp4")
    with (
        rtsp_server(missing, login=("me", "hunter2")) as server,
        publishing(clip, f"{server.url}/lobby", loop=True),
    ):
        jpeg, *size = picture(f"{server.url}/lobby", username="me", password="hunter2")
        with pytest.raises(SentinelError, match="refused the login") as refusal:
            picture(f"{server.url}/lobby?key=hunter3", username="me", password="hunter3")
    assert jpeg.startswith(b"\xff\xd8")
    assert size == [96, 64]
    assert "hunter" not in str(refusal.value) + capfd.readouterr().err


def test_a_camera_that_never_answers_is_given_up_and_its_process_ended(monkeypatch):
    monkeypatch.setattr(inspector, "PICTURE_LIMIT_S", 2.0)
    before = multiprocessing.active_children()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"rtsp://127.0.0.1:{silent.getsockname()[1]}/lobby"
        with pytest.raises(SentinelError, match="gave nothing in 2 s"):
            picture(url)
    assert set(multiprocessing.active_children()) <= set(before)


def test_a_playlist_from_a_camera_cannot_name_a_file_of_the_server(tmp_path):
    clip = write_clip(tmp_path / "private.ts")
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile://{clip}\n#EXT-X-ENDLIST\n"
    with (
        web_server(lambda request: request.reply(playlist.encode())) as address,
        pytest.raises(SentinelError, match="sends no video"),
    ):
        picture(f"{address}/list.m3u8")


def test_the_gestures_are_those_of_the_models_and_the_wave():
    assert inspector.Inspector(Recognition()).gestures() == ["signal_for_help", "two_arm_wave"]
