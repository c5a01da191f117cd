"""Paints a person as the camera sees them.

A solid is painted as ever smaller and brighter polygons, which costs a small part of what shading
each pixel would. Only the hands are worth that.
"""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import chain

import cv2
import numpy as np

from sentinel.geometry import Box, Floats
from sentinel.simulation.actor import MODEL_HEIGHT_M, Actor, Bone
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import SUBPIXEL_BITS, Canvas, shaded
from sentinel.simulation.hand_flesh import flesh
from sentinel.simulation.hand_painter import paint_hand
from sentinel.simulation.imaging.depth_map import DepthMap
from sentinel.simulation.mannequin import Mannequin, Solid
from sentinel.simulation.space import unit

Stroke = Callable[[Canvas], None]

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# Nose, eyes and ears in the body's frame, in COCO's order.
_FACE = np.array(
    [[0, 1.58, 0.11], [0.03, 1.61, 0.09], [-0.03, 1.61, 0.09], [0.075, 1.6, 0], [-0.075, 1.6, 0]]
)


class Figure:
    def __init__(
        self, actor: Actor, mannequin: Mannequin, time_s: float, camera: Camera, light: Floats
    ) -> None:
        self._actor = actor
        self._mannequin = mannequin
        self._camera = camera
        self._light = light
        self._posture = actor.posture(time_s)
        self._floor = actor.route.position(time_s)
        self.hands = camera.project(self._posture.hands)
        self.hand_px = camera.focal_px * actor.appearance.hand_m / self.hands[:, 9, 2]

    @property
    def keypoints(self) -> Floats:
        skeleton = self._posture.skeleton
        face = _FACE @ self._posture.axes + skeleton[Bone.ROOT]
        return self._camera.project(np.concatenate([face, skeleton[1:]]))[:, :2]

    @property
    def box(self) -> Box:
        centres, rims = self._links
        points = [(centres + rims).reshape(-1, 2), self.hands[..., :2].reshape(-1, 2)]
        return Box.around(np.concatenate(points))

    def paint_shadow(self, canvas: Canvas) -> None:
        ring = np.insert(_COMPASS, 1, 0, axis=1)
        for radius_m in (0.36, 0.29, 0.22):
            canvas.fill(self._camera.outline(self._floor + ring * radius_m), (10, 10, 16), 0.1)

    def strokes(self, canvas: Canvas) -> list[tuple[int | None, Stroke]]:
        """From the back to the front, each with the index of the hand that it paints, if any."""
        body, distance_m = self._mannequin, self._camera.distance_m
        skeleton = self._posture.skeleton
        solids = self._solid_painter(canvas)
        trunk_m = distance_m(skeleton[Bone.ROOT])
        layers: list[tuple[float, int | None, Stroke]] = [
            (trunk_m, None, partial(solids, body.trunk))
        ]
        for side in (0, 1):
            if not self._actor.seated:
                leg_m = distance_m(skeleton[Bone.HIP + side]) + 1
                layers.append((leg_m, None, partial(solids, body.legs[side])))
            upper_m = distance_m(skeleton[Bone.SHOULDER + side]) - 0.05
            lower_m = min(distance_m(skeleton[Bone.WRIST + side]), upper_m)
            layers.append((upper_m, None, partial(solids, body.upper_arms[side])))
            layers.append((lower_m, None, partial(solids, body.forearms[side])))
            layers.append((lower_m, side, partial(self._paint_hand, side)))
        return [(hand, stroke) for _, hand, stroke in sorted(layers, key=lambda layer: -layer[0])]

    def paint_depth(self, depths: DepthMap) -> None:
        body, (centres, rims) = self._mannequin, self._links
        legs = [] if self._actor.seated else body.legs
        for solid in chain(body.trunk, *legs, *body.upper_arms, *body.forearms):
            if solid.rounded:
                links = list(solid.links)
                ends = body.links[links]
                outlines = centres[links] + rims[links]
                depths.add_solid(outlines, self._blobs[ends], body.radii[ends, 2].max())
        for joints, length_px in zip(self.hands, self.hand_px, strict=True):
            depths.add_hand(joints, length_px * self._actor.appearance.hand.thickness)

    @cached_property
    def _blobs(self) -> Floats:
        body, posture = self._mannequin, self._posture
        return self._camera.project(body.anchors @ posture.skeleton + body.offsets @ posture.axes)

    @cached_property
    def _links(self) -> tuple[Floats, Floats]:
        """For each link and compass point, the outermost blob's centre and its rim from there."""
        body, posture, blobs = self._mannequin, self._posture, self._blobs
        to_picture = posture.axes @ self._camera.axes[:2].T
        directions = _COMPASS @ to_picture.T
        reach = np.sqrt(body.radii**2 @ (directions**2).T)
        rims = (body.radii[:, None] ** 2 * directions) @ to_picture
        rims *= (self._camera.focal_px / blobs[:, 2:] / reach)[..., None]
        extent = blobs[:, :2] @ _COMPASS.T + reach * (self._camera.focal_px / blobs[:, 2:])
        first, second = body.links.T
        outermost = np.where(extent[first] > extent[second], first[:, None], second[:, None])
        return blobs[outermost, :2], rims[outermost, np.arange(len(_COMPASS))]

    def _solid_painter(self, canvas: Canvas) -> Callable[[list[Solid], Canvas], None]:
        centres, rims = self._links
        outlines = centres + rims
        window = canvas.box.padded(2)
        inside = ((outlines.max(1) > window[:2]) & (outlines.min(1) < window[2:])).all(1).tolist()
        bands = int(np.clip(self.hand_px[0] / 7, 4, 10))
        # Even steps of brightness on a round surface, whose highlight leans towards the light.
        sizes = np.sqrt(1 - (np.arange(bands) / bands * 0.98) ** 1.3) ** 1.4
        lights = np.linspace(0.7, 1.03, bands).tolist()
        lean = np.abs(rims).max(axis=1, keepdims=True) * self._light[:2] * 0.7
        polygons = canvas.fixed_point(centres + lean + sizes[:, None, None, None] * (rims - lean))
        head = self._floor + np.array([0, MODEL_HEIGHT_M - 0.2, 0])
        x, y, z = (unit(self._posture.axes) @ unit(self._camera.position - head)).tolist()

        def paint(solids: list[Solid], onto: Canvas) -> None:
            for solid in solids:
                links = [link for link in solid.links if inside[link]]
                normal = solid.normal
                if not links or (normal and normal[0] * x + normal[1] * y + normal[2] * z < -0.05):
                    continue
                for band, light in enumerate(lights if solid.rounded else [1.0]):
                    colour, edge = shaded(solid.colour, light), cv2.LINE_8 if band else cv2.LINE_AA
                    for link in links:
                        cv2.fillConvexPoly(
                            onto.image, polygons[band, link], colour, edge, SUBPIXEL_BITS
                        )

        return paint

    def _paint_hand(self, side: int, canvas: Canvas) -> None:
        hand_px, look = float(self.hand_px[side]), self._actor.appearance
        part = canvas.part(Box.around(self.hands[side, :, :2]).padded(0.3 * hand_px + 2))
        if part is None:
            return
        joints = np.vstack([self._posture.hands[side], self._posture.skeleton[Bone.ELBOW + side]])
        seen = self._camera.project(joints)
        range_m = np.linalg.norm(joints - self._camera.position, axis=1)
        seen[:, 2] = (range_m[0] - range_m) * hand_px / look.hand_m
        detail_px = 100 if self._posture.raised[side] else 50
        paint_hand(
            part,
            flesh(seen, hand_px, look.hand.thickness, left=side == 0),
            look,
            self._light,
            detail_px,
        )
