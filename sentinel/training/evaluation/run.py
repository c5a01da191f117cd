"""Tells clips from footage, and measures one model on each."""

from collections.abc import Collection, Sequence
from pathlib import Path

from sentinel.config.recognition import Recognition, Rule
from sentinel.errors import SentinelError
from sentinel.gestures.model import DEPTH, GestureModel
from sentinel.inference.models import find_model
from sentinel.perception import Perception
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips, published_layout
from sentinel.training.data.readers import Readers, with_progress
from sentinel.training.data.splits import split
from sentinel.training.evaluation.clips import judge
from sentinel.training.evaluation.footage import list_footage, measure
from sentinel.training.evaluation.labels import LABELS_FILE, Labels
from sentinel.training.evaluation.report import Report


def start_report(settings: Recognition, rules: Sequence[Rule], gesture: str | None) -> Report:
    """For `gesture`, or else the first that a rule names and a model knows, or else any."""
    models = [GestureModel(find_model(name)) for name in settings.models]
    known = {name: model for model in models for name in model.classes[1:]}
    if gesture and gesture not in known:
        raise SentinelError(
            f'No model knows the gesture "{gesture}". Use one of {", ".join(known)}, '
            "or name its model with --model."
        )
    gesture = gesture or next((r.gesture for r in rules if r.gesture in known), next(iter(known)))
    rule = next((rule for rule in rules if rule.gesture == gesture), Rule(gesture=gesture))
    model = known[gesture]
    return Report(model, settings.model_copy(update={"models": (str(model.path),)}), rule)


def evaluate(report: Report, roots: Sequence[Path], people: Collection[str], cache: Path) -> None:
    """Everything is listed before anything is measured, so that a bad label costs no waiting."""
    model = report.model
    clip_sets = [root for root in roots if _holds_clips(root, model)]
    sets = [list_clips(root, depth=model.kind == DEPTH) for root in clip_sets]
    clips = [clip for each in sets for clip in (each if people else _test_part(each))]
    if people:
        _, clips = split(clips, people)
    # Footage that is named twice must not count as twice the time.
    footage = {
        path.resolve(): (path, labels)
        for root in roots
        if root not in clip_sets
        for path, labels in list_footage(root).items()
    }
    if clips:
        readers = Readers.open(report.settings, cache, crops=model.kind == "rgb")
        report.verdicts = judge(clips, model.path, readers, report.settings)
    if footage:
        _measure_all(report, list(footage.values()))


def _measure_all(report: Report, footage: Sequence[tuple[Path, Labels]]) -> None:
    """One damaged video does not cost the hours spent on the others."""
    perception = Perception.load(report.settings)
    report.warnings += filter(None, [perception.notice])
    for path, labels in with_progress(footage, "Analysing"):
        try:
            report.recordings.append(measure(path, labels, perception, report.rule))
        except SentinelError as error:
            report.failures.append(str(error))
    if not report.recordings and not report.verdicts:
        raise SentinelError("\n".join(report.failures))


def _test_part(clips: list[Clip]) -> list[Clip]:
    return [clip for clip in clips if clip.published_test] or clips


def _holds_clips(root: Path, model: GestureModel) -> bool:
    folders = [root / name for name in model.classes]
    has_classes = any(it.is_dir() and not (it / LABELS_FILE).exists() for it in folders)
    return has_classes or published_layout(root) is not None
