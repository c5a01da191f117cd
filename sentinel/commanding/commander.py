"""One camera's commands: finds the operator, reads their signs, and says how things stand."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.reading import BodyReader
from sentinel.bodies.wrists import WristReader
from sentinel.commanding.attempt import Attempt
from sentinel.commanding.joint import UNSURE, JointReader
from sentinel.commanding.operators import Attendance, Operators
from sentinel.commanding.signs import SignReader
from sentinel.commands import HOVER, Command, Limits, Prompt, Reason
from sentinel.config.commands import Commands
from sentinel.config.gloves import colour_of
from sentinel.inference.models import find_model
from sentinel.inference.work import Admits
from sentinel.perception import Perception
from sentinel.rules.composer import Wanted
from sentinel.rules.instructions import Instructions
from sentinel.scenes.watcher import SceneWatcher
from sentinel.tracking.track import Track
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

_ABSENCES: dict[Attendance, tuple[Reason, str]] = {
    "no_operator": ("operator_lost", "The task was dropped: the operator was lost from sight."),
    "two_operators": ("two_operators", "The task was dropped: there was a second operator."),
}


class Commander:
    def __init__(self, settings: Commands, perception: Perception, admits: Admits) -> None:
        colour = colour_of(settings.gloves)
        self._settings = settings
        self._recognition = perception.settings
        self._admits = admits
        self._models = perception.models_for(settings.gestures, settings.models)
        self._wrists = WristReader(perception.palms, perception.landmarks)
        self.joint = settings.joint and JointReader(settings.joint, perception, colour)
        self._scenes = SceneWatcher(find_model(name)) if (name := settings.scene_model) else None
        arms = BodyReader(perception.load_arm_detector(), None, Needs())
        self._operators = Operators(colour, arms)
        self._instructions = Instructions(settings)
        self._attendance: Attendance = "no_operator"
        self._body: FollowedBody | None = None
        self._attempt: Attempt | None = None
        self._read_s = self._raised_s = -math.inf
        self._prompt: Prompt | None = None
        self._news: list[Command | Prompt] = []

    @property
    def needs(self) -> Needs:
        """Hands are not among them: it reads only the operator's, and only when it must."""
        joint = self.joint.needs if self.joint else Needs()
        return replace(Needs.of_all([joint, *(each.needs for each in self._models)]), hands=False)

    def search(self, frame: Frame, tracks: Sequence[Track]) -> None:
        self._operators.count(frame, tracks)

    def step(self, frame: Frame, bodies: Sequence[FollowedBody]) -> None:
        time_s = frame.time_s
        if self._scenes:
            self._scenes.observe(frame, self._admits)
        limits = Limits.of(self._scenes.scene if self._scenes else self._settings.scene)
        self._attend(time_s, limits)
        if self._attendance == "ready":
            self._read(EnhancedFrame(frame), bodies, limits)
            self._issue(self._instructions.due(time_s, time_s - self._raised_s, limits))
        prompt = self._instructions.prompt(limits)
        if self._attendance != "ready":
            prompt = replace(prompt, state=self._attendance)
        if prompt != self._prompt:
            self._news.append(prompt)
            self._prompt = prompt

    def take(self) -> list[Command | Prompt]:
        news, self._news = self._news, []
        return news

    def reset(self, why: str | None = None) -> None:
        """Forgets the task and the gesture that are under way."""
        self._instructions.drop(why)
        self._attempt = self._body = self._prompt = None
        if self.joint:
            self.joint.reset()

    def _attend(self, time_s: float, limits: Limits) -> None:
        before, self._attendance = self._attendance, self._operators.attendance(time_s)
        if self._attendance != "ready":
            # What was gestured in the meantime is neither looked back on nor taken for a rest.
            self._read_s = self._raised_s = time_s
            if self._attendance != before:
                reason, why = _ABSENCES[self._attendance]
                self.reset(why)
                self._news.append(Command(HOVER, time_s, limits, reason))

    def _read(self, frame: Frame, bodies: Sequence[FollowedBody], limits: Limits) -> None:
        theirs = (it for it in bodies if it.owner == self._operators.track)
        kept = next((it for it in bodies if it == self._body and it.owner is None), None)
        self._body = body = next(theirs, kept)
        if body and body.last.time_s == frame.time_s:
            # As a body with a count, it is the last that an overloaded camera gives up.
            body.track = body.track or body.owner
            self._follow(frame, body, limits)
        if self._attempt and self._attempt.is_over(frame.time_s):
            if self._attempt.is_unread:
                self._instructions.note_unread()
            self._attempt = None
        if body and self.joint and (read := self.joint.read(frame, body)):
            self._issue_joint(*read, frame.time_s, limits)

    def _follow(self, frame: Frame, body: FollowedBody, limits: Limits) -> None:
        poses = [pose for pose in body.poses if pose.time_s > self._read_s]
        self._read_s = frame.time_s
        attempt = self._attempt = self._extended(poses)
        if attempt is None:
            return
        if body.last.activity is not Activity.NEUTRAL:
            attempt.looks += 1
            attempt.gloved_looks += self._operators.vouches_for(frame, body.last, body.trunk)
        wanted = Wanted(self._instructions.stops) if attempt.sign else self._instructions.wanted
        sign = attempt.reader.read(frame, poses, body.trunk, wanted)
        if sign and attempt.is_gloved and sign.value != (attempt.sign and attempt.sign.value):
            attempt.sign = sign
            self._issue(self._instructions.give(sign, frame.time_s, limits))

    def _extended(self, poses: Sequence[BodyPose]) -> Attempt | None:
        """The attempt under way, or a new one if `poses` show arms that have risen."""
        raised_s = [pose.time_s for pose in poses if pose.activity is not Activity.NEUTRAL]
        if not raised_s:
            return self._attempt
        attempt = self._attempt or Attempt(self._new_reader(), raised_s[0], raised_s[0])
        attempt.raised_s = self._raised_s = raised_s[-1]
        return attempt

    def _new_reader(self) -> SignReader:
        return SignReader(self._models, self._wrists, self._recognition, self._settings.heading)

    def _issue_joint(self, name: str, confidence: float, time_s: float, limits: Limits) -> None:
        if name == UNSURE:
            self._issue(Command(HOVER, time_s, limits, "unsure", confidence))
        elif self._attempt and self._attempt.is_gloved:
            command = Command(name, time_s, limits, confidence=confidence)
            self._issue(self._instructions.checked(command))

    def _issue(self, command: Command | None) -> None:
        if command:
            self._news.append(replace(command, box=self._body.last.box if self._body else None))
