"""Reads the hands in clips with the pipeline itself, so that training sees what cameras will."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from sentinel.config.recognition import Recognition
from sentinel.gestures.inputs import CROP_PX, History
from sentinel.hands.landmarks import LANDMARK_MODEL, LandmarkReader
from sentinel.hands.pose import HandPose
from sentinel.inference.models import find_model
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.training.data.cache import Arrays, cached, fingerprint
from sentinel.training.data.clip import Clip
from sentinel.training.data.watching import load_perception
from sentinel.training.witness import Witness
from sentinel.video.sensors import check_sensor

_CLIPS_IN_MEMORY = 4096


@dataclass(frozen=True, slots=True)
class ClipHand:
    own: History
    other: History | None


class HandReader:
    """Reads each clip once. `crops` keeps the hands' pixels beside their landmarks."""

    def __init__(self, settings: Recognition, cache: Path, *, crops: bool = False) -> None:
        self.detector = settings.detector
        self._cache = cache
        self._crop_px = CROP_PX if crops else 0
        self.read = lru_cache(_CLIPS_IN_MEMORY)(self._read)

    def _read(self, clip: Clip) -> list[ClipHand]:
        key = fingerprint(clip.identity(), self.detector, self._crop_px)
        arrays = cached(self._cache, key, lambda: self._follow(clip))
        hands = (_unpack(arrays, f"{number}.own") for number in itertools.count())
        return [
            ClipHand(own, _unpack(arrays, f"{number}.other"))
            for number, own in enumerate(filter(None, itertools.takewhile(bool, hands)))
        ]

    @cached_property
    def _perception(self) -> Perception:
        landmarks = LandmarkReader(find_model(LANDMARK_MODEL), self._crop_px)
        return replace(load_perception(self.detector), landmarks=landmarks)

    def _follow(self, clip: Clip) -> Arrays:
        witness = Witness()
        pipeline = Pipeline(
            replace(self._perception, recognisers=(witness,)), (), sensor=clip.camera
        )
        for frame in clip.frames():
            check_sensor(frame, clip.camera, f'"{clip}"')
            pipeline.step(frame)
        return {
            f"{number}.{role}.{field}": array
            for number, hand in enumerate(witness.hands)
            for role, poses in (("own", hand.poses), ("other", hand.other))
            for field, array in _pack(poses).items()
        }


def _pack(poses: Sequence[HandPose]) -> Arrays:
    if not poses:
        return {}
    history = History.of(poses)
    arrays = {"times_s": history.times_s, "points": history.points.astype(np.float32)}
    return arrays if history.crops is None else {**arrays, "crops": history.crops}


def _unpack(arrays: Arrays, name: str) -> History | None:
    if f"{name}.times_s" not in arrays:
        return None
    return History(arrays[f"{name}.times_s"], arrays[f"{name}.points"], arrays.get(f"{name}.crops"))
