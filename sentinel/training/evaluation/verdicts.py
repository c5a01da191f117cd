"""What a model made of each clip, and the figures that follow from it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, f1_score

from sentinel.training.data.clip import Clip


@dataclass(frozen=True, slots=True)
class Verdict:
    clip: Clip
    chosen: str
    """The likeliest class. See `judge` for when it is none."""
    reported: tuple[str, ...] | None
    """What a camera would have reported. None for a model that cannot run on one."""
    expected: tuple[str, ...] = ()
    """What it should have."""

    @property
    def is_right(self) -> bool:
        return self.chosen == self.clip.label

    @property
    def is_right_live(self) -> bool:
        return self.reported == self.expected


def accuracy(verdicts: Sequence[Verdict]) -> float:
    return float(accuracy_score(*_true_and_chosen(verdicts)))


def macro_f1(verdicts: Sequence[Verdict]) -> float:
    """The mean over the classes that some clip is of."""
    true, chosen = _true_and_chosen(verdicts)
    return float(f1_score(true, chosen, labels=sorted(set(true)), average="macro"))


def confusion(verdicts: Sequence[Verdict]) -> tuple[list[str], NDArray[np.int64]]:
    """The classes, and the counts with a row for each true one and a column for each chosen."""
    names = sorted({name for each in verdicts for name in (each.clip.label, each.chosen)})
    counts = np.zeros((len(names), len(names)), np.int64)
    for verdict in verdicts:
        counts[names.index(verdict.clip.label), names.index(verdict.chosen)] += 1
    return names, counts


def by_setting(verdicts: Sequence[Verdict]) -> dict[str, dict[str, list[Verdict]]]:
    """By sensor and then by condition, in the order in which the clips bring them."""
    groups: dict[str, dict[str, list[Verdict]]] = defaultdict(dict)
    for verdict in verdicts:
        clip = verdict.clip
        groups[clip.sensor or "rgb"].setdefault(clip.condition, []).append(verdict)
    return dict(groups)


def summary(verdicts: Sequence[Verdict]) -> str:
    def share(count: int) -> str:
        return f"{count} of {len(verdicts)} clips ({count / len(verdicts):.1%})"

    text = (
        f"The right class was chosen for {share(sum(each.is_right for each in verdicts))}, "
        f"with a macro F1 of {macro_f1(verdicts):.1%}."
    )
    if verdicts[0].reported is None:
        return text
    live = share(sum(each.is_right_live for each in verdicts))
    return f"{text} As on live video, exactly the right gestures were reported for {live}."


def _true_and_chosen(verdicts: Sequence[Verdict]) -> tuple[list[str], list[str]]:
    return [each.clip.label for each in verdicts], [each.chosen for each in verdicts]
