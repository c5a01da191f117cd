"""The table of model by sensor by condition."""

from collections.abc import Sequence
from dataclasses import dataclass

from sentinel.training.evaluation.clips import Model
from sentinel.training.evaluation.verdicts import Verdict, accuracy, by_setting, macro_f1

LEGEND = "Each cell gives accuracy / macro F1, in percent."


@dataclass(frozen=True, slots=True)
class Trial:
    model: Model
    verdicts: Sequence[Verdict]


def table(trials: Sequence[Trial]) -> list[list[str]]:
    """A heading, then a row for each model on each sensor. Empty if nothing is compared."""
    conditions = list(dict.fromkeys(it.clip.condition for each in trials for it in each.verdicts))
    unnamed = "other" if any(conditions) else "all clips"
    heading = ["Model", "Recogniser", "Sensor", *(name or unnamed for name in conditions)]
    rows = [
        [trial.model.path.name, trial.model.kind, sensor]
        + [_cell(groups[name]) if name in groups else "-" for name in conditions]
        for trial in trials
        for sensor, groups in by_setting(trial.verdicts).items()
    ]
    return [heading, *rows] if len(rows) * len(conditions) > 1 else []


def as_text(rows: Sequence[Sequence[str]], legend: str = LEGEND) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
    return "\n".join([*lines, legend])


def _cell(verdicts: Sequence[Verdict]) -> str:
    return f"{100 * accuracy(verdicts):.1f} / {100 * macro_f1(verdicts):.1f}"
