"""Tells how like each of an operator's enrolled shapes the hand at a wrist is."""

import math
from pathlib import Path

from sentinel.bodies.gloves import Colour
from sentinel.bodies.wrists import WristReader
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.gestures.shapes.features import measure
from sentinel.gestures.shapes.outline import Outline, glove_outline, pointing, skin_outline
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import PalmDetector
from sentinel.video.frame import Frame


class OutlineFinder:
    """`colour` is the gloves', or None for bare hands."""

    def __init__(
        self, palms: PalmDetector, landmarks: LandmarkReader, colour: Colour | None
    ) -> None:
        self._wrists = WristReader(palms, landmarks)
        self._colour = colour

    def at_wrist(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float
    ) -> Outline | None:
        if self._colour:
            across, down = wrist - elbow
            forearm = pointing(math.atan2(across, -down))
            return glove_outline(frame, wrist, forearm, hand_px, self._colour)
        pose = self._wrists.hand(frame, wrist, elbow, hand_px, None)
        return pose and skin_outline(frame, pose)


class ShapeReader:
    def __init__(
        self, path: Path, palms: PalmDetector, landmarks: LandmarkReader, colour: Colour | None
    ) -> None:
        self.enrolment = Enrolment.load(path)
        if self.enrolment.gloved != bool(colour):
            enrolled, used = ("gloves", "bare hands") if not colour else ("bare hands", "gloves")
            raise SentinelError(
                f'"{path}" was enrolled with {enrolled}, but commands are given with {used}. '
                'Run "sentinel enroll" again, with --gloves set as the camera\'s gloves are.'
            )
        self.names = self.enrolment.names
        self._outlines = OutlineFinder(palms, landmarks, colour)

    def similarities(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float
    ) -> Floats | None:
        """For each of `names`, from just above 0 to 1. None where no hand is found."""
        outline = self._outlines.at_wrist(frame, wrist, elbow, hand_px)
        return None if outline is None else self.enrolment.similarities(measure(outline))
