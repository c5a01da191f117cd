"""The two recognisers of joint commands, each answering in the order of its ring."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sentinel.bodies.gloves import Colour
from sentinel.bodies.pose import BodyPose
from sentinel.commanding.holding import forearm
from sentinel.config.joint import Joint
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.body.model import BodyModel
from sentinel.gestures.body.repertoire import bout
from sentinel.gestures.shapes.reader import ShapeReader
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.inference.models import find_model
from sentinel.perception import Perception
from sentinel.video.frame import Frame


class ActionRing:
    def __init__(self, settings: Joint) -> None:
        self.model = BodyModel(find_model(settings.model))
        known = self.model.classes[1:]
        if missing := [name for name in settings.actions if name not in known]:
            raise SentinelError(
                f'"{self.model.path}" does not know the action "{missing[0]}". It knows '
                f"{', '.join(known)}. List six of a model's classes in joint.actions, a1 first."
            )
        self._labels = [self.model.labels.index(name) for name in settings.actions]
        self._names = settings.actions

    def read(self, poses: Sequence[BodyPose]) -> tuple[Floats, float]:
        """The network's score for each action, and the probability that it is any of them.

        The movement need only be like the takes of one action, not those of the likeliest: a small
        circle is as near to a raised arm, and the hand shape will tell the two apart.
        """
        poses = bout(poses)
        scores = self.model.scores(poses)[self._labels]
        return scores, float(scores.sum() * self.model.openness(poses, self._names).max())


class ShapeRing:
    def __init__(self, settings: Joint, perception: Perception, colour: Colour | None) -> None:
        path, names = Path(settings.enrolment), settings.shapes or SHAPES
        self._reader = ShapeReader(path, perception.palms, perception.landmarks, colour)
        known = self._reader.names
        if missing := [name for name in names if name not in known]:
            raise SentinelError(
                f'"{path}" lacks the shape "{missing[0]}". It has {", ".join(known)}. '
                "Enrol that shape too, or list six of your own in joint.shapes, g1 first."
            )
        self._order = [known.index(name) for name in names]
        self.threshold = self._reader.enrolment.threshold

    def similarities(
        self, frame: Frame, pose: BodyPose, side: int, hand_px: float
    ) -> Floats | None:
        found = self._reader.similarities(frame, *forearm(pose, side), hand_px)
        return None if found is None else np.asarray(found[self._order])
