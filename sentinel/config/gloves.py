"""The colour of the gloves that mark the person who may command."""

import re
from typing import Annotated

from pydantic import AfterValidator

ANYONE = "none"
_NAMED = {
    "red": (220, 20, 25),
    "orange": (250, 105, 10),
    "yellow": (235, 220, 20),
    "green": (30, 190, 50),
    "blue": (20, 80, 220),
    "purple": (130, 40, 200),
    "pink": (245, 40, 150),
}
_LEAST_SATURATION = 0.6


def colour_of(gloves: str) -> tuple[int, int, int] | None:
    """Red, green and blue. None where no gloves are asked for."""
    if gloves.startswith("#"):
        red, green, blue = bytes.fromhex(gloves[1:])
        return red, green, blue
    return _NAMED.get(gloves)


def _known(typed: str) -> str:
    gloves = typed.strip().lower()
    if gloves not in (*_NAMED, ANYONE) and not re.fullmatch("#[0-9a-f]{6}", gloves):
        raise ValueError(f'Give one of {", ".join(_NAMED)}, a colour such as "#ff7000", or none.')
    if (colour := colour_of(gloves)) and min(colour) >= (1 - _LEAST_SATURATION) * max(colour):
        raise ValueError("This colour is too dull to tell from skin and clothes. Use a vivid one.")
    return gloves


GloveColour = Annotated[str, AfterValidator(_known)]
