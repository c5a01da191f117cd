"""Tells clips from footage, and measures models on each."""

from collections.abc import Collection, Sequence
from pathlib import Path

from sentinel.config.recognition import Recognition, Rule
from sentinel.config.sensor import Sensor
from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE
from sentinel.gestures.body.model import BodyModel
from sentinel.gestures.model import DEPTH
from sentinel.inference.models import find_model
from sentinel.perception import Perception
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips, published_layout
from sentinel.training.data.listing import is_listing
from sentinel.training.data.protocol import SplitProtocol
from sentinel.training.data.readers import Readers
from sentinel.training.data.splits import split
from sentinel.training.evaluation.clips import Model, judge, labels_of, load_model
from sentinel.training.evaluation.comparison import Trial
from sentinel.training.evaluation.footage import list_footage, measure
from sentinel.training.evaluation.labels import LABELS_FILE, Labels
from sentinel.training.evaluation.report import Report
from sentinel.training.progress import with_progress


def start_report(
    settings: Recognition, rules: Sequence[Rule], gesture: str | None, files: Sequence[str] = ()
) -> Report:
    """For `gesture`, or else the first that a rule names and a model knows, or else any.

    The models in `files` are all measured. Of the configured ones, only that of the gesture is.
    """
    models = [load_model(path) for path in dict.fromkeys(map(find_model, files or settings.models))]
    known: dict[str, Model | None] = {}
    for model in models:
        known = dict.fromkeys(model.classes[1:], model) | known
    if not files:
        known.setdefault(TWO_ARM_WAVE, None)
    if gesture and gesture not in known:
        raise SentinelError(
            f'No model knows the gesture "{gesture}". Use one of {", ".join(known)}, '
            "or name its model with --model."
        )
    named = (rule.gesture for rule in rules if rule.gesture in known)
    gesture = gesture or next(named, models[0].classes[1])
    rule = next((rule for rule in rules if rule.gesture == gesture), Rule(gesture=gesture))
    if chosen := known[gesture]:
        settings = settings.model_copy(update={"models": (str(chosen.path),)})
    return Report(models if files else [chosen] if chosen else [], settings, rule)


def evaluate(
    report: Report,
    roots: Sequence[Path],
    people: Collection[str],
    cache: Path,
    *,
    sensor: str | None = None,
    protocol: SplitProtocol | None = None,
    seed: int = 0,
) -> None:
    """Everything is listed before anything is measured, so that a bad label costs no waiting."""
    clip_sets = [root for root in roots if _holds_clips(root, report.models)]
    if clip_sets and not report.models:
        raise SentinelError(
            f'"{report.rule.gesture}" is built in, and is measured on footage alone. '
            "Name a folder of videos, or a model with --model."
        )

    def tested(model: Model) -> list[Clip]:
        sets = [list_clips(root, depth=model.kind == DEPTH, sensor=sensor) for root in clip_sets]
        if people:
            clips = split([clip for each in sets for clip in each], people, protocol)[1]
        elif protocol:
            # As train saw them: one set, and only the model's sensors.
            own = [_of_own_sensors(each, model) for each in sets]
            clips = [clip for each in own for clip in split(each, (), protocol, seed)[1]]
        else:
            clips = [clip for each in sets for clip in _test_part(each)]
        if not clips:
            raise SentinelError("That protocol holds none of these clips out. Use --person.")
        return _of_own_sensors(clips, model)

    tests = [(model, tested(model)) for model in report.models] if clip_sets else []
    # Footage that is named twice must not count as twice the time.
    footage = {
        path.resolve(): (path, labels)
        for root in roots
        if root not in clip_sets
        for path, labels in list_footage(root).items()
    }
    if not sensor and (footage or any(not clip.sensor for _, clips in tests for clip in clips)):
        report.warnings += _doubts_about_colour(report.models)
    readers = Readers.open(report.settings, cache, crops=any(m.kind == "rgb" for m, _ in tests))
    for model, clips in tests:
        report.trials.append(Trial(model, judge(clips, model.path, readers, report.settings)))
    if footage:
        _measure_all(report, list(footage.values()), Sensor.named(sensor or "rgb"))


def _measure_all(report: Report, footage: Sequence[tuple[Path, Labels]], sensor: Sensor) -> None:
    """One damaged video does not cost the hours spent on the others."""
    perception = Perception.load(report.settings)
    if report.rule.gesture not in perception.for_sensor(sensor).gestures:
        raise SentinelError(
            f'"{report.rule.gesture}" cannot be seen in depth pictures, which show no fingers. '
            f"Name a gesture of the body, as in --gesture {TWO_ARM_WAVE}."
        )
    report.warnings += filter(None, [perception.notice])
    if len(report.models) > 1:
        name = Path(report.settings.models[0]).name
        report.warnings.append(f"Models are compared on clips alone. The footage is {name}'s.")
    for path, labels in with_progress(footage, "Analysing"):
        try:
            recording = measure(path, labels, perception, report.rule, sensor)
            report.recordings.append(recording)
        except SentinelError as error:
            report.failures.append(str(error))
    if not report.recordings and not report.trials:
        raise SentinelError("\n".join(report.failures))


def _sensors_of(model: Model) -> Sequence[str]:
    return model.sensors if isinstance(model, BodyModel) else ()


def _of_own_sensors(clips: list[Clip], model: Model) -> list[Clip]:
    return [clip for clip in clips if (clip.sensor or "rgb") in _sensors_of(model)] or clips


def _doubts_about_colour(models: Sequence[Model]) -> list[str]:
    """Nothing in an 8-bit video says that it is thermal."""
    return [
        f'"{model.path.name}" was trained on {" and ".join(sensors)} pictures, and these were '
        "taken for colour. Say what filmed them with --sensor."
        for model in models
        if (sensors := _sensors_of(model)) and "rgb" not in sensors
    ]


def _test_part(clips: list[Clip]) -> list[Clip]:
    return [clip for clip in clips if clip.published_test] or clips


def _holds_clips(root: Path, models: Sequence[Model]) -> bool:
    folders = [root / name for model in models for name in labels_of(model)]
    has_classes = any(it.is_dir() and not (it / LABELS_FILE).exists() for it in folders)
    return has_classes or is_listing(root) or published_layout(root) is not None
