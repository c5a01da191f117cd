"""Joining a real cluster, and analysing footage on it."""

import json
import os
import shutil
import signal
import socket
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from sentinel.config.cluster import Cluster
from sentinel.config.footage import Footage
from sentinel.inference.models import find_model
from sentinel.store.database import open_database
from sentinel.store.footage.archive import Archive
from sentinel.workers.footage.playback import cut_in_child
from sentinel.workers.footage.runner import Runner
from tests.support.batches import RATE, analyse, offline_config, signalling_images, write_images
from tests.support.command import sentinel
from tests.support.footage import alerts
from tests.support.ray import loopback_cluster
from tests.support.waiting import until


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster("--no-cameras", "--jobs", 1) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A folder of two files that each end with a signal, and the alert that one machine finds."""
    empty, signalling = signalling_images()
    folder = tmp_path_factory.mktemp("footage")
    first = write_images(folder / "a.mp4", [empty] * 10 * RATE + signalling)
    shutil.copy(first, folder / "b.mp4")
    (alert,) = alerts(analyse(first))
    return folder, alert.gesture


@pytest.fixture
def analyze(cluster, footage, tmp_path):
    detector, config = offline_config().recognition.detector, tmp_path / "config.yaml"
    config.write_text(
        f"cluster: {{address: '{cluster.address}'}}\nrecognition: {{detector: {detector}}}"
    )
    return lambda: sentinel("analyze", footage[0], "--json", "--config", config)


def alerts_in(command):
    events = map(json.loads, command.out.splitlines())
    return [(Path(it["source"]).name, it["time"]) for it in events if it["type"] == "alert"]


def logs_under_way(tmp_path):
    texts = [log.read_text() for log in tmp_path.glob("data/footage/unfinished/*/*.jsonl")]
    return sum("Look" in text and "PieceEnd" not in text for text in texts)


def tasks_on(cluster, name):
    found = []
    for process in cluster.processes(name):
        with suppress(psutil.NoSuchProcess):
            if "observe" in " ".join(process.cmdline()):
                found.append(process)
    return found


def refusal(*arguments, **environment):
    with sentinel("cluster", *arguments, **environment) as command:
        assert (command.process.wait(180), command.out) == (1, "")
        assert "Traceback" not in command.log
        return command.log


def test_the_head_listens_only_at_its_address_and_runs_nothing_that_calls_out(cluster):
    processes = cluster.processes("head")
    sockets = [each for process in processes for each in process.net_connections()]
    addresses = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
    assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert not any("dashboard.py" in " ".join(process.cmdline()) for process in processes)


def test_a_machine_needs_the_heads_token(cluster):
    assert "refused the token" in refusal("join", cluster.address, RAY_AUTH_TOKEN="guess")
    assert "token cannot be read" in refusal("join", cluster.address, RAY_AUTH_TOKEN="")


def test_without_the_extra_it_says_what_to_install(cluster, tmp_path):
    (tmp_path / "ray.py").write_text("raise ModuleNotFoundError")
    assert "[cluster]" in refusal("join", cluster.address, PYTHONPATH=str(tmp_path))


def test_a_machine_needs_the_heads_version(cluster, tmp_path):
    (tmp_path / "sentinel_alerts-9.9.dist-info").mkdir()
    (tmp_path / "sentinel_alerts-9.9.dist-info/METADATA").write_text("Version: 9.9\n")
    assert "and this one has 9.9" in refusal("join", cluster.address, PYTHONPATH=str(tmp_path))


def test_a_head_makes_a_private_token_and_names_a_port_that_is_taken(tmp_path):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert "already in use" in refusal("head", address, RAY_AUTH_TOKEN="")
        assert "head cannot be reached" in refusal("join", address, RAY_AUTH_TOKEN="")
    assert (tmp_path / "data/cluster-token").stat().st_mode & 0o777 == 0o600


def test_a_folder_gives_the_same_alerts_when_a_machine_dies_midway(
    cluster, footage, analyze, tmp_path
):
    cluster.add("doomed", "--cores", 1)
    with analyze() as command:
        (task,) = until(lambda: tasks_on(cluster, "doomed"), 180)
        until(lambda: task.nice() == 19 and logs_under_way(tmp_path), 180)
        assert tasks_on(cluster, "doomed")
        cluster.kill("doomed")
        assert command.process.wait(600) == 0
        time_s = round(footage[1].time_s, 3)
        assert alerts_in(command) == [("a.mp4", time_s), ("b.mp4", time_s)]


def test_ctrl_c_ends_the_tasks_and_the_next_run_goes_on(cluster, footage, analyze, tmp_path):
    with analyze() as command:
        command.wait_for('"alert"')
        os.killpg(command.process.pid, signal.SIGINT)
        assert command.process.wait(180) != 0
        assert "Traceback" not in command.log
        until(lambda: not tasks_on(cluster, "head"), 180)
    # Only results that are reused can bear this mark.
    for log in tmp_path.glob("data/footage/unfinished/*/*.jsonl"):
        log.write_text(log.read_text().replace('"confidence": 0.', '"confidence": 0.7000'))
    with analyze() as command:
        assert command.process.wait(600) == 0
        assert [name for name, _ in alerts_in(command)] == ["a.mp4", "b.mp4"]
        assert json.loads(command.out.splitlines()[0])["confidence"] == 0.7


def test_a_machine_with_other_models_is_refused(cluster, analyze, tmp_path):
    (weights := tmp_path / "weights").mkdir()
    for model in Path(os.environ.get("SENTINEL_WEIGHTS", weights)).iterdir():
        (weights / model.name).symlink_to(model)
    # It is the same network, with a field that no reader knows.
    model = find_model("signal_for_help.onnx")
    (weights / model.name).write_bytes(model.read_bytes() + b"\xf8\x07\x00")
    cluster.add("odd", "--cores", 1, SENTINEL_WEIGHTS=str(weights))
    with analyze() as command:
        assert command.process.wait(600) == 1
        assert "models differ from another machine's (signal_for_help.onnx)" in command.log
    cluster.kill("odd")


def test_a_recording_that_is_picked_on_the_footage_page_runs_there(cluster, footage, tmp_path):
    folder, gesture = footage
    config = offline_config(
        cluster=Cluster(address=cluster.address), footage=Footage(folders=(folder,))
    )
    # A busy machine would leave the job's own process no time.
    with (
        patch("sentinel.workers.footage.child.lower_priority"),
        open_database(None, tmp_path) as db,
    ):
        archive = Archive(db, tmp_path, config.footage, cut_in_child)
        with closing(Runner(archive, config, tmp_path)):
            picked = archive.pick(str(folder / "a.mp4"), "operator", None).id
            until(lambda: tasks_on(cluster, "head"), 180)
            until(lambda: archive.recordings.get(picked).state != "running", 600)
        (mark,) = archive.recordings.marks(picked, 0, 10)
    assert mark.end_s == pytest.approx(gesture.time_s, abs=0.001)
