"""Reads one body from a close look at it, with whatever else its recognisers need."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sentinel.bodies.foreground import Foreground
from sentinel.bodies.gloves import Colour, is_in_glove
from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.trunk import Trunk
from sentinel.bodies.wrists import WristReader
from sentinel.detection.people import Detection, Joint, PersonDetector
from sentinel.detection.window import SIDES_PX, square_within
from sentinel.geometry import Box, Floats, Region
from sentinel.video.frame import Frame
from sentinel.video.haze import unveiled

_INPUT_PX, _NEAR_INPUT_PX = SIDES_PX
"""Sizes that the search for people has compiled already."""
_DETAILED_PX = 180
"""A smaller square has nothing more to show in the larger size."""
_CROWDED_PX = 200
"""Passers-by widen a distant waver's movement, and in a larger square the small size loses them."""
_LEAST_SCORE = 0.15
_SAME_BODY = 0.8
"""In arm lengths from where it was expected."""


@dataclass(frozen=True, slots=True, eq=False)
class Sight:
    """A body as the detector saw it in one frame."""

    frame: Frame
    box: Box
    score: float
    keypoints: Floats
    trunk: Trunk

    @classmethod
    def of(cls, frame: Frame, found: Detection) -> Sight | None:
        if found.keypoints is None or found.score < _LEAST_SCORE:
            return None
        return cls(frame, found.box, found.score, found.keypoints, Trunk.of(found.keypoints))


class BodyReader:
    """One camera's."""

    def __init__(self, detector: PersonDetector, wrists: WristReader | None, needs: Needs) -> None:
        self._detector = detector
        self._wrists = wrists if needs.hands else None
        self._needs = needs
        self._foreground = Foreground() if needs.foreground else None

    def watch(self, frame: Frame) -> None:
        if self._foreground:
            self._foreground.watch(frame)

    def everyone_in(self, frame: Frame, square: Region, *, is_guess: bool = False) -> list[Sight]:
        """`is_guess` says that the square is sized to a movement, and not to a body."""
        area = square.bounds
        side_px = _NEAR_INPUT_PX if is_guess and square.height > _CROWDED_PX else _INPUT_PX
        if square.height > _DETAILED_PX and not self._needs.wide:
            # The small view misplaces one wrist in six, which only a wide swing can afford.
            side_px = _NEAR_INPUT_PX
            if square.height > frame.height:
                side = min(square.width, max(frame.width, frame.height))
                area = square_within(frame.box, area.centre, side)
        found = self._detector.detect(unveiled(frame), area, side_px)
        return list(filter(None, (Sight.of(frame, each) for each in found)))

    def find(self, frame: Frame, expected: Trunk) -> Sight | None:
        return _likeliest(self.everyone_in(frame, expected.square), expected)

    def checked(self, sight: Sight, trunk: Trunk, gloves: Colour) -> Sight:
        """Looks closer if a wrist is not in its glove: an arm along a shelf is often misplaced."""

        def gloved(seen: Sight) -> int:
            seen_in = partial(is_in_glove, seen.frame, seen.keypoints)
            return sum(seen_in(side, trunk.hand_px, gloves) for side in (0, 1))

        if (before := gloved(sight)) == 2:
            return sight
        close = _likeliest(self.everyone_in(sight.frame, trunk.upper_square), trunk)
        if close is None or gloved(close) <= before:
            return sight
        keypoints = np.vstack(
            [close.keypoints[: Joint.LEFT_HIP], sight.keypoints[Joint.LEFT_HIP :]]
        )
        return replace(sight, keypoints=keypoints, trunk=Trunk.of(keypoints))

    def describe(
        self, sight: Sight, trunk: Trunk, activity: Activity, before: BodyPose | None
    ) -> BodyPose:
        frame, px, square = sight.frame, self._needs.crop_px, trunk.square
        hands = (None, None)
        return BodyPose(
            frame.time_s,
            sight.box,
            sight.keypoints,
            activity,
            unveiled(frame).crop(square, px, px) if px else None,
            self._foreground.mask(frame.time_s, square, px) if self._foreground else None,
            self._wrists.read(frame, sight.keypoints, trunk, before) if self._wrists else hands,
        )


def _likeliest(sights: list[Sight], expected: Trunk) -> Sight | None:
    near = [each for each in sights if expected.distance(each.trunk) < _SAME_BODY]
    return max(near, key=lambda it: it.score - 2 * expected.distance(it.trunk), default=None)
