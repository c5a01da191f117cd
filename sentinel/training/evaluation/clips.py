"""Measures a model on clips that each show one known gesture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.gestures.body.model import BodyModel, is_body_model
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
from sentinel.training.data.readers import Readers
from sentinel.training.data.splits import people_in
from sentinel.training.evaluation.bodies import judge_body
from sentinel.training.evaluation.verdicts import Verdict
from sentinel.training.progress import with_progress

_ANSWERS = 6
_REST_S = np.arange(1, 8) / 15
"""A clip may stop the moment its gesture does, so the hand then rests for these times."""


Model = GestureModel | BodyModel


def load_model(path: Path) -> Model:
    return BodyModel(path) if is_body_model(path) else GestureModel(path)


def labels_of(model: Model) -> tuple[str, ...]:
    return model.labels if isinstance(model, BodyModel) else model.classes


def judge(
    clips: Sequence[Clip], path: Path, readers: Readers, settings: Recognition
) -> list[Verdict]:
    """Where none is among the choices, it is chosen for any clip that reports nothing."""
    model = load_model(path)
    labels = labels_of(model)
    if unknown := sorted({clip.label for clip in clips} - set(labels)):
        raise SentinelError(
            f'"{path}" does not know the class "{unknown[0]}". It knows '
            f"{', '.join(labels)}. Give other clips the class {NO_GESTURE}."
        )
    listed = with_progress(clips, "Testing")
    # With a single gesture and no other choice, every clip would be right.
    may_be_none = len(model.classes) == 2 or any(clip.label == NO_GESTURE for clip in clips)
    if isinstance(model, BodyModel):
        read = partial(readers.bodies.read, wanted=model.needs)
        return [judge_body(clip, read(clip), model, settings, may_be_none) for clip in listed]
    if model.kind == DEPTH:
        return [_judge_depth(clip, model, readers) for clip in listed]
    spotter = partial(Spotter, NetworkRecogniser(path), settings)
    return [
        _judge_hands(clip, readers.hands.read(clip), model, spotter, may_be_none) for clip in listed
    ]


def familiar_people(clips: Sequence[Clip], model: Model) -> str | None:
    """A warning, if the model has learnt from anyone in `clips`."""
    if known := ", ".join(sorted(set(people_in(clips)) & set(model.trained_on))):
        return f"The model was trained on clips of {known}, so these figures flatter it."
    return None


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
    is_none = not hands or (may_be_none and not reported)
    chosen = NO_GESTURE if is_none else _likeliest_gesture(find_take(hands), model)
    return Verdict(clip, chosen, reported, () if clip.label == NO_GESTURE else (clip.label,))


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
