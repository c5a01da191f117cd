"""Frames in, events out. It has no clock, database, socket or thread: all time is media time."""

import itertools
import math
from collections.abc import Callable, Sequence

from sentinel.bodies.follower import BodyFollower
from sentinel.commanding import MakeCommander, commander_for
from sentinel.commands import Command, Prompt
from sentinel.config.commands import Commands
from sentinel.config.recognition import Rule
from sentinel.config.sensor import RGB, Sensor
from sentinel.detection.motion import MotionDetector
from sentinel.detection.search import PeopleSearch
from sentinel.events import Event, Gesture, TrackId, TrackView
from sentinel.geometry import Box
from sentinel.gestures.body.reader import BodyGestureReader
from sentinel.gestures.reader import GestureReader
from sentinel.gestures.views import views_of
from sentinel.hands.credit import Credit
from sentinel.hands.follower import HandFollower
from sentinel.hands.recent import RecentFrames
from sentinel.inference.work import Admits, Work, admit_all
from sentinel.perception import Perception
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.tracking.track import Track
from sentinel.tracking.tracker import Tracker
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame
from sentinel.video.haze import unveiled
from sentinel.video.sensors import SensorAdapter

MIN_STEP_S = 0.045
"""Frames closer than this add cost and nothing else: 25 and 30 fps are halved, 20 fps is not."""

Covers = Callable[[float, float], bool]
"""Whether gestures count at a point, given as fractions of the picture's width and height."""


class Pipeline:
    """One camera or recording. `admits` lets a live camera that has fallen behind decline work."""

    def __init__(
        self,
        perception: Perception,
        rules: Sequence[Rule],
        admits: Admits = admit_all,
        covers: Covers = lambda x, y: True,
        sensor: Sensor = RGB,
        commands: Commands | None = None,
        make_commander: MakeCommander = commander_for,
    ) -> None:
        listed = perception.for_commands(commands)
        models = listed.for_rules(rules).for_sensor(sensor)
        ids = itertools.count(1)
        self._admits = admits
        self._covers = covers
        self._stepped_s = -math.inf
        self._width = self._height = 1

        self._sensor = SensorAdapter(sensor)
        self._motion = MotionDetector()
        self._people = PeopleSearch(models.detector, admits)
        self._tracker = Tracker(ids)

        self.commander = commands and make_commander(commands, listed.for_sensor(sensor), admits)
        needs = [self.commander.needs] if self.commander and self.commander.needs else []

        self._recent = RecentFrames()
        self._hands = models.hand_follower(self._recent, admits)
        self._bodies = models.body_follower(self._recent, admits, *needs)
        self._followers: list[BodyFollower | HandFollower] = [
            *([self._hands] if models.recognisers else []),
            *([self._bodies] if models.body_recognisers or needs else []),
        ]

        self._credit = Credit(ids)
        self._hand_gestures = GestureReader(models.recognisers, models.settings, self._credit)
        self._body_gestures = BodyGestureReader(models.body_recognisers, models.settings, ids)
        self._rules = [CounterGesture(rule) for rule in rules]

    def step(self, frame: Frame) -> list[Event]:
        if frame.time_s - self._stepped_s < MIN_STEP_S:
            return []
        self._stepped_s, self._width, self._height = frame.time_s, frame.width, frame.height
        frame = self._sensor.adapt(frame)
        self._motion.watch(frame)
        enhanced = EnhancedFrame(frame)
        self._follow_hands_and_bodies(enhanced)
        is_due = self._people.is_due(frame.time_s) and self._admits(Work.PEOPLE)
        tracks = self._find_people_and_their_hands(frame, enhanced) if is_due else None
        self._read_commands(frame, tracks)
        return self._count(self._read_gestures(frame.time_s))

    def finish(self) -> list[Event]:
        """Decides the gestures that the end of the video cut short. More frames may follow."""
        return self._count(self._read_gestures(math.inf))

    def _follow_hands_and_bodies(self, enhanced: Frame) -> None:
        self._recent.add(enhanced)
        for follower in self._followers:
            follower.follow(enhanced)

    def _find_people_and_their_hands(self, frame: Frame, enhanced: Frame) -> Sequence[Track]:
        motion = self._motion.take()
        detections = self._people.detect(unveiled(enhanced), motion)
        tracks = self._tracker.update(frame.time_s, detections, frame)
        for follower in self._followers:
            follower.search(enhanced, tracks, motion)
        return tracks

    def _read_commands(self, frame: Frame, tracks: Sequence[Track] | None) -> None:
        if self.commander:
            covered = tracks and [it for it in tracks if self._is_covered(it.detection.box)]
            self.commander.step(frame, self._bodies.followed(frame.time_s), covered)

    def _read_gestures(self, now_s: float) -> list[Gesture]:
        gestures = self._hand_gestures.read(self._hands.hands, self._tracker.tracks, now_s)
        gestures += self._body_gestures.read(self._bodies.bodies, now_s)
        return [each for each in gestures if self._is_covered(each.hand_box or each.box)]

    def _count(self, gestures: Sequence[Gesture]) -> list[Event]:
        """Each gesture, followed by any alerts that it raises."""
        events: list[Event] = []
        for gesture in gestures:
            events.append(gesture)
            events += filter(None, (rule.observe(gesture) for rule in self._rules))
        return events

    def _is_covered(self, box: Box) -> bool:
        x, y = box.centre
        return self._covers(x / self._width, y / self._height)

    def take_commands(self) -> list[Command | Prompt]:
        """Those since the last call."""
        return self.commander.take() if self.commander else []

    def reset_commands(self) -> None:
        if self.commander:
            self.commander.reset()

    def view(self) -> list[TrackView]:
        time_s, tracks = self._stepped_s, self._tracker.tracks
        bodies = self._bodies.followed(time_s)
        return views_of(time_s, tracks, self._hands, bodies, self._credit, self._progress)

    def _progress(self, track: TrackId) -> tuple[int, int] | None:
        counts = [(each.count(track, self._stepped_s), each.rule.count) for each in self._rules]
        return max((pair for pair in counts if pair[0]), key=lambda n: n[0] / n[1], default=None)
