import pytest

from sentinel.cli.checkup.cluster import check_room
from sentinel.config.site import Config
from sentinel.workers.cluster.connection import Member
from tests.support.command import sentinel
from tests.support.mediamtx import free_port
from tests.support.ray import TOKEN

MACHINES = [Member("head", {}), Member("a", {"CPU": 8, "GPU": 1}), Member("b", {"CPU": 3})]


@pytest.mark.parametrize(("cameras", "level"), [(8, "ok"), (9, "warning"), (49, "problem")])
def test_room_is_counted_in_whole_workers_on_each_machine(cameras, level):
    verdict = check_room(Config(), MACHINES, cameras)
    assert verdict.level == level
    assert "room for 48 cameras, and for 8 without" in verdict.text


def test_cameras_on_a_gpu_have_room_only_where_there_is_one():
    verdict = check_room(Config(recognition={"device": "cuda"}), MACHINES, 1)
    assert "room for 32 cameras, and for 0 without" in verdict.text


def test_a_head_that_is_down_is_told_once_and_not_for_each_camera(tmp_path):
    (config := tmp_path / "config.yaml").write_text(
        f"cluster: {{address: '127.0.0.1:{free_port()}'}}\nserver: {{port: 0}}\n"
        "cameras: [{id: door, url: door.mp4}]\nrecognition: {detector: mediapipe}"
    )
    with sentinel("doctor", "--config", config, RAY_AUTH_TOKEN=TOKEN) as doctor:
        assert doctor.process.wait(180) == 1
        assert "problem Cluster: The cluster's head cannot be reached" in doctor.out
        assert "Problems: 1." in doctor.out
