"""Reads the hands at the ends of a body's raised arms, whichever way they point."""

import math
from collections.abc import Iterator

from sentinel.bodies.gloves import Colour
from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.skinned import SkinnedFrame
from sentinel.bodies.trunk import ELBOWS, WRISTS, Trunk
from sentinel.geometry import Floats, Region, angle_of, pointing
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import Palm, PalmDetector
from sentinel.hands.pose import WRIST, HandPose
from sentinel.hands.search import MIN_HAND_PX
from sentinel.video.frame import Frame

_PRESENT = 0.5
_ATTACHED = 0.9
"""How far a hand's wrist may be from the body's, in hand lengths."""
_TURN = 0.35
"""In radians."""


class WristReader:
    """`gloves` is the colour that the hands are known to wear."""

    def __init__(
        self, palms: PalmDetector, landmarks: LandmarkReader, gloves: Colour | None = None
    ) -> None:
        self._palms = palms
        self._landmarks = landmarks
        self._gloves = gloves

    def read(
        self, frame: Frame, keypoints: Floats, trunk: Trunk, before: BodyPose | None
    ) -> tuple[HandPose | None, HandPose | None]:
        hand_px = trunk.hand_px
        wrists, elbows = keypoints[WRISTS, :2], keypoints[ELBOWS, :2]
        raised = raised_sides(keypoints, trunk.arm_px)
        earlier = before.hands if before else (None, None)
        left, right = (
            self.hand(frame, wrists[side], elbows[side], hand_px, earlier[side])
            if hand_px >= MIN_HAND_PX and side in raised
            else None
            for side in (0, 1)
        )
        return left, right

    def hand(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float, before: HandPose | None
    ) -> HandPose | None:
        frame = self._shown(frame)
        for palm in self._guesses(frame, wrist, elbow, hand_px, before):
            pose = self._landmarks.read(frame, palm.centre, palm.length_px, palm.angle)
            is_attached = math.dist(pose.points[WRIST], wrist) < _ATTACHED * hand_px
            if pose.presence >= _PRESENT and is_attached and 0.5 < pose.length_px / hand_px < 1.8:
                return pose
        return None

    def reread(self, frame: Frame, hand: HandPose) -> HandPose:
        """From a crop that is turned a little, since the same crop would repeat a mistake."""
        angle = hand.angle - math.copysign(_TURN, hand.angle)
        return self._landmarks.read(self._shown(frame), hand.centre, hand.length_px, angle)

    def _shown(self, frame: Frame) -> Frame:
        return SkinnedFrame(frame, self._gloves) if self._gloves else frame

    def _guesses(
        self, frame: Frame, wrist: Floats, elbow: Floats, hand_px: float, before: HandPose | None
    ) -> Iterator[Palm]:
        """The cheapest first: where it was, what the palm detector sees, along the forearm."""
        if before and math.dist(before.points[WRIST], wrist) < _ATTACHED * hand_px:
            yield Palm(before.centre, before.length_px, before.angle)
        angle = angle_of(wrist - elbow)
        ahead = wrist + 0.3 * hand_px * pointing(angle)
        side = 3.5 * hand_px
        palms = self._palms.find(frame, Region(ahead[0], ahead[1], side, side), hand_px)
        near = [palm for palm in palms if math.dist(palm.centre, ahead) < hand_px]
        yield min(
            near, key=lambda it: math.dist(it.centre, ahead), default=Palm(ahead, hand_px, angle)
        )
