"""One camera's commands: has the operator read while there is one, and says how things stand."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.pose import Needs
from sentinel.bodies.reading import BodyReader
from sentinel.commanding.freshness import Freshness
from sentinel.commanding.interpreter import Interpreter
from sentinel.commanding.operators import Attendance, Operators
from sentinel.commands import HOVER, Command, Limits, Prompt, Reason
from sentinel.config.commands import Commands
from sentinel.config.gloves import colour_of
from sentinel.inference.models import find_model
from sentinel.inference.work import Admits
from sentinel.perception import Perception
from sentinel.scenes.watcher import SceneWatcher
from sentinel.tracking.track import Track
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

_ABSENCES: dict[Attendance, tuple[Reason, str]] = {
    "no_operator": ("operator_lost", "The task was dropped: the operator was lost from sight."),
    "two_operators": ("two_operators", "The task was dropped: there was a second operator."),
}
_TAKEN_OVER = "The task was dropped: the operator may be someone else now."


class Commander:
    def __init__(self, settings: Commands, perception: Perception, admits: Admits) -> None:
        arms = BodyReader(perception.load_arm_detector(), None, Needs())
        self._scene = settings.scene
        self._scenes = SceneWatcher(find_model(name)) if (name := settings.scene_model) else None
        self._admits = admits
        self._freshness = Freshness()
        self._operators = Operators(colour_of(settings.gloves), arms)
        self._interpreter = Interpreter(settings, perception, self._operators)
        self.needs = self._interpreter.needs
        self.joint = self._interpreter.joint
        self._attendance: Attendance = "no_operator"
        self._stepped_s = -math.inf
        self._prompt: Prompt | None = None
        self._news: list[Command | Prompt] = []

    def step(
        self, frame: Frame, bodies: Sequence[FollowedBody], tracks: Sequence[Track] | None
    ) -> None:
        """`tracks` are given for a frame that was searched for people."""
        time_s, enhanced = frame.time_s, EnhancedFrame(frame)
        self._stepped_s, is_fresh = time_s, self._freshness.admits(frame)
        if self._scenes:
            self._scenes.observe(frame, self._admits)
        limits = Limits.of(self._scenes.scene if self._scenes else self._scene)
        # Before the count too, or the first frame after an outage would hide it.
        self._attend(limits)
        if is_fresh and tracks is not None:
            self._count(enhanced, tracks, limits)
        if is_fresh and self._attendance == "ready":
            self._news += self._interpreter.read(enhanced, bodies, limits)
        else:
            self._interpreter.skip(time_s)
        self._tell(limits)

    def take(self) -> list[Command | Prompt]:
        news, self._news = self._news, []
        return news

    def reset(self, why: str | None = None) -> None:
        """Forgets the task and the gesture that are under way."""
        self._interpreter.interrupt(self._stepped_s, why)
        self._prompt = None

    def _count(self, frame: Frame, tracks: Sequence[Track], limits: Limits) -> None:
        followed = self._interpreter.followed_track
        self._operators.carry_over(frame, tracks, followed)
        before = self._operators.track if self._attendance == "ready" else None
        self._operators.count(frame, tracks)
        self._attend(limits)
        if before and before != self._operators.track:
            # Arms that spread can change a box so much that its track ends and another begins.
            has_ended = all(track.id != before for track in tracks)
            if not (has_ended and followed == self._operators.track):
                self.reset(_TAKEN_OVER)

    def _attend(self, limits: Limits) -> None:
        before, self._attendance = self._attendance, self._operators.attendance(self._stepped_s)
        if self._attendance not in ("ready", before):
            reason, why = _ABSENCES[self._attendance]
            self.reset(why)
            self._interpreter.skip(self._stepped_s)
            self._news.append(Command(HOVER, self._stepped_s, limits, reason))

    def _tell(self, limits: Limits) -> None:
        prompt = self._interpreter.instructions.prompt(limits)
        if self._attendance != "ready":
            prompt = replace(prompt, state=self._attendance)
        if prompt != self._prompt:
            self._news.append(prompt)
            self._prompt = prompt
