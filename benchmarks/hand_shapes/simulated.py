"""Counting and enrolment on whole-body video, with the wrists that the pipeline finds."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.hand_shapes.counting import Wrist, counts
from benchmarks.hand_shapes.tally import Tally
from sentinel.bodies.pose import Needs
from sentinel.bodies.trunk import ELBOWS, WRISTS, Trunk
from sentinel.config.gloves import colour_of
from sentinel.gestures.shapes.reader import ShapeReader
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.perception import Perception
from sentinel.simulation.appearance import Gear
from sentinel.simulation.arms.operators import STANDING, Lens, operator
from sentinel.simulation.arms.script import ArmScript, one_arm
from sentinel.simulation.arms.shapes import shown
from sentinel.simulation.recording import film_once
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.clip import Clip
from sentinel.training.enrolment.run import enrol, save
from sentinel.video.enhancement import EnhancedFrame

_POSES = {"point": 1, "two": 2, "ell": 2, "three": 3, "three_with_thumb": 3, "four": 4, "spread": 5}
_LENS, _DISTANCE_M, _DURATION_S = Lens((1280, 720), 69), (2.0, 5.0), 1.2
_ENROLLED_TAKES, _TRIED_TAKES = (0, 1), (2, 3)


class Simulated:
    def __init__(self, models: Perception, work: Path, gloves: str) -> None:
        self._models, self._work, self._gloves = models, work, gloves
        self._colour = colour_of(gloves)
        self._bodies = TakeReader(models.settings, work, Needs())

    def count(self, person: int, tally: Tally) -> None:
        for take, (pose, fingers) in enumerate(_POSES.items()):
            wrists = self._wrists(self._film(person, pose, take), take)
            answers = list(counts(wrists, self._models, self._colour))
            tally.add(f"Counting, gloves: {self._gloves}", fingers, answers)

    def match(self, person: int, tally: Tally) -> None:
        clips = [self._film(person, name, take) for name in SHAPES for take in _ENROLLED_TAKES]
        enrolment, _ = enrol(clips, self._colour, self._models.settings, self._work)
        save(enrolment, path := self._work / f"{person}_{self._gloves}.json")
        reader = ShapeReader(path, self._models.palms, self._models.landmarks, self._colour)
        for name in SHAPES:
            for take in _TRIED_TAKES:
                wrists = self._wrists(self._film(person, name, take), take)
                found = (reader.similarities(EnhancedFrame(it), *rest) for it, *rest in wrists)
                answers = [None if it is None else enrolment.match(it) for it in found]
                tally.add(f"Six shapes, gloves: {self._gloves}", name, answers)

    def _film(self, person: int, name: str, take: int) -> Clip:
        """Each take has its own place and distance. Odd ones use the right hand."""
        seed = zlib.crc32(f"{name} {take}".encode())
        scene = operator(
            person, STANDING, take=seed, duration_s=_DURATION_S, distance_m=_DISTANCE_M, lens=_LENS
        )
        rng = np.random.default_rng([person, seed])
        arm = shown(name, rng) if name in SHAPES else replace(shown("paper", rng), hand=name)
        script = ArmScript(rng)
        script.move(0.5, *one_arm(arm, right=bool(take % 2)))
        [actor] = scene.actors
        look = actor.appearance.wearing(Gear(gloves=self._colour))
        actor = replace(actor, appearance=look, arms=script.finish(name).after(-0.6))
        path = self._work / "hand-shapes" / f"{person}_{name}_{take}_{self._gloves}.mp4"
        film_once(replace(scene, actors=(actor,)), path)
        return Clip(name, str(person), path)

    def _wrists(self, clip: Clip, take: int) -> Iterator[Wrist]:
        keypoints = {pose.time_s: pose.keypoints for pose in self._bodies.read(clip)}
        for frame in clip.frames():
            if (joints := keypoints.get(frame.time_s)) is not None:
                wrist, elbow = joints[[WRISTS[take % 2], ELBOWS[take % 2]], :2]
                yield frame, wrist, elbow, Trunk.of(joints).hand_px
