"""Reads an operator's joint commands: one arm's action, and the shape of the other hand."""

import math

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.gloves import Colour
from sentinel.bodies.pose import Activity
from sentinel.commanding.rings import ActionRing, ShapeRing
from sentinel.commanding.showing import Showing
from sentinel.config.joint import Joint
from sentinel.gestures.body.repertoire import PAUSE_S
from sentinel.perception import Perception
from sentinel.rules.cross_validation import Evidence, cross_validate
from sentinel.video.frame import Frame

UNSURE = "?"
"""In place of a command's name, which can never be this."""

_PATIENCE_S = 2.4
"""How long a doubtful command is watched before the vehicle is told to hover."""


class JointReader:
    def __init__(self, settings: Joint, perception: Perception, colour: Colour | None) -> None:
        self._commands = settings.commands
        self._actions = ActionRing(settings)
        self._shapes = ShapeRing(settings, perception, colour)
        self.needs = self._actions.model.needs
        self._showing: Showing | None = None
        self._read_s = self._raised_s = -math.inf
        self.evidence: Evidence | None = None
        """What the rings last showed together."""

    def read(self, frame: Frame, body: FollowedBody) -> tuple[str, float] | None:
        """A command and its confidence, at most once until the arms have dropped again."""
        for pose in body.poses:
            if pose.time_s > self._read_s and pose.activity is not Activity.NEUTRAL:
                if pose.time_s - self._raised_s > PAUSE_S:
                    self._showing = Showing(self._shapes, self._actions)
                self._raised_s = pose.time_s
        self._read_s = body.last.time_s
        showing = self._showing
        if showing is None or body.last.time_s != frame.time_s:
            return None
        has_dropped = body.last.activity is Activity.NEUTRAL
        if not has_dropped:
            showing.add(frame, list(body.poses), body.trunk)
        self.evidence = showing.evidence or self.evidence
        ruling = showing.evidence and cross_validate(showing.evidence)
        if ruling and ruling.is_sure and showing.is_clear and not has_dropped:
            name = self._commands.get(str(ruling.code), UNSURE)
        elif showing.meant_s is not None and (
            has_dropped or frame.time_s - showing.meant_s > _PATIENCE_S
        ):
            name = UNSURE
        else:
            return None
        self._showing = None
        return name, ruling.confidence if ruling else 0.0

    def reset(self) -> None:
        """Forgets what the arms have shown since they rose."""
        self._showing = None
