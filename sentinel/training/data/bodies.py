"""Reads the body in each clip with the pipeline itself, so that training sees what cameras will."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.config.recognition import Recognition
from sentinel.geometry import Box
from sentinel.gestures.body.kinds import KINDS
from sentinel.hands.pose import HandPose
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.training.data.cache import Arrays, cached, fingerprint
from sentinel.training.data.clip import Clip
from sentinel.training.data.watching import load_perception
from sentinel.training.witness import BodyWitness
from sentinel.video.frame import Frame
from sentinel.video.sensors import check_sensor

EVERYTHING = Needs.of_all(kind.needs for kind in KINDS.values())
_STILL_S = np.arange(10) * 0.15
_STILL_POSES = 3
_GESTURING_WEIGHT = 3
_SAME_PERSON_OVERLAP = 0.3


class TakeReader:
    """Reads each clip once, for everything in `needs`."""

    def __init__(self, settings: Recognition, cache: Path, needs: Needs = EVERYTHING) -> None:
        self.detector = settings.detector
        self._cache = cache
        self._needs = replace(needs, activities=frozenset(Activity))

    def read(self, clip: Clip, wanted: Needs = EVERYTHING) -> list[BodyPose]:
        """The main person's poses. Pixels take memory, so they are kept only if `wanted`."""
        needs = self._needs
        how = self.detector, needs.crop_px, needs.foreground, needs.hands
        key = fingerprint(clip.identity(), "body", *how)
        return _unpack(cached(self._cache, key, lambda: _pack(self._follow(clip))), wanted)

    @cached_property
    def _perception(self) -> Perception:
        return replace(load_perception(self.detector), recognisers=())

    def _follow(self, clip: Clip) -> Sequence[BodyPose]:
        witness = BodyWitness(self._needs)
        perception = replace(self._perception, body_recognisers=(witness,))
        pipeline = Pipeline(perception, (), sensor=clip.camera)
        for frame in _repeated(next(clip.frames())) if clip.is_still else clip.frames():
            check_sensor(frame, clip.camera, f'"{clip}"')
            pipeline.step(frame)
            if clip.is_still and any(len(poses) >= _STILL_POSES for poses in witness.bodies):
                break
        poses = main_person(witness.bodies)
        return poses[-1:] if clip.is_still else poses


def main_person(bodies: Sequence[Sequence[BodyPose]]) -> list[BodyPose]:
    """Whoever is largest for longest, above all with arms out. They may be lost and found again."""

    def presence(poses: Sequence[BodyPose]) -> float:
        return sum(
            pose.box.height * (1 if pose.activity == Activity.NEUTRAL else _GESTURING_WEIGHT)
            for pose in poses
        )

    main, *others = sorted(bodies, key=presence, reverse=True) or [[]]
    main = list(main)
    for other in others:
        if _leads_to(main, other):
            main = [*main, *other]
        elif _leads_to(other, main):
            main = [*other, *main]
    return main


def _leads_to(first: Sequence[BodyPose], second: Sequence[BodyPose]) -> bool:
    last, following = first[-1], second[0]
    return last.time_s < following.time_s and last.box.iou(following.box) > _SAME_PERSON_OVERLAP


def _repeated(still: Frame) -> Iterator[Frame]:
    """The pipeline believes in a person only after several looks."""
    for time_s in _STILL_S.tolist():
        frame = copy(still)
        frame.time_s = time_s
        yield frame


def _pack(poses: Sequence[BodyPose]) -> Arrays:
    hands = np.full((len(poses), 2, 21, 2), np.nan, np.float32)
    for row, pose in enumerate(poses):
        for side, hand in enumerate(pose.hands):
            hands[row, side] = hand.points if hand else np.nan
    return {
        "times_s": np.array([pose.time_s for pose in poses]),
        "boxes": np.array([pose.box for pose in poses]),
        "keypoints": np.array([pose.keypoints for pose in poses]),
        "activities": np.array([pose.activity.value for pose in poses]),
        "hands": hands,
        "crops": np.array([pose.crop for pose in poses if pose.crop is not None]),
        "masks": np.array([pose.foreground for pose in poses if pose.foreground is not None]),
    }


def _unpack(arrays: Arrays, wanted: Needs) -> list[BodyPose]:
    crops = arrays["crops"] if wanted.crop_px else ()
    masks = arrays["masks"] if wanted.foreground else ()
    poses = []
    for row, time_s in enumerate(arrays["times_s"].tolist()):
        left, right = (
            None if np.isnan(points).any() else HandPose(time_s, points, 1.0)
            for points in arrays["hands"][row]
        )
        poses.append(
            BodyPose(
                time_s,
                Box(*arrays["boxes"][row].tolist()),
                arrays["keypoints"][row],
                Activity(arrays["activities"][row]),
                crops[row] if len(crops) else None,
                masks[row] if len(masks) else None,
                (left, right),
            )
        )
    return poses
