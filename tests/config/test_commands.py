import pytest

from sentinel.config.loading import load_config
from sentinel.errors import SentinelError


def loaded(tmp_path, commands, sensor="rgb"):
    path = tmp_path / "config.yaml"
    camera = f"{{id: drone, url: a.mp4, sensor: {sensor}, commands: {commands}}}"
    path.write_text(f"cameras:\n  - {camera}\n")
    return load_config(path)


def test_calls_for_help_raise_alerts_beside_the_usual_rules(tmp_path):
    config = loaded(tmp_path, "{single: fr_gesture}")
    counts = {rule.gesture: rule.count for rule in config.rules_for(config.cameras[0])}
    assert counts == {"signal_for_help": 3, "two_arm_wave": 3, "i_need_help": 1, "emergency": 1}


def test_files_are_found_beside_the_configuration(tmp_path):
    commands = loaded(tmp_path, "{joint: {enrolment: a.json}, scene_model: m/s.onnx}")
    commands = commands.cameras[0].commands
    assert commands.joint.enrolment == str(tmp_path / "a.json")
    assert commands.scene_model == str(tmp_path / "m" / "s.onnx")


@pytest.mark.parametrize(
    ("commands", "sensor", "advice"),
    [
        ("{gloves: orange}", "rgb", "Say which commands"),
        ("{tasks: true, gloves: beige}", "rgb", "Give one of red, orange"),
        ("{tasks: true, gloves: '#e0b090'}", "rgb", "too dull"),
        ("{tasks: true, gloves: }", "rgb", "Put quotes around a colour"),
        ("{tasks: perhaps}", "rgb", "true or false"),
        ("{single: police}", "rgb", "firefighter or fr_gesture"),
        ("{single: firefighter, tasks: true}", "rgb", "both a single command and part of a task"),
        ("{tasks: {cancel: mapping}}", "rgb", "two meanings"),
        ("{tasks: true, fence: {latitude: 3}}", "rgb", "both latitude and longitude"),
        ("{tasks: true, scene: woods, scene_model: a.onnx}", "rgb", "not both"),
        ("{single: firefighter}", "thermal", "set gloves to none"),
        ("{tasks: true, gloves: none}", "depth", "cannot read hands"),
    ],
)
def test_mistakes_are_explained(tmp_path, commands, sensor, advice):
    with pytest.raises(SentinelError, match=f"line 2.*{advice}"):
        loaded(tmp_path, commands, sensor)
