"""Tells how like each of an operator's enrolled shapes the hand at a wrist is."""

import math
from pathlib import Path

from sentinel.bodies.gloves import Colour
from sentinel.bodies.wrists import WristReader
from sentinel.errors import SentinelError
from sentinel.geometry import Floats, angle_of, pointing
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.gestures.shapes.features import measure
from sentinel.gestures.shapes.outline import Outline, glove_outline, skin_outline
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import PalmDetector
from sentinel.hands.pose import WRIST, HandPose
from sentinel.video.frame import Frame

_LEVEL, _FAINT, _ATTACHED = 1.4, 0.2, 0.9


class OutlineFinder:
    """`colour` is the gloves', or None for bare hands."""

    def __init__(
        self, palms: PalmDetector, landmarks: LandmarkReader, colour: Colour | None
    ) -> None:
        self._wrists = WristReader(palms, landmarks)
        self._landmarks = landmarks
        self._colour = colour

    def at_wrist(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float
    ) -> Outline | None:
        if self._colour:
            forearm = pointing(angle_of(wrist - elbow))
            return glove_outline(frame, wrist, forearm, hand_px, self._colour)
        pose = self._wrists.hand(frame, wrist, elbow, hand_px, None)
        pose = pose or self._edge_on(frame, wrist, elbow, hand_px)
        return skin_outline(frame, pose) if pose else None

    def _edge_on(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float
    ) -> HandPose | None:
        """The models doubt a knife, so it is looked for where the two standard ones would be."""
        guesses = (
            self._landmarks.read(frame, wrist + 0.3 * hand_px * pointing(angle), hand_px, angle)
            for angle in (0.0, math.copysign(_LEVEL, wrist[0] - elbow[0]))
        )
        best = max(guesses, key=lambda guess: guess.presence)
        pose = self._landmarks.read(frame, best.centre, hand_px, best.angle)
        is_attached = math.dist(pose.points[WRIST], wrist) < _ATTACHED * hand_px
        return pose if pose.presence > _FAINT and is_attached else None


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
