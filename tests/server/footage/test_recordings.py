import hashlib
import multiprocessing
import socket
import sqlite3
from contextlib import closing
from datetime import datetime
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from sentinel.geometry import Box
from sentinel.inference.models import find_model
from sentinel.video.files import VideoFile
from tests.support.api import audited, csrf_token, entry_link, signed_in_client
from tests.support.batches import RATE, signalling_images, write_images
from tests.support.clips import write_clip
from tests.support.command import is_running, sentinel
from tests.support.recordings import ended, footage_server, punch_hole, upload, write_counter
from tests.support.waiting import until
from tests.support.web_server import web_server


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def marks_of(client, recording):
    return client.get(f"/api/v1/recordings/{recording['id']}/marks").json["marks"]


def test_an_upload_s_alert_has_its_time_person_and_provenance_and_stays_silent(tmp_path, signaller):
    path, scene = signaller
    hook = {"id": "desk", "url": "http://127.0.0.1:9/", "secret": "whsec_" + "a" * 32}
    with footage_server(tmp_path / "data", {"webhooks": [hook]}) as service:
        client = signed_in_client(service.site, "operator")
        start = "2024-05-06T07:00:00Z"
        recording = ended(client, upload(client, path.read_bytes(), started_at=start).json)
        (alert,) = marks_of(client, recording)
        assert audited(service.site) == [("operator", "recording.uploaded", "clip.mp4")]
    assert (recording["state"], recording["sha256"]) == ("done", sha256(path))
    model = {"name": "signal_for_help.onnx", "sha256": sha256(find_model("signal_for_help.onnx"))}
    assert model in recording["method"]["models"]
    assert (recording["coverage"]["people"], recording["coverage"]["unreadable"]) == (1, 0)
    folds = alert["signal"]["folds"]
    closed_s = [fold.closed_s for fold in scene.signals[0].folds]
    assert [fold["time_s"] for fold in folds] == pytest.approx(closed_s, abs=0.4)
    since = datetime.fromisoformat(alert["recorded_at"]) - datetime.fromisoformat(start)
    assert since.total_seconds() == pytest.approx(alert["start_s"])
    with VideoFile(path) as video:
        frame = next(iter(video))
    sides = 2 * (frame.width, frame.height)
    marked = Box(*(edge * side for edge, side in zip(folds[0]["box"], sides, strict=True)))
    assert marked.iou(scene.truth(alert["start_s"])[0].box) > 0.5
    with closing(sqlite3.connect(tmp_path / "data/sentinel.db")) as database:
        for table in ("alerts", "outbox"):
            assert database.execute(f"SELECT * FROM {table}").fetchall() == []


@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile FILE\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nURL/a.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_an_uploaded_playlist_opens_nothing_and_its_name_is_only_text(client, tmp_path, text):
    other, asked = write_clip(tmp_path / "other.ts"), []
    with web_server(asked.append) as url:
        content = text.replace("FILE", str(other)).replace("URL", url)
        recording = ended(client, upload(client, content, "../<b>\0.m3u8").json)
    assert (recording["state"], asked) == ("failed", [])
    assert recording["problem"].startswith('"../<b>\ufffd.m3u8" is not a video')


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(service):
    with httpx.Client(base_url=service.address, trust_env=False) as browser:
        browser.get(entry_link(service.site, "operator"))
        token = csrf_token(browser, "/footage")
        cookie = "; ".join(map("=".join, browser.cookies.items()))
    address = urlsplit(service.address)
    with socket.create_connection((address.hostname, address.port), timeout=10) as connection:
        connection.sendall(
            f"POST /api/v1/footage/uploads?name=a HTTP/1.1\r\nHost: {address.netloc}\r\n"
            f"Cookie: {cookie}\r\nX-CSRFToken: {token}\r\nContent-Length: {10**11}\r\n\r\n".encode()
        )
        answer = connection.makefile().read()
    assert answer.startswith("HTTP/1.1 413")
    assert "limit of 0.01 GB" in answer


def test_a_job_is_cancelled_retried_and_survives_a_restart(tmp_path):
    clip = write_counter(tmp_path / "clip.mp4", 1)
    with footage_server(tmp_path / "data") as service:
        client = signed_in_client(service.site, "operator")
        recording = upload(client, clip.read_bytes()).json
        path = f"/api/v1/recordings/{recording['id']}"
        until(multiprocessing.active_children)
        assert client.post(f"{path}/cancel").json["state"] == "cancelled"
        until(lambda: not multiprocessing.active_children())
        client.post(f"{path}/retry")
        until(multiprocessing.active_children)
    assert not multiprocessing.active_children()
    with footage_server(tmp_path / "data") as service:
        client = signed_in_client(service.site, "operator")
        assert ended(client, recording)["state"] == "done"
        assert client.post(f"{path}/cancel").status_code == 409
        assert client.get(f"{path}/stretches/1.mp4").status_code == 409
        assert client.delete(path).status_code == 204
        assert client.get(path).status_code == 404


def test_a_job_whose_process_dies_fails_and_the_queue_goes_on(tmp_path):
    with footage_server(tmp_path / "data", jobs=1) as service:
        client = signed_in_client(service.site, "operator")
        first, second = (upload(client, b"no video").json for _ in range(2))
        until(multiprocessing.active_children)[0].kill()
        assert "ended unexpectedly" in ended(client, first)["problem"]
        assert "is not a video" in ended(client, second)["problem"]


def test_a_long_job_uses_several_processes_which_end_when_it_is_cancelled(tmp_path):
    empty, _ = signalling_images()
    clip = write_images(tmp_path / "long.mp4", [empty] * 100 * RATE).read_bytes()
    with footage_server(tmp_path / "data", jobs=2) as service:
        client = signed_in_client(service.site, "operator")
        recording = upload(client, clip).json
        path = f"/api/v1/recordings/{recording['id']}"
        job = psutil.Process(until(multiprocessing.active_children)[0].pid)
        crew = until(lambda: len(job.children()) == 2 and job.children(), 180)
        client.post(f"{path}/cancel")
        until(lambda: not any(is_running(each.pid) for each in crew), 180)
        client.post(f"{path}/retry")
        done = ended(client, recording)
    assert (done["state"], done["coverage"]["analysed_s"]) == ("done", 100)


def test_recordings_that_wait_are_analysed_side_by_side(tmp_path):
    clip = write_counter(tmp_path / "clip.mp4", 1).read_bytes()
    with footage_server(tmp_path / "data", jobs=2) as service:
        client = signed_in_client(service.site, "operator")
        recordings = [upload(client, clip).json for _ in range(3)]
        until(lambda: len(multiprocessing.active_children()) == 2, 180)
        assert [ended(client, each)["state"] for each in recordings] == ["done"] * 3
    assert not any((tmp_path / "data/footage/unfinished").iterdir())


def test_a_run_of_the_command_appears_when_a_server_starts(tmp_path):
    clip = punch_hole(write_counter(tmp_path / "holed.mp4", 8))
    before = sha256(clip)
    with sentinel("analyze", clip) as command:
        assert command.process.wait(180) == 1
        assert "damaged from 0:00:02" in command.out
    with footage_server(tmp_path / "data") as service:
        client = signed_in_client(service.site, "operator")
        (recording,) = until(lambda: client.get("/api/v1/recordings").json["recordings"])
        recording = ended(client, recording)
        assert (recording["origin"], recording["state"]) == ("command", "done")
        assert (recording["started_at"], recording["sha256"]) == (None, before)
        assert [mark["kind"] for mark in marks_of(client, recording)] == ["damaged"]
        path = f"/api/v1/recordings/{recording['id']}"
        with client.get(f"{path}/stretches/1.mp4", headers={"Range": "bytes=4-7"}) as part:
            assert (part.status_code, part.data) == (206, b"ftyp")
        client.delete(path)
    assert sha256(clip) == before


def test_an_upload_keeps_an_odd_name_and_is_read_by_its_content(client, tmp_path):
    name = "C:Entrée 12:30 & 100%d #1.M3U8"
    clip = write_clip(tmp_path / "clip.ts")
    recording = ended(client, upload(client, clip.read_bytes(), name).json)
    assert (recording["name"], recording["state"], recording["problem"]) == (name, "done", None)
