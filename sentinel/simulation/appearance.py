"""What a simulated person looks like."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats
from sentinel.simulation.canvas import Colour, any_shade
from sentinel.simulation.hand import HandShape, named_pose

# From the lightest to the darkest. Palms vary far less than the rest of the skin.
_SKINS = np.array([(244, 208, 190), (224, 174, 144), (188, 134, 98), (132, 88, 62), (84, 56, 44)])
_PALMS = np.array(
    [(246, 204, 190), (232, 180, 158), (214, 160, 134), (186, 132, 108), (150, 104, 86)]
)
_HAIR = ((28, 24, 24), (48, 34, 28), (84, 56, 38), (150, 148, 146), (140, 76, 42), (196, 160, 100))
_TOPS = (
    (44, 62, 104), (168, 52, 54), (52, 112, 90), (226, 226, 222), (44, 44, 50), (214, 166, 62),
    (98, 144, 190), (118, 80, 136), (126, 130, 136), (198, 172, 142), (212, 116, 66), (92, 102, 66),
)  # fmt: skip
_TROUSERS = (
    (50, 68, 102),
    (38, 38, 44),
    (86, 88, 96),
    (160, 140, 108),
    (84, 112, 150),
    (76, 58, 48),
)
_SHOES = ((30, 30, 32), (228, 228, 226), (84, 56, 38))
_GLOVES = ((36, 34, 34), (150, 112, 66), (214, 176, 52), (214, 96, 36), (60, 64, 84))
_HELMETS = ((228, 196, 44), (190, 40, 36), (232, 232, 228), (34, 34, 38))
_SUITS = ((168, 138, 88), (32, 38, 60), (40, 40, 42), (178, 52, 40), (196, 164, 60))


@dataclass(frozen=True, slots=True)
class Gear:
    """The colour of each piece of protective gear that is worn."""

    gloves: Colour | None = None
    helmet: Colour | None = None
    suit: Colour | None = None
    """A bulky coat and trousers, with an air cylinder."""
    mask: Colour | None = None
    stripes: Colour = (222, 228, 120)
    visor: Colour = (76, 84, 94)

    @classmethod
    def firefighter(cls, rng: Generator) -> Self:
        """Everything, with a breathing mask on half of them."""
        gloves, helmet, suit = (any_shade(rng, palette) for palette in (_GLOVES, _HELMETS, _SUITS))
        return cls(gloves, helmet, suit, (34, 36, 40) if rng.random() < 0.5 else None)


@dataclass(frozen=True, slots=True, eq=False)
class Appearance:
    height_m: float
    girth: float
    hand_m: float
    hand: HandShape
    resting_pose: Floats
    skin: Colour
    palm: Colour
    hair: Colour
    hair_length_m: float
    top: Colour
    shirt: Colour | None
    """What shows under the top, if that is an open jacket."""
    long_sleeves: bool
    trousers: Colour
    shoes: Colour
    gear: Gear = Gear()

    def wearing(self, gear: Gear) -> Self:
        dressed = replace(self, gear=gear)
        if gear.gloves:
            dressed = replace(
                dressed, hand=replace(self.hand, thickness=self.hand.thickness * 1.22)
            )
        if gear.suit:
            dressed = replace(dressed, top=gear.suit, trousers=gear.suit, shoes=_SHOES[0])
            dressed = replace(dressed, shirt=None, long_sleeves=True, hair_length_m=0.0)
        return dressed

    @property
    def hand_colours(self) -> tuple[Colour, Colour, Colour]:
        """The back, the palm and the nails."""
        if gloves := self.gear.gloves:
            return gloves, gloves, gloves
        red, green, blue = 0.55 * np.array(self.palm) + 0.45 * np.array([246, 208, 204])
        return self.skin, self.palm, (red, green, blue)

    @classmethod
    def random(cls, rng: Generator, skin_tone: float | None = None) -> Self:
        """`skin_tone` runs from 0, the lightest, to 1."""
        tone = rng.random() if skin_tone is None else skin_tone
        tint = rng.normal(1, 0.015, 3)
        height_m = rng.uniform(1.52, 1.92)
        jacket = rng.random() < 0.3
        return cls(
            height_m=height_m,
            girth=rng.uniform(0.88, 1.22),
            hand_m=height_m * rng.uniform(0.104, 0.112),
            hand=HandShape.random(rng),
            resting_pose=named_pose("relaxed", rng),
            skin=_blend(_SKINS * tint, tone),
            palm=_blend(_PALMS * tint, tone),
            hair=any_shade(rng, _HAIR if tone < 0.4 else _HAIR[:3]),
            hair_length_m=rng.uniform(0.08, 0.24) if rng.random() < 0.45 else 0.0,
            top=any_shade(rng, _TOPS),
            shirt=any_shade(rng, _TOPS) if jacket else None,
            long_sleeves=jacket or rng.random() < 0.5,
            trousers=any_shade(rng, _TROUSERS),
            shoes=any_shade(rng, _SHOES),
        )


def _blend(palette: Floats, position: float) -> Colour:
    stops = np.linspace(0, 1, len(palette))
    red, green, blue = (float(np.interp(position, stops, channel)) for channel in palette.T)
    return red, green, blue
