import socket
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from sentinel.cli import build_app
from sentinel.cli.checkup import machine
from sentinel.cli.checkup.database import read_database
from sentinel.cli.checkup.subscribers import check_subscribers
from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.exposure import exposure
from sentinel.config.loading import load_config
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.database import open_database
from sentinel.store.tables.outbox import DisabledSubscriber
from tests.support.clips import write_clip
from tests.support.postgres import postgres

SECRET = "whsec_" + "c2VjcmV0" * 4


def doctor(tmp_path, settings, mode=0o600):
    config = tmp_path / "config.yaml"
    config.write_text(settings)
    config.chmod(mode)
    return CliRunner().invoke(build_app(), ["doctor", "--config", str(config)])


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def test_a_sound_site_passes_and_nothing_is_made_or_sent(tmp_path, listener, shared):
    write_clip(tmp_path / "door.mp4")
    hook = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    result = doctor(
        tmp_path,
        "cameras: [{id: door, url: door.mp4}]\nserver: {port: 0}\n"
        f"webhooks: [{{id: desk, url: '{hook}', secret: {SECRET}}}]",
    )
    assert result.exit_code == 0, result.output
    for line in ("Camera door: It gives a picture of 96x64", "Subscriber desk", "Models: yolo"):
        assert f"ok      {line}" in result.output
    assert "ok      Capacity: About" in result.output
    assert not (tmp_path / "data").exists()
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_every_fault_is_told_with_its_cure(tmp_path, listener):
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    (tmp_path / "data/sentinel.db").write_text("not a database" * 100)
    result = doctor(
        tmp_path,
        "cameras: [{id: door, url: absent.mp4, password: hunter2}]\n"
        "recognition: {models: [absent.onnx]}\n"
        f"server: {{port: {listener.getsockname()[1]}, https: true, certificate: a, key: b}}",
        mode=0o644,
    )
    lines = [line.removeprefix("problem ") for line in result.output.splitlines()]
    told = dict(line.split(": ", 1) for line in lines if ": " in line)
    cures = {
        "Settings": "chmod o-rwx",
        "Data folder": "chmod go-rwx",
        "Database": "sentinel restore",
        "Port": "Stop the program",
        "HTTPS": "PEM files",
        "Models": "Check its name or path",
        "Camera door": "absent.mp4",
    }
    assert [topic for topic, cure in cures.items() if cure not in told[topic]] == []
    assert result.exit_code == 1
    assert "hunter2" not in result.output


def test_subscribers_that_cannot_be_reached_are_found_without_sending(tmp_path):
    hook = {"url": "http://127.0.0.1/", "secret": SECRET}
    config = Config(
        webhooks=[hook | {"id": "gone"}, hook | {"id": "picky", "cameras": ["lobyb"]}],
        notifications=[{"id": "phone", "url": "nosuchservice://hunter2"}],
    )
    with open_database(None, tmp_path) as database, database.writing() as session:
        session.add(DisabledSubscriber(subscriber="gone", disabled_at=datetime.now(UTC)))
    gone, picky, phone = check_subscribers(config, (), read_database(config, tmp_path).failures)
    assert (gone.level, picky.level, phone.level) == ("problem", "warning", "problem")
    assert "lobyb" in picky.text
    assert "hunter2" not in phone.text


def test_bad_settings_are_a_problem(tmp_path):
    result = doctor(tmp_path, "retention: {clips_days: -1}")
    assert result.exit_code == 1
    assert "line 1, retention.clips_days" in result.output


def test_a_running_servers_port_is_no_fault_and_its_pages_cameras_are_found(tmp_path):
    folder = tmp_path / "data"
    with running(Config(server=Server(port=0)), folder, lambda _: None) as service:
        service.site.cameras.add(Camera(id="gate", url="gate.mp4"))
        port = int(service.address.rpartition(":")[2])
        assert machine.check_port(Server(port=port), folder).level == "ok"
        assert [camera.id for camera in read_database(Config(), folder).cameras] == ["gate"]


@pytest.mark.parametrize(("revision", "level"), [("0007", "warning"), ("9999", "problem")])
def test_another_versions_database_is_reported_and_left_alone(tmp_path, revision, level):
    with open_database(None, tmp_path), closing(sqlite3.connect(tmp_path / "sentinel.db")) as raw:
        with raw:
            raw.execute("UPDATE alembic_version SET version_num = ?", [revision])
        assert read_database(Config(), tmp_path).verdict.level == level
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [(revision,)]


def test_a_database_that_cannot_be_reached_is_not_taken_for_a_new_one(tmp_path):
    (tmp_path / "sentinel.db").symlink_to("sentinel.db")
    assert read_database(Config(), tmp_path).verdict.level == "problem"


def test_a_file_for_a_folder_and_a_full_disk_are_problems(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    (verdict,) = machine.check_folder(tmp_path / "file/data", Config())
    assert (verdict.level, "Not a directory" in verdict.text) == ("problem", True)
    monkeypatch.setattr(machine, "RESERVE_BYTES", 1 << 70)
    *_, verdict = machine.check_folder(tmp_path, Config())
    assert (verdict.level, verdict.topic) == ("problem", "Disk")


@pytest.mark.parametrize(
    ("camera", "is_exposed"),
    [
        ("url: 'rtsp://127.0.0.1/a', password: hunter2", True),
        ("url: 'rtsp://me:hunter2@127.0.0.1/a'", True),
        ("url: 'rtsp://me:hun@ter#2@127.0.0.1/a'", True),
        ("url: 'rtsp://127.0.0.1/a', password: '${DOOR}'", False),
        ("url: 'rtsp://me:${DOOR}@127.0.0.1/a'", False),
    ],
)
def test_only_secrets_written_in_a_readable_file_are_exposed(
    tmp_path, monkeypatch, camera, is_exposed
):
    monkeypatch.setenv("DOOR", "hunter2")
    path = tmp_path / "config.yaml"
    path.write_text(f"cameras: [{{id: door, {camera}}}]")
    path.chmod(0o644)
    assert bool(exposure(path, load_config(path))) == is_exposed
    path.chmod(0o640)
    assert exposure(path, load_config(path)) is None


def test_postgresql_is_checked_before_and_after_its_first_start_and_once_gone(tmp_path, missing):
    with postgres(missing) as url:
        config = Config(database={"url": url})
        assert "tables will be made" in read_database(config, tmp_path).verdict.text
        with open_database(url, tmp_path):
            assert "up to date" in read_database(config, tmp_path).verdict.text
    assert read_database(config, tmp_path).verdict.level == "problem"
