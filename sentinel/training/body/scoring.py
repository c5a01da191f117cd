"""Which class a body model gives a whole take."""

from collections.abc import Sequence

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.geometry import Floats
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.model import BodyModel
from sentinel.training.body.takes import gesturing, held

_STEP_S = 0.5


def take_scores(model: BodyModel, poses: Sequence[BodyPose]) -> Floats:
    """For each of `model.labels`, the mean over the windows that the gesture fills best."""
    if not poses:
        return model.scores(())
    poses = poses if KINDS[model.kind].votes else held(poses)
    active = gesturing(poses)
    last_s = active[-1].time_s
    full_s = min(active[0].time_s + model.ages_s[0], last_s)
    ends_s = np.arange(last_s, full_s - 1e-6, -_STEP_S)
    windows = ([pose for pose in poses if pose.time_s <= end_s] for end_s in ends_s)
    return np.asarray(np.mean([model.scores(window) for window in windows], axis=0))
