"""Commands that are given as an arm's action together with the other hand's shape."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from sentinel.commands import HOVER
from sentinel.config.base import Name, Section

RING = 6
"""How many actions there are, and how many hand shapes."""

ACTIONS = ("arm_up", "circle_overhead", "wave_overhead", "flap", "arm_out", "arm_slanted")
"""a1 to a6. Each is likeliest to be mistaken for a neighbour, and the last is next to the first."""

CODEBOOK = {
    "g1a1": "fly_left",
    "g3a1": "rotate_left",
    "g5a1": "fly_up",
    "g2a2": "fly_forward",
    "g4a2": HOVER,
    "g6a2": "draw_square",
    "g1a3": "speed_up",
    "g2a4": "fly_right",
    "g4a4": "rotate_right",
    "g6a4": "fly_down",
    "g1a5": "fly_backward",
    "g3a5": "circle",
    "g5a5": "draw_s",
    "g2a6": "slow_down",
}
"""The four other codes are left to the user."""


def _code(typed: str) -> str:
    found = re.fullmatch("g([1-6])a([1-6])", typed.lower())
    if not found or (int(found[1]) + int(found[2])) % 2:
        raise ValueError(
            f'"{typed}" is not a code. Give a hand shape and an action from 1 to 6, '
            "both odd or both even, such as g3a3."
        )
    return found[0]


def _ring(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) != RING or len(set(names)) != RING:
        raise ValueError("Give six different names, each beside those that it looks most like.")
    return names


Ring = Annotated[tuple[Name, ...], AfterValidator(_ring)]


class Joint(Section):
    enrolment: str = Field(min_length=1)
    """One operator's hand shapes: a file that `sentinel enroll` wrote."""
    model: str = Field(default="actions.onnx", min_length=1)
    """The body model that reads the six actions. It may be your own."""
    actions: Ring = ACTIONS
    """Six of the model's classes, a1 first, each beside those that it looks most like."""
    shapes: Ring | None = None
    """Six of the enrolled shapes, g1 first and in the same manner, if they are not the standard
    ones."""
    codebook: dict[Annotated[str, AfterValidator(_code)], Name] = Field(default={})
    """Adds codes such as `g3a3` to the default ones, or gives them other commands. A code's two
    numbers are both odd or both even."""

    @property
    def commands(self) -> dict[str, str]:
        return CODEBOOK | self.codebook
