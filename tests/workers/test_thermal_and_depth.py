"""Thermal and depth recordings and cameras, from a file to an alert."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from sentinel.cli.checkup.vision import check_models
from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.simulation.arms.operators import LENSES, operator
from sentinel.simulation.imaging.depth import DepthCamera
from sentinel.simulation.recording import write_depth, write_thermal
from sentinel.store.footage.notes import Ended
from sentinel.video.survey import survey
from sentinel.workers.batch import Batch
from sentinel.workers.connecting import connect
from sentinel.workers.footage.observer import observe, prepare
from sentinel.workers.footage.pieces import Entrance, Video
from sentinel.workers.footage.planning import plan_each
from sentinel.workers.footage.stitcher import Stitcher
from tests.support.batches import offline_config, videos
from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.footage import alerts, gestures
from tests.support.sensors import thermal_room, write_counts, write_pictures
from tests.support.waiting import until


def waver(kind):
    options = {"start_s": 0.5, "duration_s": 4.5, "distance_m": (3, 4)}
    return operator(6002, "two_arm_wave", lens=LENSES[kind], **options)


def analyse(sensor, *paths):
    with Batch(videos(*paths), offline_config(footage={"sensor": sensor})) as batch:
        return list(batch)


def assert_one_wave_alert(found):
    assert [alert.gesture.name for alert in alerts(found)] == ["two_arm_wave"]
    assert found[-1] == Ended("done")
    assert found[-2].dark_s == found[-2].too_dark == 0


@pytest.mark.parametrize("hot", ["white", "black"])
@pytest.mark.parametrize("bits", [8, 16])
def test_a_wave_on_thermal_video_raises_an_alert(shared, tmp_path, bits, hot):
    write_thermal(waver("thermal"), path := tmp_path / "wave.mkv", bits, hot)
    assert_one_wave_alert(analyse("thermal-black-hot" if hot == "black" else "thermal", path))


@pytest.fixture(scope="module")
def depth_video(tmp_path_factory):
    write_depth(waver("depth"), path := tmp_path_factory.mktemp("depth") / "wave.mkv")
    return path


def test_a_wave_on_depth_video_raises_an_alert_and_no_hand_counts_as_read(depth_video):
    assert_one_wave_alert(found := analyse("depth", depth_video))
    assert found[-2].unreadable == found[-2].people == 1


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """Six waves in a folder of depth pictures, at 7 a second."""
    scene = waver("depth")
    rendered = [DepthCamera(scene).render(time_s) for time_s in scene.frame_times()]
    return write_pictures(tmp_path_factory.mktemp("depth") / "take", rendered * 2)


def test_analyze_reads_a_folder_of_depth_pictures(pictures):
    with sentinel("analyze", pictures, "--sensor", "depth", "--fps", 7, "--json") as command:
        assert command.process.wait(300) == 0
        kinds = [json.loads(line)["type"] for line in command.out.splitlines()]
        assert "signal_for_help cannot be seen" in command.log
    assert (kinds.count("gesture"), kinds.count("alert")) == (6, 1)


def test_waves_across_a_seam_give_the_same_alert_as_in_one_pass(pictures, subtests):
    config = offline_config(footage={"sensor": "depth"})
    (plan,) = plan_each([Video(pictures, "take", 7)], 1, 1)

    def stitched(*pieces):
        stitcher = Stitcher(plan.reels, config)
        observations = (each for piece in pieces for each in observe(piece, config))
        return [each for observation in observations for each in stitcher.take(observation)]

    (piece,), places = plan.pieces, survey(pictures, "take", 7).bookmarks
    whole = stitched(piece)
    for place, seam_s in zip(places[:3], (4, 9, 11), strict=True):
        with subtests.test(seam_s=seam_s):
            later = replace(piece, entrance=Entrance(place.time_s, 0, place), from_s=seam_s)
            pieced = stitched(replace(piece, until_s=seam_s), later)
            times_s = [[each.time_s for each in gestures(found)] for found in (whole, pieced)]
            assert times_s[1] == pytest.approx(times_s[0], abs=0.4)
            assert len({gesture.track for gesture in gestures(pieced)}) == 1
            assert len(alerts(pieced)) == len(alerts(whole)) == 1


def test_a_file_of_another_sensor_fails_by_name_and_the_rest_are_read(tmp_path):
    deep = write_counts(tmp_path / "deep.mkv", [thermal_room()] * 3)
    plain = write_clip(tmp_path / "plain.mp4")
    for sensor, problem in (("rgb", '"deep.mkv" has 16-bit'), ("depth", '"plain.mp4" has no dist')):
        ends = [each for each in analyse(sensor, deep, plain) if isinstance(each, Ended)]
        assert sorted(end.state for end in ends) == ["done", "failed"]
        assert any(problem in (end.problem or "") for end in ends)


def test_a_camera_of_another_sensor_says_so_when_it_connects(tmp_path):
    path = write_counts(tmp_path / "deep.mkv", [thermal_room()] * 3)
    with pytest.raises(SentinelError, match="The camera has 16-bit grey pictures"):
        next(connect(Camera(id="yard", url=str(path))))


def test_depth_with_rules_only_for_hands_is_refused():
    with pytest.raises(SentinelError, match="Add a rule for two_arm_wave"):
        prepare(offline_config(footage={"sensor": "depth"}, rules=[Rule()]))


def test_work_done_for_one_sensor_is_not_resumed_for_another():
    names = ("rgb", "thermal", "thermal-black-hot")
    assert len({repr(prepare(offline_config(footage={"sensor": name}))) for name in names}) == 3


def test_a_depth_camera_under_watch_raises_an_alert_with_a_snapshot(depth_video, tmp_path):
    camera = Camera(id="bay", url=str(depth_video), sensor="depth")
    with running(offline_config(server={"port": 0}, cameras=[camera]), tmp_path, print) as service:
        service.supervisor.start()
        alert, *_ = until(service.site.alerts.current, 180)
        jpeg = service.site.alerts.snapshot(alert.id)
    assert alert.gesture == "two_arm_wave"
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).std() > 20


def test_track_follows_one_person_through_depth_video(depth_video):
    with sentinel("track", depth_video, "--sensor", "depth") as command:
        assert command.process.wait(300) == 0, command.log
        assert {row.split(",")[1] for row in command.out.splitlines()} == {"1"}


def test_doctor_names_a_depth_camera_that_could_raise_no_alert():
    camera = Camera(id="bay", url="0", sensor="depth", rules=[Rule()])
    verdict = check_models(offline_config(), [camera])
    assert verdict.level == "problem"
    assert 'Camera "bay": Depth pictures show no fingers' in verdict.text


def test_track_takes_a_folders_rate_from_fps(pictures):
    with sentinel("track", pictures, "--sensor", "depth", "--fps", 7) as command:
        assert command.process.wait(300) == 0, command.log
        assert {row.split(",")[1] for row in command.out.splitlines()} == {"1"}
