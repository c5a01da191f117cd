"""A few layers in the form of a YOLO export, for tests that need no trained weights."""

import numpy as np

from sentinel.inference.yolo_export import ops, ov  # By this route their telemetry is off.


def write_tiny_yolo(folder, *, task="detect", person="person"):
    """Sees a person in each bright 32 px cell, whose box is that cell."""
    image = ops.parameter([1, 3, 64, 64], np.float32)

    def last_convolution(channels, gain, bias):
        weights = np.full((channels, 3, 32, 32), gain / (3 * 32 * 32), np.float32)
        maps = ops.convolution(image, weights, [32, 32], [0, 0], [0, 0], [1, 1])
        biased = ops.add(maps, np.full((1, channels, 1, 1), bias, np.float32))
        return ops.reshape(biased, [1, channels, 4], False)

    output = ops.concat([last_convolution(4, 0, 0.5), last_convolution(1, 20, -15)], 1)
    ov.save_model(ov.Model([output], [image]), folder / "tiny.xml", compress_to_fp16=False)
    (folder / "metadata.yaml").write_text(f"task: {task}\nstride: 32\nnames: {{0: {person}}}\n")
    return folder
