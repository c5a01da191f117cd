"""Takes made from the simulator's own joints and a detector's kind of error. They cost little."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import Separator
from sentinel.bodies.trunk import ELBOWS, WRISTS, Trunk
from sentinel.detection.people import Joint
from sentinel.geometry import Floats
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.hands.pose import WRIST, HandPose
from sentinel.simulation import staging
from sentinel.simulation.actor import SIDES, Side
from sentinel.simulation.scene import Scene, Truth
from sentinel.training.body.takes import BodyTake
from sentinel.training.vocabularies.syllabus import Lesson

_PX_PER_M = 200.0
_WIDEST_TURN, _STEEPEST = math.radians(35), math.radians(32)
# Standard deviations in metres: of a joint's steady error, and of a wrist that is misplaced.
_BIAS_M, _SLIP_M = 0.014, 0.14
_JITTER_M = (0.003, 0.016)
_LANDMARK_ERROR_M = 0.006
_HANDS_READ_SHARE = 0.6
_RAISED_BELOW_SHOULDER_M = 0.33


def projected_take(lesson: Lesson) -> BodyTake:
    rng = np.random.default_rng([lesson.person, lesson.take, *lesson.action.encode()])
    duration_s, fps = rng.uniform(2.5, 4.5), rng.uniform(5, 10)
    scene = lesson.stage(
        lesson.person, lesson.action, take=lesson.take, duration_s=duration_s, start_s=0.4, fps=fps
    )
    if scene.actors:
        scene = _restaged(rng, scene, any_way=lesson.label == NO_GESTURE and rng.random() < 0.5)
    detector, separator = _Detector(rng), Separator()
    poses = []
    for time_s in scene.frame_times():
        for truth in scene.truth(time_s):
            keypoints = detector.keypoints(truth)
            activity = separator.classify(time_s, keypoints, Trunk.of(keypoints).arm_px)
            left, right = (detector.hand(time_s, truth, side) for side in SIDES)
            poses.append(BodyPose(time_s, truth.box, keypoints, activity, hands=(left, right)))
    return BodyTake(lesson.label, f"simulated {lesson.person}", poses)


def _restaged(rng: Generator, scene: Scene, *, any_way: bool) -> Scene:
    """Commands are made towards the camera. Other people face any way, and may walk."""
    [actor] = scene.actors
    route, middle_s = actor.route, scene.duration_s / 2
    if any_way and rng.random() < 0.5:
        speed = rng.uniform(0.3, 1.2)
        velocity = (speed * math.sin(route.facing), speed * math.cos(route.facing))
        route = replace(route, velocity=velocity)
    is_walking = route.velocity != (0, 0)
    widest = math.pi if any_way or is_walking else _WIDEST_TURN
    camera = staging.view(
        route.position(middle_s) + np.array([0, 1.3, 0]),
        _PX_PER_M,
        distance_m=rng.uniform(6, 12) if is_walking else rng.uniform(1.6, 8),
        elevation=rng.triangular(-0.25, 0.05, _STEEPEST),
        azimuth=route.facing + rng.uniform(-widest, widest),
        at=(0.5, 0.5),
    )
    return replace(scene, camera=camera, actors=(replace(actor, route=route),))


class _Detector:
    """How well one person is seen."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._bias_m = rng.normal(0, _BIAS_M, (len(Joint), 2))
        self._jitter_m = rng.uniform(*_JITTER_M)
        self._slip_share = rng.uniform(0, 0.4) ** 2
        self._confidences = np.full(len(Joint), 0.9)
        # Someone close by is cut off at the ankles, the knees or the hips.
        self._confidences[rng.choice([17, 17, 17, 15, 13, 13, 11]) :] = 0.05
        self._hand_share = rng.uniform(0.3, 1, 2) * (rng.random() < _HANDS_READ_SHARE)

    def keypoints(self, truth: Truth) -> Floats:
        rng = self._rng
        errors_m = self._bias_m + rng.normal(0, self._jitter_m, self._bias_m.shape)
        slips_m = rng.normal(0, _SLIP_M, (2, 2)) * (rng.random((2, 1)) < self._slip_share)
        errors_m[WRISTS] += slips_m + rng.normal(0, self._jitter_m, (2, 2))
        errors_m[ELBOWS] += 0.3 * slips_m
        return np.column_stack([truth.keypoints + errors_m * _PX_PER_M, self._confidences])

    def hand(self, time_s: float, truth: Truth, side: Side) -> HandPose | None:
        index, points = SIDES.index(side), truth.hands[side]
        drop_px = points[WRIST, 1] - truth.keypoints[Joint.LEFT_SHOULDER + index, 1]
        is_raised = drop_px < _RAISED_BELOW_SHOULDER_M * _PX_PER_M
        if not is_raised or self._rng.random() >= self._hand_share[index]:
            return None
        errors_px = self._rng.normal(0, _LANDMARK_ERROR_M * _PX_PER_M, points.shape)
        return HandPose(time_s, points + errors_px, 1.0)
