"""The compiled models that a pipeline sees with. One set serves every camera of a process."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

from sentinel.bodies.follower import BodyFollower
from sentinel.bodies.pose import Needs
from sentinel.bodies.reading import BodyReader
from sentinel.bodies.wrists import WristReader
from sentinel.config.commands import READY, Commands
from sentinel.config.recognition import Recognition, Rule
from sentinel.config.sensor import Sensor
from sentinel.detection.choice import load_detector, sensor_detector
from sentinel.detection.people import PersonDetector
from sentinel.detection.window import warm_up
from sentinel.errors import SentinelError
from sentinel.events import SIGNAL_FOR_HELP
from sentinel.gestures.body.model import BodyModel, is_body_model
from sentinel.gestures.body.wave import TwoArmWave
from sentinel.gestures.recogniser import BodyRecogniser, HandRecogniser, NetworkRecogniser
from sentinel.hands.follower import HandFollower
from sentinel.hands.landmarks import LANDMARK_MODEL, LandmarkReader
from sentinel.hands.palms import PALM_MODEL, PalmDetector
from sentinel.hands.recent import RecentFrames
from sentinel.inference.models import find_model
from sentinel.inference.work import Admits
from sentinel.video.hardware import choose_decoder


@dataclass(frozen=True, slots=True)
class Perception:
    settings: Recognition
    detector: PersonDetector
    load_arm_detector: Callable[[], PersonDetector]
    """The same, or MediaPipe's beside one that gives only boxes."""
    palms: PalmDetector
    landmarks: LandmarkReader
    recognisers: tuple[HandRecogniser, ...]
    body_recognisers: tuple[BodyRecogniser, ...]
    notice: str | None
    """Says so when a weaker or slower detector had to stand in."""
    files: tuple[Path, ...]
    """Where the models came from."""

    @classmethod
    def load(cls, settings: Recognition) -> Self:
        """Also chooses this process's video decoder, which must claim a GPU before the models."""
        choose_decoder(settings.decoder)
        gesture_files = [find_model(name) for name in settings.models]
        bodies = {path: BodyModel(path) for path in gesture_files if is_body_model(path)}
        hands = tuple(NetworkRecogniser(path) for path in gesture_files if path not in bodies)
        detector, notice = load_detector(settings.detector, settings.device, settings.precision)
        warm_up(detector)
        arms = cache(lambda: detector if detector.has_keypoints else load_detector("mediapipe")[0])
        palms = PalmDetector(palm_file := find_model(PALM_MODEL))
        crop_px = max((recogniser.crop_px for recogniser in hands), default=0)
        landmarks = LandmarkReader(hand_file := find_model(LANDMARK_MODEL), crop_px)
        files = (*detector.files, palm_file, hand_file, *gesture_files)
        return cls(
            settings, detector, arms, palms, landmarks, hands, (*bodies.values(),), notice, files
        )

    @property
    def gestures(self) -> set[str]:
        return gestures_of([*self.recognisers, *self.body_recognisers, TwoArmWave()])

    def models_for(self, gestures: set[str], own: Sequence[str]) -> list[BodyModel]:
        """Body models that know `gestures` between them: the user's own first, then ready ones."""
        named = [BodyModel(find_model(name)) for name in own]
        listed = [each for each in self.body_recognisers if isinstance(each, BodyModel)]
        ready = (BodyModel(find_model(f"{it}.onnx")) for it in READY if gestures & READY[it].keys())
        models, missing = [], set(gestures)
        for model in itertools.chain(named, listed, ready):
            if missing & {*model.classes[1:]}:
                models.append(model)
                missing -= {*model.classes[1:]}
        if missing:
            raise SentinelError(
                f'The commands name the gesture "{min(missing)}", which no body model knows. '
                "Check its spelling, or add its model to commands.models."
            )
        return models

    def for_commands(self, commands: Commands | None) -> Self:
        """A vocabulary's calls for help are read on everyone, not on the operator alone."""
        if commands is None:
            return self
        calls = {rule.gesture for rule in commands.alert_rules} - self.gestures
        try:
            more = self.models_for(calls, commands.models)
        # The commander reports a bad model of the user's, and the ready one hears the calls.
        except SentinelError:
            more = self.models_for(calls, ())
        return replace(self, body_recognisers=(*self.body_recognisers, *more))

    def for_rules(self, rules: Sequence[Rule]) -> Self:
        """Drops the body recognisers, and the hands, that no rule names, if there are rules."""
        self.check_rules(rules)
        named = {rule.gesture for rule in rules}
        unknown = named - gestures_of([*self.recognisers, *self.body_recognisers])
        reads_hands = not named or named & gestures_of(self.recognisers)
        bodies = [it for it in self.body_recognisers if not named or named & gestures_of([it])]
        return replace(
            self,
            recognisers=self.recognisers if reads_hands else (),
            body_recognisers=(*bodies, *([TwoArmWave()] if unknown else [])),
        )

    def for_sensor(self, sensor: Sensor) -> Self:
        """A depth picture has people of its own kind, and shows no fingers."""
        if (own := sensor_detector(sensor)) is None:
            return self
        return replace(self, detector=own, load_arm_detector=lambda: own, recognisers=())

    def hand_follower(self, recent: RecentFrames, admits: Admits) -> HandFollower:
        folds_only = gestures_of(self.recognisers) == {SIGNAL_FOR_HELP}
        return HandFollower(self.palms, self.landmarks, recent, admits, folds_only=folds_only)

    def body_follower(self, recent: RecentFrames, admits: Admits, *more: Needs) -> BodyFollower:
        each = [*(recogniser.needs for recogniser in self.body_recognisers), *more]
        needs, detector = Needs.of_all(each), self.load_arm_detector() if each else self.detector
        reader = BodyReader(detector, WristReader(self.palms, self.landmarks), needs)
        return BodyFollower(reader, needs, recent, admits)

    def check_rules(self, rules: Iterable[Rule]) -> None:
        known = sorted(self.gestures)
        for rule in rules:
            if rule.gesture not in known:
                raise SentinelError(
                    f'A rule names the gesture "{rule.gesture}", which no model knows. '
                    f"Use one of {', '.join(known)}, or add its model to recognition.models."
                )


def gestures_of(recognisers: Iterable[HandRecogniser | BodyRecogniser]) -> set[str]:
    return {name for each in recognisers for name in each.classes[1:]}
