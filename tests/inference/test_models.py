import dataclasses
import hashlib
import io
import subprocess
import sys
import zipfile

import pytest

from sentinel.inference import models
from sentinel.inference.manifest import Manifest, read_manifest
from sentinel.inference.models import ModelUnavailableError, find_model
from tests.support.mediamtx import free_port
from tests.support.web_server import web_server

YOLO = "yolov8n-pose.onnx"
PALM = "palm_detection_lite.tflite"
WHEEL = "mediapipe-0.10.21-py3-none-any.whl"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "cache_dir", lambda: tmp_path)
    monkeypatch.setenv("SENTINEL_WEIGHTS", str(tmp_path / "own"))
    monkeypatch.setenv("SENTINEL_OFFLINE", "1")
    for folder in ("own", "models"):
        (tmp_path / folder).mkdir()
    return tmp_path / "models"


@pytest.fixture
def publish_at(monkeypatch):
    """Goes online, with a loopback address as both YOLO's publisher and the package index."""

    def redirect(url, sha256=""):
        real = read_manifest()
        manifest = Manifest(
            dataclasses.replace(real.yolo, url=url),
            dataclasses.replace(real.mediapipe, sha256=sha256),
        )
        monkeypatch.setattr(models, "read_manifest", lambda: manifest)
        monkeypatch.delenv("SENTINEL_OFFLINE")
        for name, value in {"NO_INDEX": "1", "FIND_LINKS": f"{url}/{WHEEL}"}.items():
            monkeypatch.setenv(f"PIP_{name}", value)
        monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")

    return redirect


@pytest.fixture(scope="module")
def onnx_bytes(shared):
    return (shared / "models" / YOLO).read_bytes()


@pytest.fixture(scope="module")
def wheel_bytes():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as wheel:
        for member in read_manifest().mediapipe.members:
            wheel.writestr(member, member)
        about = "mediapipe-0.10.21.dist-info"
        wheel.writestr(
            f"{about}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0")
    return content.getvalue()


def kept(cache):
    return {path.name for path in cache.iterdir()} - {".lock"}


def test_a_path_comes_first_then_the_users_folder_then_the_cache(cache, tmp_path):
    for folder in (cache, tmp_path / "own"):
        (folder / YOLO).touch()
        assert find_model(YOLO) == folder / YOLO
    assert find_model(cache / YOLO) == cache / YOLO


def test_shipped_files_are_found_by_name():
    assert find_model("manifest.toml").parent.name == "weights"


def test_offline_the_error_says_where_to_put_the_model(tmp_path):
    with pytest.raises(ModelUnavailableError, match="SENTINEL_OFFLINE") as raised:
        find_model(PALM)
    assert str(tmp_path / "own") in str(raised.value)


@pytest.mark.parametrize("name", ["nonesuch.onnx", "elsewhere/yolov8n-pose.onnx", "../yolov8n.pt"])
def test_an_unknown_name_or_path_is_not_fetched(name):
    with pytest.raises(ModelUnavailableError, match="was not found"):
        find_model(name)


def test_a_download_follows_redirects_shows_progress_and_is_kept(
    publish_at, onnx_bytes, cache, capsys
):
    def answer(request):
        if request.path == "/storage":
            request.reply(onnx_bytes)
        else:
            request.reply(b"", 302, {"Location": "/storage"})

    with web_server(answer) as url:
        publish_at(url)
        assert find_model(YOLO).read_bytes() == onnx_bytes
    assert find_model(YOLO) == cache / YOLO
    assert kept(cache) == {YOLO}
    printed = capsys.readouterr()
    assert printed.out == ""
    assert f"Fetching {YOLO}" in printed.err


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((b"gone", 404), "answered 404"),
        ((b"<html>Accept our terms</html>",), "not that model"),
        ((b"",), "not that model"),
        ((b"half", 200, {"Content-Length": 8}), "broke off"),
    ],
)
def test_a_bad_download_is_named_and_leaves_nothing(publish_at, cache, reply, cause):
    with web_server(lambda request: request.reply(*reply)) as url:
        publish_at(url)
        with pytest.raises(ModelUnavailableError, match=cause):
            find_model(YOLO)
    assert kept(cache) == set()


def test_half_a_model_is_refused_though_it_arrives_whole(publish_at, onnx_bytes):
    with web_server(lambda request: request.reply(onnx_bytes[:5_000_000])) as url:
        publish_at(url)
        with pytest.raises(ModelUnavailableError, match="not that model"):
            find_model(YOLO)


def test_an_unreachable_publisher_is_named(publish_at):
    publish_at(f"http://127.0.0.1:{free_port()}")
    with pytest.raises(ModelUnavailableError, match="could not be reached"):
        find_model(YOLO)


def test_a_checkpoint_is_fetched_by_name(publish_at, shared, cache):
    pytest.importorskip("ultralytics")
    checkpoint = (shared / "models/yolov8n-pose.pt").read_bytes()
    with web_server(lambda request: request.reply(checkpoint)) as url:
        publish_at(url)
        assert find_model("yolov8s-pose.pt") == cache / "yolov8s-pose.pt"


def test_one_wheel_gives_all_its_models(publish_at, wheel_bytes, cache):
    with web_server(lambda request: request.reply(wheel_bytes)) as url:
        publish_at(url, hashlib.sha256(wheel_bytes).hexdigest())
        assert find_model(PALM).read_text().endswith(PALM)
    assert kept(cache) == set(read_manifest().mediapipe.files)


@pytest.mark.parametrize(("status", "cause"), [(200, "wrong SHA-256"), (404, "pip could not")])
def test_a_bad_wheel_is_named_and_leaves_nothing(publish_at, wheel_bytes, cache, status, cause):
    with web_server(lambda request: request.reply(wheel_bytes, status)) as url:
        publish_at(url, sha256="0" * 64)
        with pytest.raises(ModelUnavailableError, match=cause):
            find_model(PALM)
    assert kept(cache) == set()


FETCH_ON_CUE = """
import dataclasses, pathlib, sys
from sentinel.inference import models
real = models.read_manifest()
yolo = dataclasses.replace(real.yolo, url=sys.argv[1])
models.read_manifest = lambda: dataclasses.replace(real, yolo=yolo)
models.cache_dir = lambda: pathlib.Path(sys.argv[2])
print(flush=True)
input()
print(models.find_model(sys.argv[3]).stat().st_size)
"""


def test_two_processes_at_once_download_once(publish_at, onnx_bytes, tmp_path):
    asked = []

    def answer(request):
        asked.append(request.path)
        request.reply(onnx_bytes)

    with web_server(answer) as url:
        publish_at(url)
        command = [sys.executable, "-c", FETCH_ON_CUE, url, tmp_path, YOLO]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
            for process in (one, two):
                process.stdout.readline()
            for process in (one, two):
                process.stdin.write(b"\n")
            sizes = [int(process.stdout.read()) for process in (one, two)]
    assert sizes == [len(onnx_bytes)] * 2
    assert asked == [f"/{YOLO}"]
