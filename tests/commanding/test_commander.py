"""From simulated pictures to commands."""

from dataclasses import replace

import pytest

from sentinel.commands import HOVER, Command, Prompt
from sentinel.config.camera import Camera
from sentinel.config.commands import Commands
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.gestures.body.model import BodyModel
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.pilot import ORANGE
from sentinel.simulation.arms.tasks import Pointing, instructing
from sentinel.video.frame import Frame
from tests.support.footage import alerts, perception

pytestmark = pytest.mark.usefixtures("shared")

PERSON = 5102


def frames_of(scene, until_s=None):
    until_s = until_s or scene.duration_s - 3
    return [Frame.from_rgb(at, scene.render(at)) for at in scene.frame_times() if at < until_s]


def watched(frames, **settings):
    """The commands, the prompts and the alerts."""
    camera = Camera(id="drone", url="0", commands=Commands.model_validate(settings))
    pipeline = Pipeline(perception(), Config().rules_for(camera)[1:], commands=camera.commands)
    events = [event for frame in frames for event in pipeline.step(frame)]
    news = pipeline.take_commands()
    commands, prompts = ([it for it in news if isinstance(it, kind)] for kind in (Command, Prompt))
    return commands, prompts, alerts(events)


@pytest.fixture(scope="module")
def disputed():
    """The operator spreads their arms, while someone without gloves calls for help."""
    return frames_of(instructing(PERSON, ["move_away"], bystander=["i_need_help"], fps=6))


def test_only_the_gloved_person_commands_and_anyone_raises_an_alert(disputed):
    (command,), _, (alert,) = watched(disputed, single="fr_gesture")
    assert (command.name, command.limits.scene) == ("move_away", "unknown")
    assert alert.gesture.name == "i_need_help"
    assert command.box.iou(alert.gesture.box) < 0.3


def test_gloves_of_another_colour_command_nothing(disputed):
    commands, prompts, _ = watched(disputed, single={"move_away": "go"}, gloves="green")
    assert (commands, [prompt.state for prompt in prompts]) == ([], ["no_operator"])


def test_without_gloves_company_means_hover(disputed):
    commands, *_ = watched(disputed, single={"move_away": "go"}, gloves="none")
    assert [(it.name, it.reason) for it in commands] == [(HOVER, "two_operators")]


def test_a_second_pair_of_gloves_means_hover():
    scene = instructing(PERSON, ["move_away"], bystander=[], bystander_gloves=ORANGE, fps=5)
    commands, *_ = watched(frames_of(scene), single={"move_away": "go"})
    assert [(it.name, it.reason) for it in commands] == [(HOVER, "two_operators")]


def test_losing_the_operator_means_hover_and_drops_the_task():
    scene = instructing(PERSON, [Pointing(270)], fps=6)
    gone = frames_of(replace(scene, actors=()), 7)
    frames = frames_of(scene, 4) + [frame for frame in gone if frame.time_s >= 4]
    commands, prompts, _ = watched(frames, tasks=True, heading=100)
    assert [(it.name, it.reason) for it in commands] == [(HOVER, "operator_lost")]
    assert prompts[-2].given == (("direction", "10° from north"),)
    assert (prompts[-1].state, prompts[-1].given) == ("no_operator", ())


def test_a_recogniser_rests_once_its_part_is_given(monkeypatch):
    ran_s, probabilities = {}, BodyModel.probabilities

    def noted(model, poses, other=()):
        ran_s[model.path.stem] = poses[-1].time_s
        return probabilities(model, poses, other)

    monkeypatch.setattr(BodyModel, "probabilities", noted)
    scene = instructing(PERSON, ["mapping", 4], fps=6)
    _, prompts, _ = watched(frames_of(scene), tasks=True)
    assert prompts[-1].given == (("task", "map area"), ("distance", "40 m"))
    assert ran_s["firefighter"] < scene.actors[0].arms.bouts[1].start_s < ran_s["fr_gesture"]


def test_a_gesture_that_no_model_knows_is_refused():
    with pytest.raises(SentinelError, match='"salute", which no body model knows'):
        watched([], single={"salute": "go"})
