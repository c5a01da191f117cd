"""Varies the pictures that an image classifier learns from. They are never mirrored.

A few hundred clips are a few hundred backgrounds, which a network would learn by heart before it
looked at an arm. So most pictures get another. Keypoints say what to keep, in training only.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.trunk import ELBOWS, SHOULDERS, SURE, WRISTS, Trunk
from sentinel.geometry import Floats, Image
from sentinel.training.body.course import Course, Example

_NOBODY_SHARE = 0.15
"""Nobody is always the same black picture, which is soon learnt."""
_MOVED_SHARE = 0.75
_STRIPS = 4
"""A new background is made of other pictures' outer quarters, where there is seldom a limb."""
_LIMB_WIDTH, _HAND = 0.1, 0.45
"""As shares of the picture, and of a forearm."""
_SHIFT, _ZOOM, _TURN_DEGREES = 0.03, 0.12, 6.0


class VariedCourse(Course):
    def examples(self, rng: Generator) -> Iterator[Example]:
        crops = [pose.crop for take in self.takes for pose in take.poses if pose.crop is not None]
        for example in super().examples(rng):
            if example.poses or rng.random() < _NOBODY_SHARE:
                poses = [_varied(pose, crops, rng) for pose in example.poses]
                yield replace(example, poses=poses)


def _varied(pose: BodyPose, crops: Sequence[Image], rng: Generator) -> BodyPose:
    if (crop := pose.crop) is None:
        return pose
    arms_are_known = pose.keypoints[SHOULDERS + ELBOWS + WRISTS, 2].min() >= SURE
    if arms_are_known and rng.random() < _MOVED_SHARE:
        kept = _figure(pose.keypoints, len(crop), rng)
        background = _background(crops, len(crop), rng)
        crop = np.asarray(cv2.blendLinear(crop, background, kept, 1 - kept), np.uint8)
    return replace(pose, crop=_recoloured(_shifted(crop, rng), rng))


def _figure(keypoints: Floats, side_px: int, rng: Generator) -> Floats:
    """1 over the person, and over some patches that keep its outline from giving the pose away."""
    square = Trunk.of(keypoints).square.bounds
    points = (keypoints[:, :2] - (square.x1, square.y1)) * side_px / square.width
    hands = points[WRISTS] + _HAND * (points[WRISTS] - points[ELBOWS])
    arms = np.stack([points[SHOULDERS], points[ELBOWS], hands], axis=1)
    is_core = keypoints[:, 2] >= SURE
    is_core[ELBOWS + WRISTS] = False
    outline = cv2.convexHull(points[is_core].astype(np.int32))
    patches = rng.uniform(0, side_px, (3, 2, 2))
    lines = [np.asarray(line, np.int32) for line in (*arms, outline, *patches)]
    mask = np.zeros((side_px, side_px), np.float32)
    cv2.fillPoly(mask, [outline], (1,))
    cv2.polylines(mask, lines, True, (1,), round(_LIMB_WIDTH * side_px))
    return np.asarray(cv2.blur(mask, (5, 5)), np.float32)


def _background(crops: Sequence[Image], side_px: int, rng: Generator) -> Image:
    chosen = (crops[index][:, :: rng.choice([-1, 1])] for index in rng.choice(len(crops), _STRIPS))
    strips = np.hstack([crop[:, : len(crop) // _STRIPS] for crop in chosen])
    return np.asarray(cv2.resize(strips, (side_px, side_px)), np.uint8)


def _shifted(crop: Image, rng: Generator) -> Image:
    side_px = len(crop)
    turn, zoom = rng.uniform(-_TURN_DEGREES, _TURN_DEGREES), np.exp(rng.uniform(-_ZOOM, _ZOOM))
    matrix = np.asarray(cv2.getRotationMatrix2D((side_px / 2, side_px / 2), turn, zoom), float)
    matrix[:, 2] += side_px * rng.uniform(-_SHIFT, _SHIFT, 2)
    return np.asarray(cv2.warpAffine(crop, matrix, (side_px, side_px)), np.uint8)


def _recoloured(crop: Image, rng: Generator) -> Image:
    colourfulness = rng.uniform(0.3, 1.3)
    # Mostly in their own hues, since skin is what shows a hand against a sleeve.
    channels = rng.permutation(3) if rng.random() < 0.3 else np.arange(3)
    mixing = colourfulness * np.eye(3)[channels] + (1 - colourfulness) / 3
    return np.asarray(cv2.transform(crop, rng.uniform(0.7, 1.3) * mixing), np.uint8)
