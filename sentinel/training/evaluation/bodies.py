"""What a body model makes of one clip."""

from collections.abc import Sequence

from sentinel.bodies.pose import BodyPose
from sentinel.config.recognition import Recognition
from sentinel.gestures.body.model import NO_PERSON, RESTING, BodyModel
from sentinel.gestures.body.reader import BodySpotter
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.training.body.scoring import take_scores
from sentinel.training.body.takes import held
from sentinel.training.data.clip import Clip
from sentinel.training.evaluation.verdicts import Verdict


def judge_body(
    clip: Clip,
    poses: Sequence[BodyPose],
    model: BodyModel,
    settings: Recognition,
    may_be_none: bool,
) -> Verdict:
    """A clip may hold any number of bouts, so each gesture is listed once."""
    decisions = BodySpotter(model, settings).read(held(poses))
    reported = tuple(dict.fromkeys(model.classes[decision.index] for decision, _ in decisions))
    if poses:
        skipped = 0 if may_be_none else 1
        chosen = model.labels[skipped + int(take_scores(model, poses)[skipped:].argmax())]
    else:
        chosen = NO_PERSON if NO_PERSON in model.labels else NO_GESTURE
    if may_be_none and not reported and chosen not in RESTING:
        chosen = NO_GESTURE
    return Verdict(clip, chosen, reported, () if clip.label in RESTING else (clip.label,))
