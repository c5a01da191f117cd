"""A dressed body without its hands, as ellipsoids fixed to the skeleton and joined in chains."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sentinel.simulation.actor import Bone
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.canvas import Colour, shaded
from sentinel.simulation.choreography import Triple

_SUIT_BULK = 1.35
# The height, radius and half-thickness of a helmet's rim and crown.
_DOME = ((1.68, 0.108, 0.02), (1.715, 0.098, 0.07))
_FRONT, _BACK = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


@dataclass(frozen=True, slots=True)
class Solid:
    links: tuple[int, ...]
    colour: Colour
    rounded: bool
    normal: Triple | None
    """For a marking, the way it faces: it is drawn only when seen from that side."""


class Mannequin:
    """Each list of solids is in the order of painting. Pairs are left, then right."""

    def __init__(self, look: Appearance) -> None:
        self._look = look
        self._bulk = _SUIT_BULK if look.gear.suit else 1.0
        self._anchors: list[list[float]] = []
        self._offsets: list[Triple] = []
        self._radii: list[Triple] = []
        self._links: list[tuple[int, int]] = []
        self.legs = [self._leg(side) for side in (0, 1)]
        self.upper_arms = [self._upper_arm(side) for side in (0, 1)]
        self.forearms = [self._forearm(side) for side in (0, 1)]
        self.trunk = [*self._cylinder(_FRONT), self._mane(_FRONT), *self._torso(), *self._harness()]
        self.trunk += [*self._head(), *self._headgear(), *self._cylinder(_BACK)]
        self.anchors = np.array(self._anchors)
        self.offsets = np.array(self._offsets)
        self.radii = np.array(self._radii)
        self.links = np.array(self._links)

    def _at(self, offset: Triple, radii: Triple, joint: int = Bone.ROOT) -> int:
        self._anchors.append([float(row == joint) for row in range(13)])
        self._offsets.append(offset)
        self._radii.append(radii)
        return len(self._radii) - 1

    def _on_limb(self, joint: int, share: float, radius: float) -> int:
        """A ball `share` of the way from a joint to the next one down the limb."""
        radius *= self._look.girth ** (1 - share if joint in (Bone.ELBOW, Bone.ELBOW + 1) else 1)
        radius *= self._bulk
        blob = self._at((0, 0, 0), (radius, radius, radius), joint)
        self._anchors[blob][joint], self._anchors[blob][joint + 2] = 1 - share, share
        return blob

    def _solid(
        self, colour: Colour, *blobs: int, rounded: bool = True, normal: Triple | None = None
    ) -> Solid:
        first = len(self._links)
        self._links += pairwise(blobs if len(blobs) > 1 else blobs * 2)
        return Solid(tuple(range(first, len(self._links))), colour, rounded, normal)

    def _mark(self, colour: Colour, normal: Triple, radii: Triple, *offsets: Triple) -> Solid:
        blobs = (self._at(offset, radii) for offset in offsets)
        return self._solid(colour, *blobs, rounded=False, normal=normal)

    def _leg(self, side: int) -> list[Solid]:
        hip, knee, ankle = Bone.HIP + side, Bone.KNEE + side, Bone.ANKLE + side
        heel = self._at((0, -0.025, -0.01), (0.043, 0.045, 0.05), ankle)
        toe = self._at((0.02 - 0.04 * side, -0.04, 0.13), (0.045, 0.03, 0.055), ankle)
        leg = (
            self._on_limb(hip, 0, 0.086),
            self._on_limb(knee, 0, 0.06),
            self._on_limb(knee, 0.93, 0.044),
        )
        solids = [self._solid(self._look.shoes, heel, toe), self._solid(self._look.trousers, *leg)]
        return solids + self._stripe(knee, 0.55, 0.051)

    def _stripe(self, joint: int, share: float, radius: float) -> list[Solid]:
        """A ball of reflective tape, of which a ball of cloth leaves only a band."""
        gear = self._look.gear
        if gear.suit is None:
            return []
        tape, cloth = (self._on_limb(joint, at, radius) for at in (share, share - 0.13))
        return [self._solid(gear.stripes, tape), self._solid(gear.suit, cloth)]

    def _upper_arm(self, side: int) -> list[Solid]:
        look, joint = self._look, Bone.SHOULDER + side
        shoulder = self._on_limb(joint, 0.03, 0.053)
        if look.long_sleeves:
            return [self._solid(look.top, shoulder, self._on_limb(joint, 1, 0.044))]
        return [
            self._solid(
                look.skin, self._on_limb(joint, 0.4, 0.043), self._on_limb(joint, 1, 0.037)
            ),
            self._solid(look.top, shoulder, self._on_limb(joint, 0.42, 0.05)),
        ]

    def _forearm(self, side: int) -> list[Solid]:
        look, joint = self._look, Bone.ELBOW + side
        wrist = self._on_limb(joint, 1, 0.023)
        cuff = []
        if look.gear.gloves:
            cuff = [self._solid(look.gear.gloves, self._on_limb(joint, 0.8, 0.034), wrist)]
        if look.gear.suit:
            sleeve = self._on_limb(joint, 0, 0.044), self._on_limb(joint, 0.82, 0.035)
            return [self._solid(look.top, *sleeve), *self._stripe(joint, 0.55, 0.038), *cuff]
        if not look.long_sleeves:
            elbow, muscle = self._on_limb(joint, 0, 0.037), self._on_limb(joint, 0.25, 0.038)
            return [self._solid(look.skin, elbow, muscle, wrist), *cuff]
        return [
            self._solid(look.skin, self._on_limb(joint, 0.6, 0.029), wrist),
            self._solid(
                look.top, self._on_limb(joint, 0, 0.044), self._on_limb(joint, 0.68, 0.035)
            ),
            *cuff,
        ]

    def _torso(self) -> list[Solid]:
        look, girth = self._look, self._look.girth * self._bulk**0.7
        seat = self._at((0, 0.89, 0), (0.12 * girth, 0.075, 0.09 * girth))
        hem = self._at((0, 0.9, 0), (0.09 + 0.09 * girth, 0.03, 0.112 * girth))
        waist = self._at((0, 1.1, 0), (0.148 * girth, 0.06, 0.1 * girth**1.5))
        chest = self._at((0, 1.29, 0.005), (0.168 * girth**0.5, 0.1, 0.112 * girth))
        yoke = self._at((0, 1.415, -0.005), (0.195, 0.07, 0.08))
        solids = [
            self._solid(shaded(look.trousers, 0.88), seat, rounded=False),
            self._solid(look.top, hem, waist, chest, yoke),
        ]
        if look.shirt is not None:
            front = ((0, 1.42, 0.055), (0, 1.28, 0.1), (0, 0.895, 0.1))
            solids.append(
                self._mark(shaded(look.shirt, 0.9), (0, -0.2, 1), (0.042, 0.012, 0.004), *front)
            )
        collar = self._at((0, 1.464, 0.012), (0.066, 0.034, 0.058))
        return [*solids, self._solid(shaded(look.top, 0.7), collar, rounded=False)]

    def _harness(self) -> list[Solid]:
        """The skirt of a coat, its stripes, and the straps of the cylinder."""
        gear, width = self._look.gear, 0.17 * self._look.girth
        if gear.suit is None:
            return []
        skirt = (self._at((0, y, 0), (width + 0.035, 0.03, 0.135)) for y in (0.76, 0.95))
        solids = [self._solid(gear.suit, *skirt)]
        for y in (0.82, 1.2):
            ends = ((-width, y, 0.05), (width, y, 0.05))
            solids.append(self._mark(gear.stripes, _FRONT, (0.01, 0.024, 0.01), *ends))
        for x in (-0.11, 0.11):
            strap = ((x, 1.46, 0.04), (x, 1.3, 0.12), (x * 1.3, 1.0, 0.1))
            solids.append(self._mark(shaded(gear.suit, 0.55), _FRONT, (0.024, 0.01, 0.01), *strap))
        return solids

    def _cylinder(self, seen_from: Triple) -> list[Solid]:
        gear = self._look.gear
        if gear.suit is None:
            return []
        ends = (self._at((0, y, -0.21), (0.085, 0.085, 0.085)) for y in (0.98, 1.4))
        return [self._solid(shaded(gear.stripes, 0.7), *ends, normal=seen_from)]

    def _headgear(self) -> list[Solid]:
        gear, solids = self._look.gear, []
        if gear.mask:
            face = self._at((0, 1.585, 0.055), (0.078, 0.088, 0.065))
            valve = self._at((0, 1.535, 0.125), (0.032, 0.032, 0.03))
            solids += [
                self._solid(gear.mask, face, normal=_FRONT),
                self._mark(gear.visor, _FRONT, (0.06, 0.03, 0.02), (0, 1.612, 0.095)),
                self._solid(shaded(gear.mask, 1.3), valve, normal=_FRONT),
            ]
        if gear.helmet:
            brim = self._at((0, 1.672, -0.015), (0.135, 0.014, 0.17))
            dome = (self._at((0, y, 0), (r, h, r * 1.12)) for y, r, h in _DOME)
            solids += [self._solid(shaded(gear.helmet, 0.8), brim), self._solid(gear.helmet, *dome)]
        return solids

    def _mane(self, seen_from: Triple) -> Solid:
        look = self._look
        mane = [self._at((0, 1.635, -0.018), (0.085, 0.09, 0.092))]
        if look.hair_length_m:
            mane.append(self._at((0, 1.6 - look.hair_length_m, -0.05), (0.092, 0.045, 0.052)))
        return self._solid(look.hair, *mane, normal=seen_from)

    def _head(self) -> list[Solid]:
        look = self._look
        neck = (self._at((0, y, 0.01), (0.048, 0.03, 0.048)) for y in (1.472, 1.55))
        skull = self._at((0, 1.625, 0.024), (0.076, 0.08, 0.076))
        jaw = self._at((0, 1.552, 0.042), (0.055, 0.048, 0.054))
        crown = self._at((0.004, 1.688, 0.002), (0.07, 0.038, 0.086))
        solids = [self._solid(shaded(look.skin, 0.84), *neck)]
        solids += [
            self._mark(
                shaded(look.skin, 0.82), (x * 6, 0, 0.8), (0.01, 0.026, 0.015), (x, 1.6, 0.005)
            )
            for x in (-0.078, 0.078)
        ]
        solids += [self._solid(look.skin, skull, jaw), *self._face()]
        return [*solids, self._mane(_BACK), self._solid(look.hair, crown)]

    def _face(self) -> list[Solid]:
        look = self._look
        red, green, blue = look.skin
        lips = (red * 0.8, green * 0.58, blue * 0.62)
        marks = []
        for side in (-1, 1):
            normal, x = (0.5 * side, 0, 0.85), 0.03 * side
            brow = ((x * 0.65, 1.637, 0.093), (x * 1.5, 1.634, 0.079))
            marks += [
                self._mark(
                    shaded(look.skin, 0.8), normal, (0.019, 0.011, 0.008), (x, 1.615, 0.084)
                ),
                self._mark((222, 216, 210), normal, (0.013, 0.005, 0.004), (x, 1.612, 0.086)),
                self._mark((40, 30, 28), normal, (0.0058, 0.0058, 0.004), (x, 1.6125, 0.088)),
                self._mark(shaded(look.hair, 0.7), normal, (0.004, 0.0016, 0.003), *brow),
            ]
        return [
            *marks,
            self._mark(shaded(look.skin, 0.7), _FRONT, (0.016, 0.007, 0.009), (0, 1.571, 0.101)),
            self._mark(
                shaded(look.skin, 1.02),
                _FRONT,
                (0.007, 0.007, 0.009),
                (0, 1.606, 0.096),
                (0, 1.579, 0.109),
            ),
            self._mark(lips, _FRONT, (0.022, 0.0068, 0.007), (0, 1.541, 0.092)),
            self._mark(shaded(lips, 0.55), _FRONT, (0.022, 0.0008, 0.005), (0, 1.542, 0.093)),
        ]
