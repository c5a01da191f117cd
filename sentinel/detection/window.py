"""Searches only the part of a picture that has moved, and keeps the people in the rest."""

from collections.abc import Sequence

import numpy as np

from sentinel.detection.people import Detection, PersonDetector, is_among
from sentinel.geometry import Box
from sentinel.video.frame import Frame

SIDES_PX = (160, 288)
"""In the detector's input. Each size is compiled, and held in memory, by itself."""
_MARGIN_PX, _EDGE_PX = 12, 2


def search_window(
    detector: PersonDetector,
    frame: Frame,
    motion: Sequence[Box],
    known: Sequence[Detection],
    scale: float,
) -> list[Detection] | None:
    """Everyone in the picture, or None if no window will do.

    `scale` is how many of the picture's pixels make one of the detector's.
    """
    still = [person for person in known if not any(map(person.box.overlaps, motion))]
    stirred = [*motion, *(person.box for person in known if person not in still)]
    wanted = Box.around(np.reshape(stirred, (-1, 2))).padded(_MARGIN_PX * scale)
    wanted = wanted.intersection(frame.box)
    side_px = next((px for px in SIDES_PX if max(wanted.width, wanted.height) <= px * scale), None)
    if side_px is None:
        return None
    window = square_within(frame.box, wanted.centre, side_px * scale)
    taken = [person.box for person in still]
    found = [
        person
        for person in detector.detect(frame, window, side_px)
        if any(map(person.box.overlaps, motion)) or not is_among(person.box, taken)
    ]
    boxes = [person.box for person in found]
    if any(_is_cut(box.padded(_EDGE_PX * scale), window, frame.box) for box in boxes):
        return None
    return found + [person for person in still if not is_among(person.box, boxes)]


def warm_up(detector: PersonDetector) -> None:
    """Compiles each size now, which would otherwise hold a camera up just as someone appears."""
    blank = Frame.from_rgb(0, np.zeros((8, 8, 3), np.uint8))
    for side_px in SIDES_PX:
        detector.detect(blank, blank.box, side_px)


def square_within(picture: Box, centre: tuple[float, float], side: float) -> Box:
    """As near to `centre` as it can be without wasting pixels outside the picture."""
    x, y = (
        min(max(at, side / 2), length - side / 2) if side < length else length / 2
        for at, length in zip(centre, (picture.width, picture.height), strict=True)
    )
    return Box.centred(x, y, side, side)


def _is_cut(box: Box, window: Box, picture: Box) -> bool:
    """It reaches an edge of the window beyond which the picture goes on."""
    visible = box.intersection(picture)
    return visible.intersection(window.padded(0.5)) != visible
