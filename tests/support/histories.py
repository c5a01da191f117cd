"""Exact landmarks of simulated hands, for the tests of training."""

import numpy as np

from sentinel.gestures.inputs import History
from sentinel.simulation.choreography import Script
from sentinel.simulation.hand import HandShape


def showing(rng, pose, times=1):
    """A fist that opens to `pose` from 0.5 s on, and closes again."""
    script = Script(rng, "fist_thumb_over")
    script.hold(0.5)
    for _ in range(times):
        for target in (pose, "fist_thumb_over"):
            script.move(rng.uniform(0.25, 0.35), target)
            script.hold(rng.uniform(0.35, 0.55))
    return script.finish(pose, script.now_s)


def opening(rng, pose, x=0):
    """`showing`, as a hand of 100 px."""
    movement = showing(rng, pose)
    times = np.arange(0, movement.duration_s, 1 / 15)
    joints = movement.joints(times, HandShape.random(rng))
    return History(times, joints[..., :2] * (100, -100) + (x, 0))
