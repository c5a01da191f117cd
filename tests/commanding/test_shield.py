"""Commands that fail leave the camera's distress alerts alone."""

from functools import partial

import pytest

from sentinel.commanding.interpreter import Interpreter
from sentinel.commanding.shield import RETRY_S, Shield
from sentinel.commands import HOVER
from sentinel.config.commands import Commands
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.tasks import instructing
from sentinel.video.frame import Frame
from tests.support.footage import alerts, perception

pytestmark = pytest.mark.usefixtures("shared")


@pytest.fixture(scope="module")
def call_for_help():
    scene = instructing(5102, ["i_need_help"], fps=6)
    return [Frame.from_rgb(at, scene.render(at)) for at in scene.frame_times() if at < 4]


def watching(frames, **settings):
    commands, shielded = Commands(single="fr_gesture", **settings), partial(Shield, "field")
    pipeline = Pipeline(
        perception(), commands.alert_rules, commands=commands, make_commander=shielded
    )
    (alert,) = alerts([event for frame in frames for event in pipeline.step(frame)])
    assert alert.gesture.name == "i_need_help"
    return pipeline


def test_a_damaged_model_stops_only_the_commands_and_is_named(call_for_help, tmp_path, caplog):
    (model := tmp_path / "own.onnx").write_text("not a model")
    hover, prompt = watching(call_for_help, models=[str(model)]).take_commands()
    assert (hover.name, prompt.state) == (HOVER, "failed")
    assert "own.onnx" in prompt.refusal
    assert '"field" takes no commands' in caplog.text


def test_a_failure_while_reading_gives_one_hover_and_is_tried_again(call_for_help, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Interpreter, "read", lambda *_: 1 / 0)
        pipeline = watching(call_for_help)
    *_, hover, prompt = pipeline.take_commands()
    assert (hover.name, hover.reason, prompt.state) == (HOVER, "camera_lost", "failed")
    later = call_for_help[0].copy()
    later.time_s = 4 + RETRY_S
    pipeline.step(later)
    assert pipeline.take_commands()[-1].state != "failed"
