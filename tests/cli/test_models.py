import pytest
from typer.testing import CliRunner

from sentinel.cli.models import app
from sentinel.errors import SentinelError
from sentinel.inference import models
from sentinel.inference.manifest import DEFAULT_YOLO, read_manifest

USUAL = {DEFAULT_YOLO, *read_manifest().mediapipe.files}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "cache_dir", lambda: tmp_path)
    monkeypatch.delenv("SENTINEL_WEIGHTS", raising=False)
    monkeypatch.setenv("SENTINEL_OFFLINE", "1")
    (tmp_path / "models").mkdir()
    for name in USUAL:
        (tmp_path / "models" / name).write_text(name)
    return tmp_path / "models"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_fetch_fills_a_folder_and_can_be_run_again_from_it(tmp_path, monkeypatch):
    site = tmp_path / "usb" / "site"
    monkeypatch.setenv("SENTINEL_WEIGHTS", str(site))
    for _ in range(2):
        run("fetch", site)
        assert {path.name: path.read_text() for path in site.iterdir()} == {n: n for n in USUAL}


def test_fetch_takes_what_it_can_and_fails_for_the_rest(tmp_path):
    with pytest.raises(SentinelError, match=r"(?s)1 of 2 .*yolo11n-pose"):
        run("fetch", tmp_path / "site", "yolo11n-pose.onnx", DEFAULT_YOLO)
    assert [path.name for path in (tmp_path / "site").iterdir()] == [DEFAULT_YOLO]


def test_fetch_names_a_folder_it_cannot_write(cache):
    with pytest.raises(SentinelError, match="cannot be written"):
        run("fetch", cache / DEFAULT_YOLO / "below", DEFAULT_YOLO)


def test_list_shows_licences_and_what_is_missing():
    rows = {line.split()[0]: line for line in run("list").splitlines() if line.strip()}
    assert "AGPL-3.0" in rows[DEFAULT_YOLO]
    assert "not fetched" not in rows[DEFAULT_YOLO]
    assert "not fetched" in rows["yolo11n-pose.onnx"]
