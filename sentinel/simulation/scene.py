"""People in a setting before a camera: any moment's picture, and the truth about it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sentinel.events import TWO_ARM_WAVE
from sentinel.geometry import Box, Floats, Image
from sentinel.simulation.actor import SIDES, Actor, Side
from sentinel.simulation.arms.script import Bout
from sentinel.simulation.backdrops import backdrop_faces, paint_backdrop
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import Canvas
from sentinel.simulation.choreography import Fold
from sentinel.simulation.figure import Figure, Stroke
from sentinel.simulation.imaging.depth_map import DepthMap, Map
from sentinel.simulation.imaging.smoke import Smoke
from sentinel.simulation.mannequin import Mannequin
from sentinel.simulation.props import Prop
from sentinel.simulation.sensor import Sensor
from sentinel.simulation.space import unit

# No part of a person is further than this from the point at their hips.
_REACH_M = 1.3


@dataclass(frozen=True, slots=True)
class Signal:
    """`actor` is an index into the scene's actors, and the folds are in the scene's time."""

    actor: int
    side: Side
    folds: tuple[Fold, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Truth:
    """Where a person is, in pixels, including any parts that are hidden or out of frame."""

    actor: int
    box: Box
    keypoints: Floats
    """COCO's 17, as x and y."""
    hands: dict[Side, Floats]
    """21 joints as x and y, for the person's own left and right."""
    hand_px: dict[Side, float]
    """The length that each hand would have if open and square to the camera."""


@dataclass(frozen=True, eq=False)
class Scene:
    seed: int
    duration_s: float
    camera: Camera
    setting: str
    actors: tuple[Actor, ...]
    props: tuple[Prop, ...] = ()
    sensor: Sensor = field(default_factory=Sensor)
    smoke: Smoke | None = None

    @property
    def width(self) -> int:
        return self.camera.width

    @property
    def height(self) -> int:
        return self.camera.height

    @property
    def signals(self) -> tuple[Signal, ...]:
        return tuple(
            Signal(index, act.side, tuple(fold.after(act.start_s) for fold in act.movement.folds))
            for index, actor in enumerate(self.actors)
            for act in actor.performances
            if act.movement.folds
        )

    @property
    def waves(self) -> tuple[Bout, ...]:
        """Every two-arm wave that anyone makes."""
        movements = (actor.arms for actor in self.actors if actor.arms)
        return tuple(bout for arms in movements if arms.kind == TWO_ARM_WAVE for bout in arms.bouts)

    def frame_times(self) -> list[float]:
        return self.sensor.frame_times(self.duration_s, self.seed)

    def render(self, time_s: float, window: Box | None = None) -> Image:
        """The picture before compression, or only the pixels that `window` touches.

        A window runs from the floor of its top left corner to the ceiling of its bottom right,
        and is black where it leaves the picture.
        """
        if window is None:
            return self._render(time_s, self._backdrop)
        left, top = math.floor(window.x1), math.floor(window.y1)
        size = (math.ceil(window.y2) - top, math.ceil(window.x2) - left, 3)
        whole = Canvas(np.zeros(size, np.uint8), left, top)
        backdrop, inside = self._backdrop.part(window), whole.part(self._backdrop.box)
        if backdrop is not None and inside is not None:
            inside.image[:] = self._render(time_s, backdrop)
        return whole.image

    def paint_people(self, time_s: float, canvas: Canvas) -> None:
        """With the props among them, but no backdrop, shadows or smoke."""
        for _, stroke in self._strokes(time_s, self._figures(time_s, canvas.box), canvas):
            stroke(canvas)

    def depths_m(self, time_s: float) -> Map:
        """How far each pixel's surface is along the lens's axis, exactly."""
        depths = DepthMap(self.camera, self._fixed_depths_m.copy())
        for figure in self._figures(time_s, Box(0, 0, self.width, self.height)).values():
            figure.paint_depth(depths)
        return depths.metres

    def truth(self, time_s: float) -> list[Truth]:
        """Everyone whose box touches the picture, in the order of `actors`."""
        frame = Box(0, 0, self.width, self.height)
        people = (
            Truth(
                index,
                figure.box,
                figure.keypoints,
                dict(zip(SIDES, figure.hands[..., :2], strict=True)),
                dict(zip(SIDES, figure.hand_px.tolist(), strict=True)),
            )
            for index, figure in self._figures(time_s, frame).items()
        )
        return [person for person in people if person.box.intersection(frame).area]

    def visibility(self, time_s: float, actor: int, side: Side) -> float:
        """The share of a hand's joints that are in frame and behind nothing solid."""
        hand = SIDES.index(side)
        joints = self._figure(actor, time_s).hands[hand, :, :2]
        blank = Canvas(np.zeros((self.height, self.width, 3), np.uint8))
        canvas = blank.part(Box.around(joints).padded(1))
        if canvas is None:
            return 0.0
        figures = self._figures(time_s, canvas.box)
        reached = False
        for owner, stroke in self._strokes(time_s, figures, canvas, solid_only=True):
            if reached:
                stroke(canvas)
            reached = reached or owner == (actor, hand)
        inside = joints[((joints >= 0) & (joints < (self.width, self.height))).all(axis=1)]
        x, y = inside.astype(int).T
        return float((blank.image[y, x].max(axis=1) == 0).sum() / len(joints))

    @cached_property
    def _backdrop(self) -> Canvas:
        # An infrared lamp is at the camera, so little of its light reaches past the people.
        light = 0.5 if self.sensor.infrared else 1.0
        return paint_backdrop(self.setting, self.camera, light, np.random.default_rng(self.seed))

    @cached_property
    def _fixed_depths_m(self) -> Map:
        faces = backdrop_faces(self.setting, self.camera, np.random.default_rng(self.seed))
        faces += [face for prop in self.props for face in prop.faces]
        return DepthMap.of_faces(self.camera, faces).metres

    @cached_property
    def _light(self) -> Floats:
        """Towards the light, in the picture's axes with z towards the viewer."""
        return unit(np.random.default_rng(self.seed).uniform([-0.7, -0.8, 0.7], [0.7, -0.2, 1.0]))

    @cached_property
    def _mannequins(self) -> list[Mannequin]:
        return [Mannequin(actor.appearance) for actor in self.actors]

    def _render(self, time_s: float, backdrop: Canvas) -> Image:
        canvas = Canvas(backdrop.image.copy(), backdrop.left, backdrop.top)
        figures = self._figures(time_s, canvas.box)
        for figure in figures.values():
            figure.paint_shadow(canvas)
        for _, stroke in self._strokes(time_s, figures, canvas):
            stroke(canvas)
        if self.smoke:
            self.smoke.veil(canvas, self.depths_m(time_s), time_s)
        return self.sensor.develop(canvas.image, (self.seed, abs(round(time_s * 1000))))

    def _figure(self, index: int, time_s: float) -> Figure:
        return Figure(self.actors[index], self._mannequins[index], time_s, self.camera, self._light)

    def _figures(self, time_s: float, window: Box) -> dict[int, Figure]:
        figures = {}
        for index, actor in enumerate(self.actors):
            x, y, depth_m = self.camera.project(actor.route.position(time_s) + np.array([0, 1, 0]))
            reach_px = _REACH_M * self.camera.focal_px / max(depth_m - 0.5, 0.1)
            if (
                depth_m > 1
                and Box.centred(x, y, 1.4 * reach_px, 2 * reach_px).intersection(window).area
            ):
                figures[index] = self._figure(index, time_s)
        return figures

    def _strokes(
        self, time_s: float, figures: dict[int, Figure], canvas: Canvas, *, solid_only: bool = False
    ) -> list[tuple[tuple[int, int | None] | None, Stroke]]:
        """From the back to the front, each with the actor and hand that it paints, if any."""
        layers: list[tuple[float, tuple[int, int | None] | None, Stroke]] = []
        for index, figure in figures.items():
            z = self.actors[index].route.position(time_s)[2]
            layers += [(z, (index, hand), stroke) for hand, stroke in figure.strokes(canvas)]
        for prop in self.props:
            layers.append((prop.z, None, prop.painter(self.camera, solid_only=solid_only)))
        return [(owner, stroke) for _, owner, stroke in sorted(layers, key=lambda layer: layer[0])]
