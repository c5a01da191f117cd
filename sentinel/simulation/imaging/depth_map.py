"""The distance of whatever is nearest at each pixel."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Box, Floats
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import SUBPIXEL_BITS, Canvas
from sentinel.simulation.props import Face
from sentinel.simulation.space import unit

Map = NDArray[Any]
"""A number for each pixel."""

_FURTHEST_M = 100.0
_PALM = [0, 1, 2, 5, 9, 13, 17]
_FINGER_WIDTH = 0.11


@dataclass(frozen=True, slots=True, eq=False)
class DepthMap:
    camera: Camera
    metres: Map

    @classmethod
    def of_faces(cls, camera: Camera, faces: Iterable[Face]) -> Self:
        depths = cls(camera, np.full((camera.height, camera.width), _FURTHEST_M, np.float32))
        for face in faces:
            if face.opacity == 1:
                depths._add_face(face.corners)
        return depths

    def add_solid(self, outlines: Floats, ends: Floats, radius_m: float) -> None:
        """A chain of rounded links, each with its outline and the projections of its two ends."""
        part = self._part(outlines)
        if part is None:
            return
        x, y = _pixels(part)
        inside = np.zeros(part.image.shape, np.uint8)
        axis_m = np.zeros_like(part.image)
        for outline, (start, end) in zip(outlines, ends, strict=True):
            across, down, deeper = (end - start).tolist()
            left, top, near_m = start.tolist()
            share = ((x - left) * across + (y - top) * down) / (across**2 + down**2 + 1e-6)
            link = _mask(part, outline)
            np.copyto(axis_m, near_m + deeper * share.clip(0, 1), where=link > 0)
            inside |= link
        inwards_px: Map = cv2.distanceTransform(inside, cv2.DIST_L2, 3)
        radius_px = float(radius_m * self.camera.focal_px / ends[..., 2].mean())
        bulge_m = radius_m * np.sqrt(1 - (1 - (inwards_px / radius_px).clip(0, 1)) ** 2)
        np.minimum(part.image, axis_m - bulge_m, out=part.image, where=inside > 0)

    def add_hand(self, joints: Floats, girth_px: float) -> None:
        """Flat, since a depth camera's noise is more than a hand is thick."""
        part = self._part(joints[:, :2], 0.1 * girth_px)
        if part is None:
            return
        points = part.fixed_point(joints[:, :2])
        inside = np.zeros(part.image.shape, np.uint8)
        palm = cv2.convexHull(points[_PALM])
        cv2.fillConvexPoly(inside, palm, (1,), cv2.LINE_8, SUBPIXEL_BITS)
        lines = [points[[*_PALM, 0]], *points[1:].reshape(5, 4, 2)]
        width_px = max(round(_FINGER_WIDTH * girth_px), 1)
        cv2.polylines(inside, lines, False, (1,), width_px, cv2.LINE_8, SUBPIXEL_BITS)
        np.minimum(part.image, joints[:, 2].mean(), out=part.image, where=inside > 0)

    def _add_face(self, corners: Floats) -> None:
        camera = self.camera
        outline = camera.outline(corners)
        part = self._part(outline) if len(outline) else None
        if part is None:
            return
        normal = unit(np.cross(corners[1] - corners[0], corners[2] - corners[0]))
        offset_m = float(normal @ (corners[0] - camera.position))
        right, down, ahead = (camera.axes @ normal).tolist()
        x, y = _pixels(part)
        slope = ((x - camera.width / 2) * right + (y - camera.height / 2) * down) / camera.focal_px
        with np.errstate(divide="ignore", invalid="ignore"):
            plane_m = offset_m / (slope + ahead)
        inside = (_mask(part, outline) > 0) & (plane_m > 0)
        np.minimum(part.image, plane_m, out=part.image, where=inside)

    def _part(self, points: Floats, margin_px: float = 0.0) -> Canvas | None:
        return Canvas(self.metres).part(Box.around(points.reshape(-1, 2)).padded(margin_px + 2))


def _pixels(part: Canvas) -> tuple[Map, Map]:
    rows, columns = part.image.shape
    x, y = np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32)[:, None]
    return x + (part.left + 0.5), y + (part.top + 0.5)


def _mask(part: Canvas, outline: Floats) -> Map:
    mask = np.zeros(part.image.shape, np.uint8)
    cv2.fillConvexPoly(mask, part.fixed_point(outline), (1,), cv2.LINE_8, SUBPIXEL_BITS)
    return mask
