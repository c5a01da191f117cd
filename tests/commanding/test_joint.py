"""From a video file, through the pipeline, to a command."""

import json
from dataclasses import replace

import pytest
from pydantic import ValidationError

from sentinel.commands import Command
from sentinel.config.commands import Commands
from sentinel.config.joint import ACTIONS, Joint
from sentinel.config.recognition import Recognition, Rule
from sentinel.errors import SentinelError
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.pilot import NEAR_MISSES
from sentinel.simulation.recording import write_video
from sentinel.training.body.learners import train_body
from sentinel.training.vocabularies.projected import projected_take
from sentinel.training.vocabularies.syllabus import VOCABULARIES
from sentinel.video.files import VideoFile
from tests.support.pilots import coded, enrolled, scene_of


@pytest.fixture(scope="module")
def perception(shared):
    return Perception.load(Recognition())


@pytest.fixture(scope="module")
def enrolment(shared, tmp_path_factory):
    return enrolled(tmp_path_factory.mktemp("pilot"))


@pytest.fixture
def camera(perception, enrolment):
    def start(**joint):
        commands = Commands(joint=Joint(**{"enrolment": str(enrolment)} | joint))
        return Pipeline(perception, [Rule(gesture="two_arm_wave", count=1)], commands=commands)

    return start


@pytest.fixture
def watch(camera, tmp_path):
    def commands_in(scene, times=1, **joint):
        pipeline = camera(**joint)
        write_video(scene, tmp_path / "clip.mp4")
        for turn in range(times):
            with VideoFile(tmp_path / "clip.mp4") as video:
                for frame in video:
                    frame.time_s += turn * (scene.duration_s + 0.2)
                    assert pipeline.step(frame) == [], "It passed for the two-arm wave."
        return [(it.name, it.reason) for it in pipeline.take_commands() if isinstance(it, Command)]

    return commands_in


@pytest.mark.parametrize(
    ("code", "name"), [("g5a1", "fly_up"), ("g1a3", "speed_up"), ("g3a5", "circle")]
)
def test_an_action_and_a_hand_shape_give_their_command(watch, code, name):
    assert watch(coded(code)) == [(name, "gesture")]


def test_a_command_survives_the_new_track_that_spread_arms_can_begin(watch):
    assert watch(coded("g3a3"), codebook={"g3a3": "drop_line"}) == [("drop_line", "gesture")]


def test_a_command_is_given_once_however_long_it_is_held_and_again_after_a_rest(watch):
    assert watch(coded("g2a4", duration_s=6), times=2) == [("fly_right", "gesture")] * 2


def test_a_code_gives_only_hover_until_the_user_gives_it_a_command(watch):
    assert watch(coded("g4a6")) == [("hover", "unsure")]
    assert watch(coded("g4a6"), codebook={"G4A6": "drop_line"}) == [("drop_line", "gesture")]


def test_a_pair_that_is_no_code_gives_hover(watch):
    assert watch(coded("g4a1")) == [("hover", "unsure")]


@pytest.mark.parametrize("movement", [*NEAR_MISSES, "one_arm_wave", "dance"])
def test_other_movements_of_the_operator_give_no_command(watch, movement):
    assert set(watch(scene_of(movement))) <= {("hover", "unsure")}


def test_a_users_own_model_and_shapes_take_their_places_from_the_settings(
    watch, enrolment, tmp_path
):
    own = dict(zip(ACTIONS, "fedcba", strict=True))
    lessons = VOCABULARIES["actions"].lessons(range(2000, 2012), 0)
    takes = [projected_take(replace(lesson, label=own[lesson.label])) for lesson in lessons]
    train_body("skeleton-svm", takes, tmp_path / "own.onnx")
    renamed = tmp_path / "own.json"
    renamed.write_text(enrolment.read_text().replace('"rock"', '"fist"'))
    joint = {"model": str(tmp_path / "own.onnx"), "actions": tuple(own.values())}
    joint |= {"enrolment": str(renamed), "shapes": (*SHAPES[:3], "fist", *SHAPES[4:])}
    assert watch(coded("g4a4"), **joint) == [("rotate_right", "gesture")]


@pytest.mark.parametrize(
    ("joint", "message"),
    [
        ({"model": "firefighter.onnx"}, r'not know the action "arm_up".*mapping.*joint\.actions'),
        ({"model": "signal_for_help.onnx"}, "is not a body model"),
        ({"enrolment": "nowhere.json"}, "nowhere.json.* cannot be read"),
    ],
)
def test_an_unsuitable_model_or_enrolment_is_refused(camera, joint, message):
    with pytest.raises(SentinelError, match=message):
        camera(**joint)


def test_an_enrolment_that_lacks_a_shape_is_refused(camera, enrolment, tmp_path):
    stored = json.loads(enrolment.read_text())
    del stored["shapes"]["rock"]
    (tmp_path / "five.json").write_text(json.dumps(stored))
    with pytest.raises(SentinelError, match=r'five\.json" lacks the shape "rock"'):
        camera(enrolment=str(tmp_path / "five.json"))


@pytest.mark.parametrize(
    ("joint", "message"),
    [
        ({"codebook": {"g1a2": "go"}}, "both odd or both even"),
        ({"codebook": {"g7a1": "go"}}, "is not a code"),
        ({"actions": list("abcde")}, "six different names"),
        ({"shapes": list("abcdea")}, "six different names"),
    ],
)
def test_settings_that_break_the_rings_are_refused(joint, message):
    with pytest.raises(ValidationError, match=message):
        Joint(enrolment="ana.json", **joint)
