"""Measures the hand in each frame of a clip, which shows a whole person or only the hand."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sentinel.bodies.gloves import Colour
from sentinel.bodies.pose import BodyPose, Needs
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.skinned import SkinnedFrame
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, SURE, WRISTS, Trunk
from sentinel.config.recognition import Recognition
from sentinel.detection.people import Joint
from sentinel.errors import SentinelError
from sentinel.geometry import Floats, Region, pointing
from sentinel.gestures.shapes.features import measure
from sentinel.gestures.shapes.outline import Outline, glove_outline, skin_outline
from sentinel.gestures.shapes.reader import OutlineFinder
from sentinel.hands.landmarks import LANDMARK_MODEL, LandmarkReader
from sentinel.hands.palms import PALM_MODEL, PalmDetector
from sentinel.hands.pose import WRIST, HandPose
from sentinel.inference.models import find_model
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.clip import Clip
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

LONGEST_S = 60
_STEP_S = 0.06
_PRESENT = 0.5
_SURELY_A_BODY = 5
"""Frames. The detector may take a lone forearm for a person in a few."""
_CLOSE_UP_SIDE = 1.4
"""In the picture's longer sides. The palm detector misses a hand that fills its view."""


class ClipReader:
    """`colour` is the gloves', or None for bare hands. `cache` keeps the bodies' poses."""

    def __init__(self, settings: Recognition, cache: Path, colour: Colour | None) -> None:
        self._colour = colour
        self._bodies = TakeReader(settings, cache, Needs())
        self._palms = PalmDetector(find_model(PALM_MODEL))
        self._landmarks = LandmarkReader(find_model(LANDMARK_MODEL))
        self._outlines = OutlineFinder(self._palms, self._landmarks, colour)

    def read(self, clip: Clip) -> Floats:
        """A row of features for each frame in which the hand was found, which may be none."""
        if any(frame.time_s > LONGEST_S for frame in clip.frames()):
            raise SentinelError(
                f'"{clip}" is longer than {LONGEST_S} s. Cut it to a few seconds of the shape.'
            )
        outlines = list(filter(None, self._at_raised_wrist(clip, self._bodies.read(clip))))
        if len(outlines) < _SURELY_A_BODY:
            outlines = max(outlines, list(filter(None, self._in_close_up(clip))), key=len)
        return np.array([measure(outline) for outline in outlines])

    def _at_raised_wrist(self, clip: Clip, poses: Sequence[BodyPose]) -> Iterator[Outline | None]:
        """Of the arm that is raised the longest."""
        raised = {pose: _raised(pose.keypoints) for pose in poses}
        counts = Counter(side for sides in raised.values() for side in sides)
        if not counts:
            return
        side = max(counts, key=counts.__getitem__)
        shown = {0.0 if clip.is_still else it.time_s: it for it in poses if side in raised[it]}
        for frame in clip.frames():
            if pose := shown.get(frame.time_s):
                wrist, elbow = pose.keypoints[[WRISTS[side], ELBOWS[side]], :2]
                hand_px = Trunk.of(pose.keypoints).hand_px
                yield self._outlines.at_wrist(EnhancedFrame(frame), wrist, elbow, hand_px)

    def _in_close_up(self, clip: Clip) -> Iterator[Outline | None]:
        read_s = -math.inf
        for frame in map(EnhancedFrame, clip.frames()):
            if frame.time_s - read_s < _STEP_S:
                continue
            read_s = frame.time_s
            shown = SkinnedFrame(frame, self._colour) if self._colour else frame
            pose = close_up_hand(shown, self._palms, self._landmarks)
            if pose and self._colour:
                wrist, direction = pose.points[WRIST], pointing(pose.angle)
                yield glove_outline(frame, wrist, direction, pose.length_px, self._colour)
            elif pose:
                yield skin_outline(frame, pose)


def close_up_hand(frame: Frame, palms: PalmDetector, landmarks: LandmarkReader) -> HandPose | None:
    """The clearest hand in a picture that shows little else."""
    return next(close_up_hands(frame, palms, landmarks, 1), None)


def close_up_hands(
    frame: Frame, palms: PalmDetector, landmarks: LandmarkReader, most: int
) -> Iterator[HandPose]:
    side = _CLOSE_UP_SIDE * max(frame.width, frame.height)
    for palm in palms.find(frame, Region(*frame.box.centre, side, side))[:most]:
        rough = landmarks.read(frame, palm.centre, palm.length_px, palm.angle)
        pose = landmarks.read(
            frame, rough.centre, rough.length_px, rough.angle, closed=rough.is_closed
        )
        if pose.presence >= _PRESENT:
            yield pose


def _raised(keypoints: Floats) -> list[int]:
    """Only of someone whose face and shoulders are seen."""
    if keypoints[[Joint.NOSE, *SHOULDERS], 2].min() < SURE:
        return []
    return raised_sides(keypoints, Trunk.of(keypoints).arm_px)
