"""Measures a model on clips that each show one known gesture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.gestures.inputs import History
from sentinel.gestures.model import DEPTH, GestureModel
from sentinel.gestures.recogniser import NO_GESTURE, NetworkRecogniser
from sentinel.gestures.spotter import Spotter
from sentinel.hands.pose import HandPose
from sentinel.training.custom.splicing import between
from sentinel.training.custom.takes import FRESH_S, Take, find_take
from sentinel.training.data.clip import Clip
from sentinel.training.data.depth import spread
from sentinel.training.data.hands import ClipHand
from sentinel.training.data.readers import Readers, with_progress
from sentinel.training.data.splits import people_in

_ANSWERS = 6
_REST_S = np.arange(1, 8) / 15
"""A clip may stop the moment its gesture does, so the hand then rests for these times."""


@dataclass(frozen=True, slots=True)
class Verdict:
    clip: Clip
    chosen: str
    """The likeliest gesture. It is none if no hand is found. See also `judge`."""
    reported: tuple[str, ...] | None
    """What a camera would have reported. None for depth, which cameras do not give."""

    @property
    def is_right(self) -> bool:
        return self.chosen == self.clip.label

    @property
    def is_right_live(self) -> bool:
        return self.reported == (() if self.clip.label == NO_GESTURE else (self.clip.label,))


def judge(
    clips: Sequence[Clip], path: Path, readers: Readers, settings: Recognition
) -> list[Verdict]:
    """Where none is among the choices, it is chosen for any clip that reports nothing."""
    model = GestureModel(path)
    if unknown := sorted({clip.label for clip in clips} - set(model.classes)):
        raise SentinelError(
            f'"{path}" does not know the class "{unknown[0]}". It knows '
            f"{', '.join(model.classes)}. Move other clips to a folder named {NO_GESTURE}."
        )
    listed = with_progress(clips, "Testing")
    if model.kind == DEPTH:
        return [_judge_depth(clip, model, readers) for clip in listed]
    spotter = partial(Spotter, NetworkRecogniser(path), settings)
    # With a single gesture and no other choice, every clip would be right.
    may_be_none = len(model.classes) == 2 or any(clip.label == NO_GESTURE for clip in clips)
    return [
        _judge_hands(clip, readers.hands.read(clip), model, spotter, may_be_none) for clip in listed
    ]


def familiar_people(clips: Sequence[Clip], model: GestureModel) -> str | None:
    """A warning, if the model has learnt from anyone in `clips`."""
    if known := ", ".join(sorted(set(people_in(clips)) & set(model.trained_on))):
        return f"The model was trained on clips of {known}, so these figures flatter it."
    return None


def confusion(verdicts: Sequence[Verdict]) -> tuple[list[str], NDArray[np.int64]]:
    """The classes, and the counts with a row for each true one and a column for each chosen."""
    names = sorted({name for each in verdicts for name in (each.clip.label, each.chosen)})
    counts = np.zeros((len(names), len(names)), np.int64)
    for verdict in verdicts:
        counts[names.index(verdict.clip.label), names.index(verdict.chosen)] += 1
    return names, counts


def summary(verdicts: Sequence[Verdict]) -> str:
    def share(count: int) -> str:
        return f"{count} of {len(verdicts)} clips ({count / len(verdicts):.1%})"

    text = f"The right class was chosen for {share(sum(each.is_right for each in verdicts))}."
    if verdicts[0].reported is None:
        return text
    live = share(sum(each.is_right_live for each in verdicts))
    return f"{text} As on live video, exactly the right gestures were reported for {live}."


def _judge_depth(clip: Clip, model: GestureModel, readers: Readers) -> Verdict:
    probabilities = model.network(spread(readers.depth.read(clip), len(model.ages_s))[None])[0][0]
    return Verdict(clip, model.classes[probabilities.argmax()], None)


def _judge_hands(
    clip: Clip,
    hands: Sequence[ClipHand],
    model: GestureModel,
    spotter: Callable[[], Spotter],
    may_be_none: bool,
) -> Verdict:
    reported = tuple(
        spotted.name
        for hand in hands
        for spotted in spotter().read(
            _poses(hand.own), _poses(hand.other) if hand.other else (), math.inf
        )
    )
    if not hands or (may_be_none and not reported):
        return Verdict(clip, NO_GESTURE, reported)
    return Verdict(clip, _likeliest_gesture(find_take(hands), model), reported)


def _likeliest_gesture(take: Take, model: GestureModel) -> str:
    """By the network's answers from when the movement is done until just after it stops."""
    evidence = np.zeros(len(model.classes) - 1)
    last_s = take.timing.end_s + FRESH_S
    for hand in take.hands:
        own = between(hand.own, hand.own.times_s[0], last_s)
        other = hand.other and between(hand.other, hand.other.times_s[0], last_s)
        for end_s in np.linspace(take.timing.done_s, last_s, _ANSWERS).tolist():
            gestures = model.probabilities(own, other, end_s)[1:] + 1e-30
            evidence += gestures / gestures.sum()
    return model.classes[1 + evidence.argmax()]


def _poses(history: History) -> list[HandPose]:
    poses = [
        HandPose(
            time_s, history.points[row], 1.0, None if history.crops is None else history.crops[row]
        )
        for row, time_s in enumerate(history.times_s.tolist())
    ]
    return poses + [replace(poses[-1], time_s=poses[-1].time_s + rest_s) for rest_s in _REST_S]
