"""The two-arm wave, from pictures to alerts, with the default rules."""

from dataclasses import replace

import numpy as np
import pytest

from sentinel.config.recognition import Recognition, Rule
from sentinel.config.site import Config
from sentinel.events import TWO_ARM_WAVE
from sentinel.inference.work import Work
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.scenes import arm_look_alikes, waving
from sentinel.simulation.recording import write_video
from sentinel.video.files import VideoFile
from sentinel.workers.footage.provenance import describe_method
from tests.support.footage import DEFAULT_RULES, alerts, events_in, frames_of, gestures, perception

WAVE_RULE = Rule(gesture=TWO_ARM_WAVE)
SMALL = (640, 360)


@pytest.fixture(scope="module")
def scene():
    return waving(1, 200, style="full", period_s=1.5, turn_deg=0, start_s=0.5, size=SMALL)


@pytest.fixture(scope="module")
def frames(scene):
    return list(frames_of(scene))


def test_three_waves_raise_an_alert_below_the_hand_signals(scene, frames):
    events = events_in(frames)
    assert [gesture.name for gesture in gestures(events)] == [TWO_ARM_WAVE] * 3
    (alert,) = alerts(events)
    assert alert.priority == "medium"
    assert scene.waves[2].peak_s < alert.gesture.time_s <= scene.waves[2].end_s
    assert alert.gesture.box.iou(scene.truth(alert.gesture.time_s)[0].box) > 0.5


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("style", ["full", "crossed"])
def test_someone_80_px_tall_in_1080p_is_seen_and_shown(style):
    scene = waving(2, 80, style=style, period_s=1.2, start_s=0.5)
    pipeline, events, shown = Pipeline(perception(), DEFAULT_RULES), [], set()
    for frame in frames_of(scene):
        events += pipeline.step(frame)
        shown |= {(view.track, view.progress) for view in pipeline.view()}
    (alert,) = alerts(events)
    assert (alert.gesture.track, (2, 3)) in shown


@pytest.mark.usefixtures("shared")
def test_a_distant_waver_is_found_where_passers_by_widen_the_movement(tmp_path):
    write_video(waving(100, 80, passers_by=4), tmp_path / "street.mp4")
    with VideoFile(tmp_path / "street.mp4") as video:
        assert len(alerts(events_in(video))) == 1


@pytest.mark.usefixtures("shared")
def test_two_wavers_do_not_share_a_count():
    scene = waving(3, 150, waves=2, style="full", period_s=1.5, turn_deg=0, size=SMALL)
    (first,) = scene.actors
    second = replace(
        first, route=replace(first.route, x=1.7 * (-1) ** (scene.truth(0)[0].box.x1 > 320))
    )
    events = events_in(frames_of(replace(scene, actors=(first, second))))
    assert sorted(np.unique([it.track for it in gestures(events)], return_counts=True)[1]) == [2, 2]
    assert alerts(events) == []


@pytest.mark.parametrize("kind", ["one_arm_wave", "hands_up"])
def test_look_alikes_are_no_wave(kind):
    assert events_in(frames_of(arm_look_alikes(1, 200, duration_s=5, kind=kind, size=SMALL))) == []


@pytest.fixture(scope="module")
def boxes_only(shared):
    detector = shared / "models" / "yolov8n_int8_openvino_model"
    return Perception.load(Recognition(detector=str(detector)))


def test_a_detector_of_boxes_alone_still_finds_waves(boxes_only, frames):
    pipeline = Pipeline(boxes_only, [WAVE_RULE])
    assert len(alerts([event for frame in frames for event in pipeline.step(frame)])) == 1


@pytest.mark.parametrize(("rule", "is_used"), [(WAVE_RULE, True), (Rule(), False)])
def test_footage_names_the_models_that_read_its_arms(boxes_only, rule, is_used):
    method = describe_method(boxes_only, Config(rules=(rule,)), [])
    assert ("pose_landmark_full.tflite" in {model.name for model in method.models}) == is_used


def test_arms_and_hands_are_read_only_for_their_rules():
    hands, arms = (perception().for_rules([rule]) for rule in (Rule(), WAVE_RULE))
    assert (len(hands.recognisers), len(hands.body_recognisers)) == (1, 0)
    assert (len(arms.recognisers), len(arms.body_recognisers)) == (0, 1)


def test_a_listed_body_model_runs_only_for_a_rule_that_names_it():
    (model,) = perception().models_for({"mapping"}, ["firefighter.onnx"])
    listed = replace(perception(), body_recognisers=(model,))
    assert model not in listed.for_rules(DEFAULT_RULES).body_recognisers
    assert listed.for_rules([Rule(gesture="mapping")]).body_recognisers == (model,)


def test_a_late_camera_that_declines_glances_still_sees_a_near_waver(frames):
    assert len(alerts(events_in(frames, admits=lambda work: work is not Work.GLANCE))) == 1


@pytest.mark.parametrize(
    ("folder", "waves"), [("two-arm-sweep", 1), ("one-hand-wave", 0), ("hands-up", 0)]
)
def test_real_people(shared, folder, waves):
    for path in sorted((shared / "data/body/clips" / folder).glob("*_1.mp4")):
        with VideoFile(path) as video:
            assert len(gestures(events_in(video, rules=[WAVE_RULE]))) == waves, path
