"""Small thermal and depth pictures, and ways to store them."""

import av
import cv2
import numpy as np


def thermal_room(seed=0, *, person=True, fire=0, scale=1):
    """A room at 8000 counts, and a person 200 warmer with a face of 260. `fire` is a width."""
    warmth = np.linspace(-30, 30, 160) + np.random.default_rng(seed).normal(0, 3, (120, 160))
    if person:
        warmth[40:100, 20:35], warmth[30:40, 24:31] = 200, 260
    if fire:
        warmth[20:110, 160 - fire :] = np.geomspace(3000, 50_000, fire)
    return (8000 + scale * warmth).clip(1, 65_535).astype(np.uint16)


def write_counts(path, pictures, rate=10):
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", rate)
        encoder = stream.codec_context
        (encoder.height, encoder.width), encoder.pix_fmt = pictures[0].shape, "gray16le"
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="gray16le")))
        container.mux(stream.encode())
    return path


def write_pictures(folder, pictures, rate=None, suffix=".png"):
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures):
        cv2.imwrite(str(folder / f"frame{number}{suffix}"), picture)
    if rate is not None:
        (folder / "fps.txt").write_text(f"{rate}\n")
    return folder
