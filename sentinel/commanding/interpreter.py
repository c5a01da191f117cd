"""From the operator's arms to commands, one attempt at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.wrists import WristReader
from sentinel.commanding.attempt import Attempt
from sentinel.commanding.joint import UNSURE, JointReader
from sentinel.commanding.operators import Operators
from sentinel.commanding.signs import SignReader
from sentinel.commands import HOVER, Command, Limits
from sentinel.config.commands import Commands
from sentinel.config.gloves import colour_of
from sentinel.events import TrackId
from sentinel.perception import Perception
from sentinel.rules.composer import Sign, Wanted
from sentinel.rules.instructions import Instructions
from sentinel.video.frame import Frame


class Interpreter:
    def __init__(self, settings: Commands, perception: Perception, operators: Operators) -> None:
        self._heading = settings.heading
        self._recognition = perception.settings
        self._operators = operators
        self._models = perception.models_for(settings.gestures, settings.models)
        self._gloves = colour = colour_of(settings.gloves)
        self._wrists = WristReader(perception.palms, perception.landmarks, colour)
        self.joint = JointReader(settings.joint, perception, colour) if settings.joint else None
        self.instructions = Instructions(settings)
        self._alerting = Needs.of_all(it.needs for it in perception.body_recognisers).activities
        self._body: FollowedBody | None = None
        self._attempt: Attempt | None = None
        self._read_s = self._raised_s = self._interrupted_s = -math.inf

    @property
    def needs(self) -> Needs:
        """Hands are not among them: it reads only the operator's, and only when it must."""
        joint = self.joint.needs if self.joint else Needs()
        return replace(Needs.of_all([joint, *(each.needs for each in self._models)]), hands=False)

    @property
    def followed_track(self) -> TrackId | None:
        """The one that the body it last read is on now."""
        return self._body.owner if self._body else None

    def read(self, frame: Frame, bodies: Sequence[FollowedBody], limits: Limits) -> list[Command]:
        theirs = (it for it in bodies if it.owner == self._operators.track)
        kept = next((it for it in bodies if it == self._body and it.owner is None), None)
        self._body = body = next(theirs, kept)
        box = body.last.box if body else None
        return [replace(it, box=box) for it in self._commands(frame, body, limits) if it]

    def skip(self, time_s: float) -> None:
        """What was gestured until now is neither looked back on nor taken for a rest."""
        self._read_s = self._raised_s = time_s

    def interrupt(self, time_s: float, why: str | None) -> None:
        """Drops the task. Arms that rose before `time_s` must drop before they command again."""
        self.instructions.drop(why)
        self._interrupted_s, self._body = time_s, None
        if self.joint:
            self.joint.reset()

    def _commands(
        self, frame: Frame, body: FollowedBody | None, limits: Limits
    ) -> Iterator[Command | None]:
        time_s = frame.time_s
        if body and body.last.time_s == time_s:
            # As a body with a count, it is the last that an overloaded camera gives up.
            body.track, body.gloves = body.track or body.owner, self._gloves
            yield self._follow(frame, body, limits)
            body.spared = self._spared()
        elif not body and self._attempt and self._operators.lowered_s > self._attempt.raised_s:
            self._attempt.has_dropped = True
        self._end_attempt(time_s)
        if body and self.joint and (read := self.joint.read(frame, body)):
            yield self._joint_command(*read, time_s, limits)
        if self._attempt and not self._attempt.has_dropped:
            self._raised_s = time_s
        yield self.instructions.due(time_s, time_s - self._raised_s, limits)

    def _follow(self, frame: Frame, body: FollowedBody, limits: Limits) -> Command | None:
        poses = [pose for pose in body.poses if pose.time_s > self._read_s]
        self._read_s = frame.time_s
        for pose in poses:
            self._note(pose)
        if (attempt := self._attempt) is None:
            return None
        if not attempt.has_dropped:
            is_gloved = self._operators.vouch(frame, body.last, body.trunk)
            attempt.looks += [] if is_gloved is None else [is_gloved]
        instructions = self.instructions
        wanted = Wanted(instructions.stops) if self._is_spent(attempt) else instructions.wanted
        sign = attempt.reader.read(frame, poses, body.trunk, wanted)
        if sign and attempt.is_gloved and sign.value != (attempt.sign and attempt.sign.value):
            attempt.sign = sign
            return instructions.give(sign, frame.time_s, limits)
        return None

    def _spared(self) -> set[Activity]:
        """A sign that has been read need not be watched, unless another may follow with no rest."""
        is_read = self._attempt is not None and self._is_spent(self._attempt)
        is_done = is_read and not (self.instructions.stops or self.joint)
        return {Activity.NEUTRAL, *([Activity.STATIC] if is_done else [])} - self._alerting

    def _note(self, pose: BodyPose) -> None:
        time_s = pose.time_s
        if pose.activity is not Activity.NEUTRAL:
            self._end_attempt(time_s)
            self._attempt = self._attempt or Attempt(self._new_reader(), time_s, time_s)
            self._attempt.raised_s = self._raised_s = time_s
        if self._attempt:
            self._attempt.has_dropped = pose.activity is Activity.NEUTRAL

    def _end_attempt(self, time_s: float) -> None:
        if self._attempt and self._attempt.is_over(time_s):
            if self._attempt.is_unread:
                self.instructions.note_unread()
            self._attempt = None

    def _is_spent(self, attempt: Attempt) -> bool:
        return attempt.sign is not None or attempt.began_s <= self._interrupted_s

    def _new_reader(self) -> SignReader:
        return SignReader(self._models, self._wrists, self._recognition, self._heading)

    def _joint_command(
        self, name: str, confidence: float, time_s: float, limits: Limits
    ) -> Command | None:
        attempt = self._attempt
        if name == UNSURE:
            return Command(HOVER, time_s, limits, "unsure", confidence)
        if not (attempt and attempt.is_gloved) or (self._is_spent(attempt) and name != HOVER):
            return None
        attempt.sign = Sign(name, confidence)
        return self.instructions.checked(Command(name, time_s, limits, confidence=confidence))
