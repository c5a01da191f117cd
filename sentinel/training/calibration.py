"""Renders the pictures by which a person detector is turned to INT8, and then checked.

python -m sentinel.training.calibration
"""

import cv2
import numpy as np

from sentinel.detection.int8 import PICTURES, TILE_PX
from sentinel.geometry import Box, Image, Region
from sentinel.simulation.conditions import CONDITIONS
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

_COUNT = 36


def picture(seed: int) -> Image:
    """A signaller who is between a third of the tile's height and twice it."""
    rng = np.random.default_rng(seed)
    scene = list(CONDITIONS.values())[seed % len(CONDITIONS)](seed, rng.uniform(32, 96))
    time_s = scene.signals[0].folds[0].start_s
    person = scene.truth(time_s)[0].box
    side = min(person.height * np.exp(rng.uniform(-0.7, 1.1)), 1.2 * scene.height)
    square = Box.centred(person.centre[0], person.y1 + min(person.height, side) / 2.2, side, side)
    frame = EnhancedFrame(Frame.from_rgb(time_s, scene.render(time_s)))
    return frame.crop(Region.of(square), TILE_PX, TILE_PX)


if __name__ == "__main__":
    strip = cv2.cvtColor(np.vstack([picture(seed) for seed in range(_COUNT)]), cv2.COLOR_RGB2BGR)
    cv2.imwrite(str(PICTURES), strip, [cv2.IMWRITE_JPEG_QUALITY, 88])
