"""Pictures of one colour, and a tiny Places365 network that tells them apart."""

import numpy as np
import openvino as ov
import openvino.opset13 as ops

RED, GREEN, BLUE = range(3)
KITCHEN, FOREST_PATH, OCEAN, POND, RIVER, SKY = 203, 151, 243, 271, 288, 306
"""Among the outputs of a Places365 network."""


def tinted(channel, seed=0):
    patches = np.random.default_rng(seed).integers(0, 90, (12, 16, 3), np.uint8)
    patches[..., channel] += 160
    return patches.repeat(8, axis=0).repeat(8, axis=1)


def write_places_model(path, *, shape=(1, 3, 224, 224), classes=365, softmax=False, blue=(OCEAN,)):
    """As an `.xml`. Red is a kitchen, green a forest path, and blue equally each of `blue`."""
    weights = np.zeros((shape[1], classes), np.float32)
    weights[RED, KITCHEN] = weights[GREEN, FOREST_PATH] = weights[BLUE, list(blue)] = 20
    pictures = ops.parameter(ov.PartialShape(list(shape)), np.float32)
    scores = ops.matmul(ops.reduce_mean(pictures, [2, 3]), weights, False, False)
    ov.save_model(ov.Model([ops.softmax(scores, 1) if softmax else scores], [pictures]), path)
    return path
