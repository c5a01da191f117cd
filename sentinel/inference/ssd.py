"""Decodes MediaPipe's single-shot detectors, which give a box and a few points for each anchor."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from sentinel.geometry import Box, Floats
from sentinel.inference.activations import expit, logit

_MAX_OVERLAP = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """Coordinates are fractions of the network's input."""

    box: Box
    points: Floats
    score: float


class Anchors:
    """The anchors of a square input. `per_cell` gives their number at each stride."""

    def __init__(self, side_px: int, per_cell: Mapping[int, int]) -> None:
        self._side_px = side_px
        layers = []
        for stride, count in per_cell.items():
            steps = np.arange(stride / 2, side_px, stride)
            layers.append(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2).repeat(count, axis=0))
        self._centres = np.concatenate(layers)

    def decode(self, offsets: Floats, logits: Floats, min_score: float) -> list[Hit]:
        """Best first. Each hit is the mean of the anchors that overlap it, which steadies it."""
        kept = np.flatnonzero(logits > logit(min_score))
        scores = expit(logits.ravel()[kept])
        # Each anchor's pairs are its box's centre, its box's size, then its points.
        pairs = offsets.reshape(len(self._centres), -1, 2)[kept] / self._side_px
        sizes = pairs[:, 1]
        points = np.delete(pairs, 1, axis=1) + self._centres[kept, None] / self._side_px
        sized = np.hstack([points[:, 0] - sizes / 2, sizes]).tolist()
        boxes = [Box(x, y, x + width, y + height) for x, y, width, height in sized]
        hits = []
        for best in cv2.dnn.NMSBoxes(sized, scores.tolist(), min_score, _MAX_OVERLAP):
            weights = scores * [box.iou(boxes[best]) > _MAX_OVERLAP for box in boxes]
            if weights.any():
                box = Box(*np.average(boxes, axis=0, weights=weights).tolist())
                mean_points = np.average(points[:, 1:], axis=0, weights=weights)
                hits.append(Hit(box, mean_points, float(scores[best])))
        return hits
