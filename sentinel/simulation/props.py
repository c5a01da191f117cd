"""Things made of flat faces: the pieces of a backdrop, and what people can be behind."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sentinel.geometry import Floats
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import Canvas, Colour, shaded

Span = tuple[float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """A convex polygon in the world."""

    corners: Floats
    colour: Colour
    opacity: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Prop:
    """Hides the people whose z is less than its own."""

    z: float
    faces: list[Face]

    def painter(self, camera: Camera, *, solid_only: bool = False) -> Callable[[Canvas], None]:
        def paint(canvas: Canvas) -> None:
            for face in self.faces:
                if face.opacity == 1 or not solid_only:
                    canvas.fill(camera.outline(face.corners), face.colour, face.opacity)

        return paint


def upright(points: list[Span], z: float, colour: Colour, opacity: float = 1.0) -> Face:
    return Face(np.array([(x, y, z) for x, y in points]), colour, opacity)


def panel(x: Span, y: Span, z: float, colour: Colour, opacity: float = 1.0) -> Face:
    return upright([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])], z, colour, opacity)


def slab(x: Span, y: float, z: Span, colour: Colour, opacity: float = 1.0) -> Face:
    corners = [(x[0], y, z[0]), (x[1], y, z[0]), (x[1], y, z[1]), (x[0], y, z[1])]
    return Face(np.array(corners), colour, opacity)


def disc(x: float, y: float, z: float, radius: float, colour: Colour) -> Face:
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    return upright([(x + radius * np.cos(a), y + radius * np.sin(a)) for a in angles], z, colour)


def block(x: Span, y: Span, z: Span, colour: Colour) -> list[Face]:
    """A box as seen from in front. Its sides share a colour, so their order cannot show."""
    outline = [(y[0], z[0]), (y[1], z[0]), (y[1], z[1]), (y[0], z[1])]
    sides = [Face(np.array([(at, *p) for p in outline]), shaded(colour, 0.78)) for at in x]
    return [*sides, slab(x, y[1], z, shaded(colour, 1.12)), panel(x, y, z[1], colour)]


def door(left: float, z: float, colour: Colour) -> list[Face]:
    return [
        panel((left, left + 1.04), (0, 2.14), z, shaded(colour, 0.6)),
        panel((left + 0.06, left + 0.98), (0, 2.08), z, colour),
        panel((left + 0.2, left + 0.84), (1.15, 1.92), z, shaded(colour, 0.86)),
        panel((left + 0.2, left + 0.84), (0.2, 0.88), z, shaded(colour, 0.86)),
        panel((left + 0.1, left + 0.24), (1.0, 1.03), z, (214, 214, 208)),
    ]


def doorway(edge_x: float, towards: float, z: float, wall: Colour, wood: Colour) -> Prop:
    """A partition that ends in a door at `edge_x`, and runs from there `towards` +1 or -1."""
    far_x = edge_x + towards * 4.5
    faces = [panel((edge_x, far_x), (0, 2.7), z, wall)]
    faces.append(panel((edge_x, far_x), (0, 0.1), z, shaded(wall, 0.6)))
    return Prop(z, faces + door(min(edge_x, edge_x + towards * 1.04), z, wood))


def car(paint: Colour, glass_opacity: float) -> tuple[Prop, Prop]:
    """The far and near halves of a car that is side on, with a window around x = 0."""
    near, far, trim = 0.5, -1.0, (26, 27, 30)
    cabin = [(-1.25, 0.9), (1.85, 0.9), (1.3, 1.52), (-0.65, 1.52)]
    inside = [
        slab((-2.2, 2.5), 0, (far, near + 0.15), (8, 8, 12), 0.5),
        slab((-2.1, 2.4), 0.9, (far, near), shaded(paint, 1.15)),
        slab((-1.25, 1.85), 0.9, (far, near), (40, 40, 44)),
        upright(cabin, far, (52, 54, 60)),
        upright(cabin, -0.3, (52, 54, 60)),
        panel((0.25, 0.48), (0.9, 1.36), -0.2, (34, 34, 38)),
    ]
    body = [(-2.15, 0.24), (2.42, 0.24), (2.45, 0.7), (2.4, 0.92), (-2.1, 0.92), (-2.2, 0.6)]
    outside = [
        upright(cabin, near, (170, 196, 210), glass_opacity),
        upright([(-0.7, 0.9), (-0.35, 0.9), (0.2, 1.5), (-0.15, 1.5)], near, (235, 240, 245), 0.08),
        slab((-0.65, 1.3), 1.54, (far, near), shaded(paint, 1.15)),
        upright([(-1.32, 0.9), (-1.2, 0.9), (-0.6, 1.52), (-0.68, 1.54)], near, paint),
        upright([(1.65, 0.9), (1.95, 0.9), (1.33, 1.54), (1.2, 1.52)], near, paint),
        panel((0.62, 0.72), (0.9, 1.52), near, trim),
        panel((-0.67, 1.32), (1.48, 1.54), near, paint),
        upright(body, near, paint),
        panel((-2.15, 2.42), (0.24, 0.34), near, shaded(paint, 0.6)),
        panel((0.66, 0.675), (0.34, 0.92), near, trim),
        panel((0.38, 0.56), (0.78, 0.81), near, (200, 202, 206)),
    ]
    for x in (-1.4, 1.65):
        outside += [disc(x, 0.33, near, 0.33, trim), disc(x, 0.33, near, 0.19, (168, 170, 176))]
    return Prop(-0.3, inside), Prop(near, outside)
