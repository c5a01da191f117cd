"""`sentinel serve` on a real Ray cluster, with real models and a real subscriber."""

import json
import pickle
import re
import time
from contextlib import suppress
from datetime import UTC, datetime

import psutil

from sentinel.config.site import Config
from sentinel.workers.cluster.demands import needs, settings_for_actors
from sentinel.workers.pressure import Cut, Pressure
from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.dashboard_client import first_admin, placement
from tests.support.mediamtx import free_port
from tests.support.ray import TOKEN, loopback_cluster
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

PATIENCE_S = 180
SIGNAL = "data/signal/real/three-folds-hand-only.mp4"
EVENTS = ["alert.raised", "camera.lost"]


def raised(receiver):
    return [body["data"]["id"] for body in receiver.bodies if body["type"] == "alert.raised"]


def actor_on(cluster, name):
    for process in cluster.processes(name):
        with suppress(psutil.NoSuchProcess):
            if "CameraActor" in " ".join(process.cmdline()):
                return process
    return None


def test_cameras_outlive_their_machine_and_no_alert_is_lost_or_doubled(shared, tmp_path):
    still = str(write_clip(tmp_path / "still.mp4", rate=5))
    signal = str(shared / SIGNAL)
    with loopback_cluster("--no-cameras") as cluster, receiving() as receiver:
        settings = {
            "cameras": [{"id": "lobby", "url": still}, {"id": "gate", "url": signal}],
            "cluster": {"address": cluster.address, "cores_per_camera": 0.5},
            "workers": {"cameras_per_process": 2},
            "recognition": {"detector": "mediapipe"},
            "webhooks": [{"id": "desk", "url": receiver.url, "secret": SECRET, "events": EVENTS}],
            "alarms": {"fault_after": 1},
            "server": {"port": 0},
        }
        (config := tmp_path / "config.yaml").write_text(json.dumps(settings))
        with sentinel("serve", "--config", config) as server, first_admin(server) as api:

            def sees_a_signal_on(machine):
                count = len(raised(receiver))
                api.delete("cameras/gate/pause")
                until(lambda: placement(api) == {"lobby": machine, "gate": machine}, PATIENCE_S)
                until(lambda: len(raised(receiver)) > count, PATIENCE_S)
                api.put("cameras/gate/pause", json={"minutes": 60}).raise_for_status()

            cluster.add("a", "--cores", 1)
            sees_a_signal_on("a")
            until(lambda: api.get("previews").json()["previews"])
            assert api.post("cameras/lobby/test", json={}).json()["picture"]["width"] == 96

            cluster.kill("a")
            server.wait_for('"lobby" is offline. Waiting for a machine with 1 core free')
            until(lambda: any(body["type"] == "camera.lost" for body in receiver.bodies))
            machines = api.get("machines").json()
            assert [each["name"] for each in machines["machines"] if not each["is_alive"]] == ["a"]
            assert [camera["state"] for camera in machines["unplaced"]] == ["offline", "paused"]

            cluster.add("b", "--cores", 1)
            sees_a_signal_on("b")
            stored = {alert["id"] for alert in api.get("state").json()["alerts"]}
            until(lambda: sorted(raised(receiver)) == sorted(stored))

            with sentinel("doctor", "--config", config) as doctor:
                doctor.wait_for("Capacity: The cluster has room for 2 cameras")

            actor_on(cluster, "b").kill()
            until(lambda: not placement(api), PATIENCE_S)
            until(lambda: placement(api) == {"lobby": "b"}, PATIENCE_S)
            actor = actor_on(cluster, "b")
            server.process.terminate()
            assert server.process.wait(PATIENCE_S) == 0
            until(lambda: not actor.is_running())
            assert not re.search("Traceback|SIGTERM", server.log)


def test_a_server_that_was_frozen_goes_on_with_the_alerts_that_it_missed(shared, tmp_path):
    with loopback_cluster() as cluster:
        settings = {
            "cameras": [{"id": "gate", "url": str(shared / SIGNAL)}],
            "cluster": {"address": cluster.address, "cores_per_camera": 0.1},
            "recognition": {"detector": "mediapipe"},
            "server": {"port": 0},
        }
        (config := tmp_path / "config.yaml").write_text(json.dumps(settings))
        with sentinel("serve", "--config", config) as server:
            server.wait_for('"gate" is (connecting|live)')
            psutil.Process(server.process.pid).suspend()
            # Longer than it waits for a worker or for the head.
            time.sleep(22)
            thawed_at = datetime.now(UTC)
            psutil.Process(server.process.pid).resume()
            with first_admin(server) as api:
                alerts = until(lambda: api.get("state").json()["alerts"], PATIENCE_S)
                assert min(datetime.fromisoformat(it["raised_at"]) for it in alerts) < thawed_at
                until(lambda: placement(api), PATIENCE_S)
            assert "head is lost" not in server.log


def test_the_dashboard_says_why_nothing_is_watched_without_a_head(tmp_path):
    settings = {
        "cameras": [{"id": "lobby", "url": "lobby.mp4"}],
        "cluster": {"address": f"127.0.0.1:{free_port()}"},
        "server": {"port": 0},
    }
    (config := tmp_path / "config.yaml").write_text(json.dumps(settings))
    with (
        sentinel("serve", "--config", config, RAY_AUTH_TOKEN=TOKEN) as server,
        first_admin(server) as api,
    ):
        server.wait_for('"lobby" is offline. The cluster\'s head cannot be reached')
        assert api.get("machines").json()["machines"] == []


def test_an_actor_is_sent_none_of_the_servers_secrets():
    config = Config(
        cameras=[{"id": "lobby", "url": "rtsp://me:hunter2@camera.invalid/"}],
        webhooks=[{"id": "desk", "url": "https://desk.invalid/hunter2", "secret": SECRET}],
        database={"url": "postgresql+psycopg://me:hunter2@database.invalid/sentinel"},
        evidence={
            "after": 9,
            "store": {"bucket": "clips", "access_key": "me", "secret_key": "hunter2"},
        },
    )
    sent = settings_for_actors(config)
    assert sent.evidence.after == 9
    assert not any(word.encode() in pickle.dumps(sent) for word in ("hunter2", SECRET))


def test_a_group_on_a_gpu_reserves_its_share_of_one():
    assert needs(Config(), 8) == (1.6, 0)
    assert needs(Config(recognition={"device": "cuda"}), 8) == (1.6, 0.25)


def test_workers_that_name_the_same_file_share_their_cuts(tmp_path):
    Pressure(tmp_path / "pressure").impose(Cut.GLANCES, 10.0)
    assert Pressure(tmp_path / "pressure").is_in_force(Cut.GLANCES, 9.0)
    assert not Pressure(tmp_path / "other").is_in_force(Cut.GLANCES, 9.0)
