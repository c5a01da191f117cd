"""Whether the rules and models suit a sensor. A camera that can raise no alert must say so."""

from collections.abc import Sequence

from sentinel.commanding import commander_for
from sentinel.config.camera import Camera
from sentinel.config.recognition import Rule
from sentinel.config.sensor import Sensor
from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE
from sentinel.gestures.body.model import BodyModel
from sentinel.inference.work import admit_all
from sentinel.perception import Perception, gestures_of


def check_suitability(perception: Perception, rules: Sequence[Rule], sensor: Sensor) -> list[str]:
    """Gives warnings. Raises SentinelError if a model is lacking, or no rule can be met."""
    models = perception.for_rules(rules).for_sensor(sensor)
    if models.body_recognisers:
        _check_arm_detector(models)
    readable = gestures_of([*models.recognisers, *models.body_recognisers])
    unreadable = [rule.gesture for rule in rules if rule.gesture not in readable]
    blind = f"Depth pictures show no fingers, so {' and '.join(unreadable)} cannot be seen."
    if rules and len(unreadable) == len(rules):
        raise SentinelError(f"{blind} Add a rule for {TWO_ARM_WAVE} or another body gesture.")
    return ([blind] if unreadable else []) + [
        f'"{model.path.name}" was trained on {" and ".join(model.sensors)} pictures, '
        f"and may do badly on {sensor.kind}."
        for model in models.body_recognisers
        if isinstance(model, BodyModel) and _is_untried(model, sensor)
    ]


def check_commands(perception: Perception, camera: Camera) -> None:
    """Raises SentinelError if a model or an enrolment for its commands is lacking."""
    try:
        if camera.commands:
            commander_for(camera.commands, perception.for_sensor(camera.sensor), admit_all)
    except SentinelError as error:
        raise SentinelError(f'Camera "{camera.id}": {error}') from None


def _check_arm_detector(models: Perception) -> None:
    try:
        models.load_arm_detector()
    except SentinelError as error:
        raise SentinelError(
            f'The detector "{models.detector.name}" gives no joints, so body gestures such as '
            f"{TWO_ARM_WAVE} need MediaPipe's pose models. {error}"
        ) from None


def _is_untried(model: BodyModel, sensor: Sensor) -> bool:
    return bool(model.sensors) and not any(name.startswith(sensor.kind) for name in model.sensors)
