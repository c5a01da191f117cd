"""The compiled models that a pipeline sees with. One set serves every camera of a process."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sentinel.config.recognition import Recognition, Rule
from sentinel.detection.choice import load_detector
from sentinel.detection.people import PersonDetector
from sentinel.detection.window import warm_up
from sentinel.errors import SentinelError
from sentinel.gestures.recogniser import NetworkRecogniser, Recogniser
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import PalmDetector
from sentinel.inference.models import find_model
from sentinel.video.hardware import choose_decoder


@dataclass(frozen=True, slots=True)
class Perception:
    settings: Recognition
    detector: PersonDetector
    palms: PalmDetector
    landmarks: LandmarkReader
    recognisers: tuple[Recogniser, ...]
    notice: str | None
    """Says so when a weaker or slower detector had to stand in."""
    files: tuple[Path, ...]
    """Where the models came from."""

    @classmethod
    def load(cls, settings: Recognition) -> Self:
        """Also chooses this process's video decoder, which must claim a GPU before the models."""
        choose_decoder(settings.decoder)
        gesture_files = [find_model(name) for name in settings.models]
        recognisers = tuple(map(NetworkRecogniser, gesture_files))
        detector, notice = load_detector(settings.detector, settings.device, settings.precision)
        warm_up(detector)
        palms = PalmDetector(palm_file := find_model("palm_detection_lite.tflite"))
        crop_px = max(recogniser.crop_px for recogniser in recognisers)
        landmarks = LandmarkReader(hand_file := find_model("hand_landmark_lite.tflite"), crop_px)
        files = (*detector.files, palm_file, hand_file, *gesture_files)
        return cls(settings, detector, palms, landmarks, recognisers, notice, files)

    @property
    def gestures(self) -> set[str]:
        return {name for each in self.recognisers for name in each.classes[1:]}

    def check_rules(self, rules: Iterable[Rule]) -> None:
        known = sorted(self.gestures)
        for rule in rules:
            if rule.gesture not in known:
                raise SentinelError(
                    f'A rule names the gesture "{rule.gesture}", which no model knows. '
                    f"Use one of {', '.join(known)}, or add its model to recognition.models."
                )
