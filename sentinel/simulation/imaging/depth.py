"""A stereo depth camera with an infrared projector, such as a RealSense."""

import cv2
import numpy as np
from numpy.random import Generator

from sentinel.simulation.imaging.depth_map import Map
from sentinel.simulation.scene import Scene

_RANGE_M = 10.0
# Stereo measures the inverse of depth, so its error in metres grows with the square of distance.
_NOISE_PER_M, _STEP_PER_M = 0.003, 0.001
_SHADOW_STEP_M, _SHADOW_PX = 0.3, 3
_GRAIN_PX = 4
# Speckle above this many standard deviations is a hole: about one pixel in a hundred.
_HOLE_SPECKLE = 1.6
# The optical thickness at which half of the projector's pattern is lost.
_BLINDING_THICKNESS = 0.6


class DepthCamera:
    """Millimetres in 16 bits, and 0 where it has no reading."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def render(self, time_s: float) -> Map:
        scene = self._scene
        rng = np.random.default_rng([scene.seed, 9, abs(round(time_s * 1000))])
        true_m = scene.depths_m(time_s)
        inverse = 1 / true_m + _NOISE_PER_M * _speckle(rng, true_m)
        metres = 1 / (np.rint(inverse / _STEP_PER_M).clip(min=1) * _STEP_PER_M)
        lost = (true_m > _RANGE_M) | (_speckle(rng, true_m) > _HOLE_SPECKLE)
        # The second lens cannot see what lies just to the left of something nearer.
        nearest_m = cv2.erode(true_m, np.ones((1, _SHADOW_PX), np.uint8), anchor=(0, 0))
        lost |= true_m - nearest_m > _SHADOW_STEP_M
        if scene.smoke:
            thickness = scene.smoke.thickness(true_m, time_s)
            speckle = _speckle(rng, true_m)
            blinded = thickness > _BLINDING_THICKNESS * (1 + 0.3 * speckle)
            # Here and there the smoke itself is taken for a surface.
            metres = np.where(blinded, _BLINDING_THICKNESS * metres / thickness, metres)
            lost |= blinded & (speckle > -0.8)
        return np.where(lost, 0, np.rint(metres * 1000)).astype(np.uint16)


def _speckle(rng: Generator, like: Map) -> Map:
    rows, columns = like.shape
    coarse = rng.standard_normal((rows // _GRAIN_PX, columns // _GRAIN_PX), np.float32)
    return cv2.resize(coarse, (columns, rows))
